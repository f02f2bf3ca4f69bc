/**
 * Keeps what is private off the page until the admin asks for that one thing. The server sends an admin everything,
 * but others may be looking at the screen, and the admin may be one of the players.
 */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { connection } from "../link/connection";
import { Signal } from "../link/signal";
import { routeChanged } from "../shell/router";
import { PageElement } from "./element";
import { icon } from "./icons";

/** The keys of what has been asked for on this page. */
const lifted = new Set<string>();
const changed = new Signal();

function hideAll(): void {
  lifted.clear();
  changed.emit();
}

routeChanged.listen(hideAll);
connection.statusChanged.listen(() => connection.status === "locked" && hideAll());

/** `button` shows the thing, or hides it again. */
type Draw = (isShown: boolean, button: TemplateResult) => unknown;

@customElement("ll-veil")
export class Veil extends PageElement {
  @property({ attribute: false }) key = "";
  @property({ attribute: false }) what = "";
  @property({ attribute: false }) draw: Draw = () => nothing;

  constructor() {
    super();
    this.follow(changed);
  }

  protected override render(): unknown {
    const isShown = lifted.has(this.key);
    const verb = isShown ? "Hide" : "Show";
    const button = html`<button type="button" class="small unveil" aria-label="${verb} ${this.what}" @click=${this.#flip}>${verb}</button>`;
    return this.draw(isShown, button);
  }

  #flip(event: MouseEvent): void {
    // The second half of a double click would undo the first.
    if (event.detail > 1) return;
    if (!lifted.delete(this.key)) lifted.add(this.key);
    changed.emit();
  }
}

export const privateMark = html`<span class="chip private">${icon("lock")}Private</span>`;

/** Stands where the result of a condition would. */
export const hiddenVerdict = html`<span class="verdict is-unknown" role="img" aria-label="private" title="private">${icon("lock")}</span>`;

/**
 * Draws one private thing, which `key` tells from all others, and `what` names in the button's label. `draw` should keep
 * the button in its place, so that it keeps the focus and a double tap hits nothing else.
 */
export function veil(key: string, what: string, draw: Draw): TemplateResult {
  return html`<ll-veil .key=${key} .what=${what} .draw=${draw}></ll-veil>`;
}

/** The same for words in a line. */
export function veiledWords(key: string, what: string, words: unknown): TemplateResult {
  return veil(key, what, (isShown, button) => html`${button} ${isShown ? words : privateMark}`);
}

/** Tells the person why something that they asked for did not happen, or happened but was not saved. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { connection } from "../link/connection";
import { token } from "../link/credentials";
import { notSaved, outcomeOf, reasonOf } from "../link/rest";
import { Signal } from "../link/signal";
import { PageElement } from "../widgets/element";
import { icon } from "../widgets/icons";
import { routeChanged } from "./router";

let latest: { title: string; reason: string; isWarning?: boolean } | null = null;
const changed = new Signal();

function show(refusal: typeof latest): void {
  latest = refusal;
  changed.emit();
}

routeChanged.listen(() => show(null));
// A notice is not for whoever logs in next.
connection.statusChanged.listen(() => connection.status === "locked" && show(null));
notSaved.listen((reason) => show({ title: "The change was made, but is not saved.", reason, isWarning: true }));

/** Says whether `write` succeeded. If not, a notice that `subject` was not `done` stays until the next attempt or page. */
export async function attempt(subject: string, done: string, write: () => Promise<unknown>): Promise<boolean> {
  show(null);
  const asker = token();
  try {
    await write();
    return true;
  } catch (error) {
    if (token() === asker) show({ title: outcomeOf(subject, done, error), reason: reasonOf(error) });
    return false;
  }
}

/** A modal dialog needs one of its own, since it makes the rest of the page inert. */
@customElement("ll-refusal")
export class Refusal extends PageElement {
  constructor() {
    super();
    this.follow(changed);
  }

  protected override render(): TemplateResult {
    const note = latest
      ? html`<div class="refusal ${latest.isWarning ? "warning" : ""}">
          ${icon("alert")}
          <p><strong>${latest.title}</strong> ${latest.reason}</p>
          <button class="bare" aria-label="Dismiss" @click=${() => show(null)}>${icon("close")}</button>
        </div>`
      : nothing;
    return html`<div role="alert">${note}</div>`;
  }
}

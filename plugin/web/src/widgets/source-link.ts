/** Places such as `optics.lamp:12`. For an admin they lead to the editor, unless they are in a pack outside the house. */

import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { connection } from "../link/connection";
import { api } from "../link/rest";
import { topic } from "../link/topics";
import { linkTo } from "../shell/router";
import { PageElement } from "./element";
import { Task } from "./task";

const PLACE = /^(.*?):(\d+)(?::(\d+))?$/;
const PLACE_IN_TEXT = /([\p{L}\p{N}_./-]+\.(?:lamp|ya?ml):\d+(?::\d+)?)/u;

/** A shipped pack's file is cited as `maze/motion.lamp`, so only the listing tells it from one of the house. */
const files = new Task(async () => (await api<{ path: string }[]>("GET", "files")).map(({ path }) => path));
let isListingStale = true;

function outdateListing(): true {
  isListingStale = true;
  return true;
}

function listFiles(): void {
  if (!isListingStale || !connection.may("admin") || files.isRunning) return;
  isListingStale = false;
  void files.run().then(listFiles);
}

@customElement("ll-place")
export class Place extends PageElement {
  @property({ attribute: false }) place = "";
  @property({ attribute: false }) words = "";
  @property({ attribute: false }) look = "";

  constructor() {
    super();
    this.follow(files.changed);
    // Each reload of the house and each new connection brings a snapshot, and a reload that fails brings an alert.
    this.follow(topic("packs"), outdateListing);
    this.follow(topic("alerts"), () => topic("alerts").values.has("reload") && outdateListing());
  }

  override connectedCallback(): void {
    isListingStale ||= !files.changed.hasListeners;
    super.connectedCallback();
  }

  protected override updated(): void {
    listFiles();
  }

  protected override render(): unknown {
    const [, file, ...position] = PLACE.exec(this.place) ?? [];
    return connection.may("admin") && files.answer?.includes(file)
      ? html`<a class=${this.look} href=${linkTo("editor", file, ...position.filter(Boolean))}>${this.words}</a>`
      : html`<span class=${this.look}>${this.words}</span>`;
  }
}

export function sourceLink(source: string | null | undefined): unknown {
  const [, file, line] = PLACE.exec(source ?? "") ?? [];
  if (!file) return nothing;
  const short = `${file.split("/").slice(-2).join("/")}:${line}`;
  return html`<ll-place .place=${source} .words=${short} .look=${"source"}></ll-place>`;
}

/** A message, with a link for each place that it names. */
export function withPlaces(text: string): unknown[] {
  return text
    .split(PLACE_IN_TEXT)
    .map((piece, at) => (at % 2 === 1 ? html`<ll-place .place=${piece} .words=${piece}></ll-place>` : piece));
}

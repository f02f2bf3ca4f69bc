import "./rule-detail";
import "./rule-row";
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { repeat } from "lit/directives/repeat.js";
import { connection } from "../link/connection";
import { topic } from "../link/topics";
import { PageElement } from "../widgets/element";
import { plural } from "../widgets/format";
import { icon } from "../widgets/icons";
import { lazyList } from "../widgets/lazy-list";
import { choice, emptyState, loading, searchBox } from "../widgets/parts";
import { earlierRuns } from "./last-runs";
import { FILTERS, type Folder, foldersOf } from "./rule-list";

/** Kept across visits to the page. */
const view = { query: "", filter: "All", closed: new Set<string>() };

function adders(): unknown {
  if (!connection.may("admin")) return nothing;
  return html`<div class="adders">
    <a class="button" href="#/gallery">Packs</a>
    <a class="button primary" href="#/new/rules">${icon("plus")}New rule</a>
  </div>`;
}

/** The list of rules beside one of them. A narrow screen shows one or the other. */
@customElement("ll-rules")
export class RulesPage extends PageElement {
  @property({ attribute: false }) selected: string | undefined;
  /** Where the list was on a narrow screen, when a rule took its place. */
  #listScroll = 0;

  constructor() {
    super();
    this.follow(topic("rules"), (replaced) => replaced === null || view.filter !== "All");
    this.follow(topic("alerts"), () => view.filter !== "All");
    this.follow(topic("packs"));
    this.follow(earlierRuns.changed);
    void earlierRuns.run();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("selected") && !changed.get("selected")) this.#listScroll = scrollY;
  }

  protected override updated(changed: PropertyValues<this>): void {
    if (!changed.has("selected")) return;
    if (changed.get("selected") && !this.selected) scrollTo(0, this.#listScroll);
    const back = this.querySelector<HTMLElement>(".back");
    // On a narrow screen the rule has just replaced the list, and the link that had the focus.
    if (!back?.offsetParent) return;
    scrollTo(0, 0);
    back.focus();
  }

  protected override render(): unknown {
    const rules = topic("rules");
    if (!rules.isLoaded) return loading;
    const folders = foldersOf(view.query, view.filter);
    const count = folders.reduce((sum, { names }) => sum + names.length, 0);
    const shown = this.selected ?? folders[0]?.names[0];
    const isNarrowed = view.query !== "" || view.filter !== "All";
    const head = html`<div class="page-head">
      <div>
        <h1>Rules</h1>
        <p class="muted" role="status">${plural(count, "rule")} ${isNarrowed ? "found" : ""}</p>
      </div>
      ${adders()}
    </div>`;
    if (rules.values.size === 0 && !this.selected) {
      return html`${head}${emptyState("There are no rules yet", "Build one, or start from a ready-made pack.")}`;
    }
    const change = (choices: Partial<typeof view>): void => {
      Object.assign(view, choices);
      this.requestUpdate();
    };
    return html`<div class="rules ${this.selected ? "chosen" : ""}">
      ${head}
      <div class="narrowing">
        ${searchBox("Search the rules", (query) => change({ query }), view.query)}
        <div class="choices" role="group" aria-label="Show">
          ${Object.keys(FILTERS).map((filter) => choice(filter, filter === view.filter, () => change({ filter })))}
        </div>
      </div>
      <nav aria-label="Rules">
        ${repeat(
          folders,
          ({ title }) => title,
          (folder) => this.#folder(folder, shown, isNarrowed),
        )}
      </nav>
      <div class="detail">
        ${this.selected ? html`<h1>Rule ${this.selected}</h1>` : nothing}
        ${this.selected ? html`<a class="back" href="#/rules">${icon("back")}All rules</a>` : nothing}
        ${shown ? keyed(shown, html`<ll-rule .name=${shown}></ll-rule>`) : nothing}
      </div>
    </div>`;
  }

  /** A search shows what it has found even in a folder that was closed. */
  #folder({ title, names }: Folder, shown: string | undefined, isNarrowed: boolean): TemplateResult {
    const isOpen = isNarrowed || !view.closed.has(title);
    const flip = (): void => {
      if (!view.closed.delete(title)) view.closed.add(title);
      this.requestUpdate();
    };
    const row = (name: string) => html`<ll-rule-row .name=${name} ?current=${name === shown}></ll-rule-row>`;
    return html`<button class="folder" aria-expanded=${isOpen} ?disabled=${isNarrowed} @click=${flip}>
        ${icon("back")}<span>${title}</span><small>${names.length}</small>
      </button>
      ${isOpen ? lazyList(names, row) : nothing}`;
  }
}

import "./rule-detail";
import "./rule-row";
import { html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { topic } from "../link/topics";
import { PageElement } from "../widgets/element";
import { compareNames, matcher, plural } from "../widgets/format";
import { icon } from "../widgets/icons";
import { lazyList } from "../widgets/lazy-list";
import { emptyState, loading, searchBox } from "../widgets/parts";

/** The list of rules beside one of them. A narrow screen shows one or the other. */
@customElement("ll-rules")
export class RulesPage extends PageElement {
  @property({ attribute: false }) selected: string | undefined;
  @state() private query = "";

  constructor() {
    super();
    this.follow(topic("rules"), (replaced) => replaced === null);
  }

  protected override updated(changed: PropertyValues<this>): void {
    const back = this.querySelector<HTMLElement>(".back");
    // On a narrow screen the rule has just replaced the list, and the link that had the focus.
    if (!changed.has("selected") || !back?.offsetParent) return;
    scrollTo(0, 0);
    back.focus();
  }

  protected override render(): unknown {
    const rules = topic("rules");
    if (!rules.isLoaded) return loading;
    const isOfPack = (name: string): number => Number(name.includes("."));
    const all = [...rules.values.keys()].sort((a, b) => isOfPack(a) - isOfPack(b) || compareNames(a, b));
    if (all.length === 0) return emptyState("There are no rules yet", "They appear here as you add them to the house.");
    const matches = matcher(this.query);
    const found = all.filter((name) => matches(`${name} ${rules.values.get(name)?.description ?? ""}`));
    const shown = this.selected ?? all[0];
    const row = (name: string) => html`<ll-rule-row .name=${name} ?current=${name === shown}></ll-rule-row>`;
    return html`<div class="rules ${this.selected ? "chosen" : ""}">
      <div class="page-head">
        <div>
          <h1>Rules</h1>
          <p class="muted" role="status">${plural(found.length, "rule")} ${this.query ? "found" : ""}</p>
        </div>
        ${searchBox("Search the rules", (query) => (this.query = query))}
      </div>
      <nav aria-label="Rules">${lazyList(found, row)}</nav>
      <div class="detail">
        ${this.selected ? html`<h1>Rule ${this.selected}</h1>` : nothing}
        ${this.selected ? html`<a class="back" href="#/rules">${icon("back")}All rules</a>` : nothing}
        ${keyed(shown, html`<ll-rule .name=${shown}></ll-rule>`)}
      </div>
    </div>`;
  }
}

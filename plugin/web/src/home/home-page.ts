import "./adapter-health";
import "./alert-list";

import "./entity-tile";
import "./variable-row";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { repeat } from "lit/directives/repeat.js";
import { connection } from "../link/connection";
import { topic } from "../link/topics";
import { PageElement } from "../widgets/element";
import { compareNames, inHouseTime, matcher, plural } from "../widgets/format";
import { lazyList } from "../widgets/lazy-list";
import { emptyState, loading, searchBox } from "../widgets/parts";
import { type Layout, layOut, movesEntities } from "./areas";
import { idOf } from "./entity-dialog";

/** Kept across visits to the page. */
let latestQuery = "";

const tile = (id: string) => html`<ll-tile .entityId=${id}></ll-tile>`;
const variableRow = (name: string) => html`<ll-variable .name=${name}></ll-variable>`;

function greeting(): string {
  const hour = Number.parseInt(
    inHouseTime(connection.now(), { hour: "numeric", hourCycle: "h23", numberingSystem: "latn" }),
    10,
  );
  if (hour >= 5 && hour < 12) return "Good morning";
  return hour >= 12 && hour < 18 ? "Good afternoon" : "Good evening";
}

function section(title: string, count: number, content: TemplateResult): TemplateResult {
  return html`<section aria-label=${title}>
    <div class="section-head"><h2>${title}</h2><span class="muted">${count}</span></div>
    ${content}
  </section>`;
}

@customElement("ll-home")
export class HomePage extends PageElement {
  /** The id of the entity whose dialog is open. */
  @property({ attribute: false }) openEntity: string | undefined;
  @state() private query = latestQuery;
  #layout: Layout | null = null;
  #clock = 0;

  constructor() {
    super();
    const relayOut = (): boolean => {
      this.#layout = null;
      return true;
    };
    this.follow(topic("entities"), (replaced) => movesEntities(replaced, topic("entities").values) && relayOut());
    this.follow(topic("packs"), relayOut);
    this.follow(topic("variables"), (replaced) => replaced === null);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    // A wall panel shows this page for days.
    this.#clock = setInterval(() => this.requestUpdate(), 600_000);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearInterval(this.#clock);
  }

  protected override render(): unknown {
    if (!topic("entities").isLoaded) return loading;
    this.#layout ??= layOut(topic("entities").values, new Set(topic("packs").values.keys()));
    const matches = matcher(this.query);
    const areas = this.#layout.areas
      .map(({ title, members }) => ({ title, ids: members.filter((m) => matches(m.searchText)).map((m) => m.id) }))
      .filter(({ ids }) => ids.length > 0);
    const entityCount = areas.reduce((sum, { ids }) => sum + ids.length, 0);
    const variables = [...topic("variables").values.keys()].filter(matches).sort(compareNames);
    return html`
      <div class="page-head">
        <div>
          <h1>${greeting()}</h1>
          <p class="muted" role="status">
            ${plural(entityCount, "entity", "entities")} and ${plural(variables.length, "variable")}
            ${this.query ? "found" : ""}
          </p>
        </div>
        ${searchBox("Search the house", (query) => (this.query = latestQuery = query), this.query)}
      </div>
      <ll-adapter-health .ids=${this.#layout.adapters}></ll-adapter-health>
      ${this.query ? nothing : html`<ll-alerts kind="faults"></ll-alerts><ll-alerts kind="messages"></ll-alerts>`}
      ${repeat(
        areas,
        ({ title }) => title,
        ({ title, ids }) => section(title, ids.length, html`<div class="tiles">${lazyList(ids, tile)}</div>`),
      )}
      ${
        variables.length > 0
          ? section(
              "Variables",
              variables.length,
              html`<div class="variables card">${lazyList(variables, variableRow)}</div>`,
            )
          : nothing
      }
      ${entityCount + variables.length === 0 ? this.#nothingHere() : nothing}
      <footer><a href="ui/licences.txt">Licences</a></footer>
      ${
        this.openEntity
          ? keyed(this.openEntity, html`<ll-entity-dialog .entityId=${idOf(this.openEntity)}></ll-entity-dialog>`)
          : nothing
      }
    `;
  }

  #nothingHere(): TemplateResult {
    return this.query
      ? emptyState("Nothing found", "Search looks at names, ids, areas and kinds.")
      : emptyState("The house is empty", "Hubs, switches and variables are added under Settings.");
  }
}

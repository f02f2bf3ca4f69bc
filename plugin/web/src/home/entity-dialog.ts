import "../widgets/relative-time";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { connection } from "../link/connection";
import type { Entity } from "../link/protocol";
import { topic } from "../link/topics";
import { redirect, route } from "../shell/router";
import { PageElement } from "../widgets/element";
import { titleOf } from "../widgets/format";
import { icon } from "../widgets/icons";
import { choice } from "../widgets/parts";
import { whyLink } from "../widgets/why-link";
import { extraControls, mainControl, settingField, settingsOf } from "./controls";
import { attributeText, iconOf, stateText } from "./describe";
import { HOUR } from "./history-graph";
import { failureNote, owedNote } from "./notes";

const SPANS: [title: string, span: number][] = [
  ["Hour", HOUR],
  ["Day", 24 * HOUR],
  ["Week", 7 * 24 * HOUR],
];

// A change that the hub does not explain counts as a person's, but may not be one.
const ACTORS = {
  rule: ", by a rule",
  person: ", from outside",
  automation: ", by an automation of its hub",
  call: ", through something that this house sent",
};

const OWED_MEANING = html`<small>
  This command could not be delivered. It is saved, and will be sent when the device is back or is tried again.
</small>`;

/** An address may have an entity's name in place of its id. */
export function idOf(name: string): string {
  const entities = topic("entities").values;
  return entities.has(name) ? name : ([...entities].find(([, entity]) => entity.ref === name)?.[0] ?? name);
}

/** All about one entity: every control, its history and its attributes. */
@customElement("ll-entity-dialog")
export class EntityDialog extends PageElement {
  @property({ attribute: false }) entityId = "";
  @state() private graphKey = "";
  @state() private span = 24 * HOUR;

  constructor() {
    super();
    this.follow(topic("entities"), (replaced) => replaced?.has(this.entityId) ?? true);
    this.follow(topic("alerts"));
    this.follow(connection.statusChanged);
  }

  protected override firstUpdated(): void {
    this.querySelector("dialog")?.showModal();
  }

  protected override render(): TemplateResult {
    const entity = topic("entities").values.get(this.entityId);
    const close = () => this.querySelector("dialog")?.close();
    const isRouted = () => route()[0] === "home" && idOf(route()[1] ?? "") === this.entityId;
    return html`<dialog
      aria-labelledby="entity-title" aria-describedby=${entity?.owed ? "entity-owed" : nothing}
      @close=${() => isRouted() && redirect("home")}
      @mousedown=${(event: Event) => event.target === event.currentTarget && close()}
    >
      <div class="sheet ${entity?.state === true ? "lit" : ""}">
        <header>
          <span class="emblem">${icon(entity ? iconOf(entity) : "question")}</span>
          <div>
            <h2 id="entity-title">${entity?.name ?? this.entityId}</h2>
            <p class="muted">${entity ? stateText(entity) : "This house has no such entity."}</p>
          </div>
          ${entity ? mainControl(this.entityId, entity) : nothing}
          <button class="bare" aria-label="Close" autofocus @click=${close}>${icon("close")}</button>
        </header>
        ${connection.status === "offline" ? html`<p class="notice"><span><strong>Offline.</strong> This may be out of date.</span></p>` : nothing}
        ${entity ? failureNote(entity) : nothing}
        ${entity?.owed ? html`<div id="entity-owed">${owedNote(entity, OWED_MEANING)}</div>` : nothing}
        ${entity ? html`${extraControls(this.entityId, entity)}${this.#settings(entity)}${this.#history(entity)}${whyLink(this.entityId)}${this.#facts(entity)}` : nothing}
        <ll-refusal></ll-refusal>
      </div>
    </dialog>`;
  }

  #settings(entity: Entity): unknown {
    return settingsOf(entity).map(
      (each) => html`<div class="setting"><span>${each.title}</span>${settingField(this.entityId, entity, each)}</div>`,
    );
  }

  #history(entity: Entity): unknown {
    if (entity.history.length === 0) return nothing;
    const key = entity.history.includes(this.graphKey) ? this.graphKey : entity.history[0];
    const keys = entity.history.map((each) => choice(titleOf(each), each === key, () => (this.graphKey = each)));
    return html`<section aria-label="History">
      <div class="choices">
        <span role="group" aria-label="Value">${keys.length > 1 ? keys : html`<h3>History</h3>`}</span>
        <span role="group" aria-label="Period">
          ${SPANS.map(([title, span]) => choice(title, span === this.span, () => (this.span = span)))}
        </span>
      </div>
      <ll-graph detailed .entityId=${this.entityId} .entity=${entity} .key=${key} .span=${this.span}></ll-graph>
    </section>`;
  }

  #facts(entity: Entity): TemplateResult {
    const fact = (title: string, value: unknown) => html`<dt>${title}</dt><dd>${value}</dd>`;
    const by = entity.last_actor && ACTORS[entity.last_actor];
    return html`<dl>
      ${fact("In rules", html`<code>${entity.ref}</code>`)}
      ${entity.ref === this.entityId ? nothing : fact("Id", html`<code>${this.entityId}</code>`)}
      ${entity.area ? fact("Area", entity.area) : nothing}
      ${entity.changed_at ? fact("Changed", html`<ll-time .at=${entity.changed_at}></ll-time>${by}`) : nothing}
      ${Object.keys(entity.attributes).map((key) => fact(titleOf(key), attributeText(entity, key)))}
    </dl>`;
  }
}

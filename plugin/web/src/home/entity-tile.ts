import "./history-graph";
import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { classMap } from "lit/directives/class-map.js";
import { connection } from "../link/connection";
import type { Entity } from "../link/protocol";
import { topic } from "../link/topics";
import { linkTo } from "../shell/router";
import { PageElement } from "../widgets/element";
import { icon } from "../widgets/icons";
import { mainControl, settingField, settingsOf } from "./controls";
import { iconOf, isAlarming, numberIn, stateText } from "./describe";
import { failureNote, failureOf, owedNote } from "./notes";

const LOW_BATTERY_PERCENT = 20;

/** One entity on Home. It follows its own changes, so that the list round it need not render again. */
@customElement("ll-tile")
export class EntityTile extends PageElement {
  @property({ attribute: false }) entityId = "";

  constructor() {
    super();
    this.follow(topic("entities"), (replaced) => replaced?.has(this.entityId) ?? true);
    this.follow(connection.statusChanged);
    this.follow(
      topic("alerts"),
      () => this.querySelector(".failure") !== null || !!failureOf(topic("entities").values.get(this.entityId)),
    );
  }

  protected override render(): unknown {
    const entity = topic("entities").values.get(this.entityId);
    if (!entity) return nothing;
    const classes = { lit: entity.state === true, alarming: isAlarming(entity), away: !entity.reachable };
    const battery = numberIn(entity, "battery") ?? 100;
    return html`<div class="tile card ${classMap(classes)}" role="group" aria-label=${entity.name}>
      <span class="emblem">${icon(iconOf(entity))}</span>
      <a class="name" href=${linkTo("home", this.entityId)} title=${entity.name}>${entity.name}</a>
      <span class="state">
        ${stateText(entity)}
        ${battery < LOW_BATTERY_PERCENT ? html`<span class="bad">· battery ${battery}%</span>` : nothing}
      </span>
      <span class="main">${mainControl(this.entityId, entity)}</span>
      <div class="notes">${owedNote(entity)}${failureNote(entity)}</div>
      ${this.#foot(entity)}
    </div>`;
  }

  #foot(entity: Entity): unknown {
    const [setting, next] = settingsOf(entity);
    const key = typeof entity.state === "number" ? "state" : "temperature";
    const graph = entity.history.includes(key)
      ? html`<ll-graph .entityId=${this.entityId} .entity=${entity} .key=${key}></ll-graph>`
      : nothing;
    if (!setting) return graph;
    const caption = setting.key === "setpoint" ? html`<small>Set to</small>` : nothing;
    const upper =
      setting.key === "setpoint_low" && next
        ? html`<small>to</small>${settingField(this.entityId, entity, next)}`
        : nothing;
    return html`${graph}<div class="foot">${caption}${settingField(this.entityId, entity, setting)}${upper}</div>`;
  }
}

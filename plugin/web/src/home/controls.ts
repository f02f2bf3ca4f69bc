/** The controls that fit an entity. */

import "../widgets/field";
import { html, nothing, type TemplateResult } from "lit";
import { connection } from "../link/connection";
import type { Entity } from "../link/protocol";
import { perform } from "../link/rest";
import { attempt } from "../shell/refusals";
import type { Field } from "../widgets/field";
import { toggle } from "../widgets/parts";
import { isButton, numberIn } from "./describe";

/** An input for one thing that can be set. `key` is `value` for the state, or an attribute. */
export interface Setting {
  key: string;
  title: string;
  type: Field["type"];
  value: unknown;
  limits?: Field["limits"];
  options?: unknown[];
}

const ORDERS: Record<string, [on: string, off: string]> = { cover: ["Open", "Close"], lock: ["Lock", "Unlock"] };
const SETPOINTS = { setpoint: "Setpoint", setpoint_low: "Heat below", setpoint_high: "Cool above" };
const PERCENT = { min: 0, max: 100, step: 1 };

function write(id: string, entity: Entity, action: string, args?: object): Promise<boolean> {
  return attempt(entity.name, "changed", () => perform(id, action, args));
}

function isLocked(entity: Entity): boolean {
  return !entity.reachable || !connection.may("control");
}

export function isOnOff(entity: Entity): boolean {
  if (entity.kind !== null) return entity.kind === "binary" || entity.kind === "dimmer";
  const classes = ["switch", "light", "fan", "siren", "valve", "cover", "lock"];
  return typeof entity.state === "boolean" || (entity.state === null && classes.includes(entity.class ?? ""));
}

/** Both orders for a device whose state is not known, since a switch can give only one; and a cover's stop. */
export function extraControls(id: string, entity: Entity): unknown {
  if (!entity.writable || !isOnOff(entity) || isButton(entity)) return nothing;
  const order = (title: string, setting: object) =>
    html`<button class="small" ?disabled=${isLocked(entity)} @click=${() => write(id, entity, "set", setting)}>
      ${title}
    </button>`;
  const [on, off] = ORDERS[entity.class ?? ""] ?? ["Turn on", "Turn off"];
  const isCover = entity.class === "cover";
  const canStop = isCover && entity.attributes.unstoppable !== true;
  if (!isCover && (entity.available || !entity.reachable)) return nothing;
  return html`<div class="choices">
    <span role="group" aria-label="Commands">
      ${order(on, { state: true })}${canStop ? order("Stop", { stop: true }) : nothing}${order(off, { state: false })}
    </span>
  </div>`;
}

/** The switch or button, if the entity has one. */
export function mainControl(id: string, entity: Entity): unknown {
  if (!entity.writable) return nothing;
  if (isButton(entity)) {
    const press = () => write(id, entity, "press");
    return html`<button class="small" aria-label="Press ${entity.name}" ?disabled=${isLocked(entity)} @click=${press}>
      Press
    </button>`;
  }
  if (!isOnOff(entity)) return nothing;
  const ask = (on: boolean) => write(id, entity, on ? "turn_on" : "turn_off");
  return toggle(entity.name, entity.state === true, ask, isLocked(entity));
}

function stateSetting(entity: Entity, limits: Field["limits"]): Setting | null {
  const setting = { key: "value", title: entity.class === "climate" ? "Mode" : "Value", value: entity.state };
  const { options } = entity.attributes;
  if (isButton(entity) || isOnOff(entity)) return null;
  if (Array.isArray(options)) return { ...setting, type: "select", options };
  if (entity.kind === "number" || typeof entity.state === "number") return { ...setting, type: "number", limits };
  return entity.kind === "text" || entity.class === "text" ? { ...setting, type: "text" } : null;
}

/** Everything that can be set besides on and off, the most useful first. */
export function settingsOf(entity: Entity): Setting[] {
  if (!entity.writable) return [];
  const { attributes } = entity;
  const limits = { min: numberIn(entity, "min"), max: numberIn(entity, "max"), step: numberIn(entity, "step") };
  const attribute = (key: string, title: string, type: Field["type"], limits?: Field["limits"]): Setting | null =>
    key in attributes ? { key, title, type, limits, value: attributes[key] } : null;
  const brightness = entity.state === true ? (attributes.brightness ?? 100) : 0;
  const dims = entity.kind === "dimmer" || "brightness" in attributes;
  const settings: (Setting | null)[] = [
    dims ? { key: "brightness", title: "Brightness", type: "range", limits: PERCENT, value: brightness } : null,
    attribute("position", "Position", "range", PERCENT),
    ...Object.entries(SETPOINTS).map(([key, title]) =>
      attribute(key, title, "number", { ...limits, step: limits.step ?? 0.5 }),
    ),
    stateSetting(entity, limits),
    attribute("color_temp", "Colour temperature", "range", {
      min: numberIn(entity, "color_temp_min") ?? 2000,
      max: numberIn(entity, "color_temp_max") ?? 6500,
      step: 50,
    }),
    attribute("color", "Colour", "color"),
    attribute("tilt", "Tilt", "range", PERCENT),
    attribute("speed", "Speed", "range", PERCENT),
    attribute("volume", "Volume", "range", PERCENT),
  ];
  return settings.filter((setting): setting is Setting => setting !== null);
}

export function settingField(id: string, entity: Entity, setting: Setting): TemplateResult {
  const { key, type, options = [] } = setting;
  const parse = (text: string): unknown =>
    type === "number" || type === "range" ? Number(text) : (options.find((each) => String(each) === text) ?? text);
  return html`<ll-field
    class=${key} type=${type} label="${setting.title} of ${entity.name}" ?disabled=${isLocked(entity)}
    .value=${String(setting.value ?? (type === "color" ? "#ffffff" : ""))}
    .limits=${setting.limits ?? {}} .options=${options.map(String)}
    .commit=${(text: string) => write(id, entity, "set", { [key]: parse(text) })}
  ></ll-field>`;
}

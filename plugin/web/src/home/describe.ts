/** How an entity of each kind and class is named, pictured and put into words. */

import type { Entity } from "../link/protocol";
import { formatNumber, formatValue, shorten } from "../widgets/format";
import type { IconName } from "../widgets/icons";

const ICONS = new Map<string, IconName>(
  Object.entries({
    battery: "battery",
    button: "button",
    climate: "thermometer",
    co: "flame",
    cover: "cover",
    dimmer: "light",
    door: "door",
    energy: "bolt",
    fan: "fan",
    humidity: "drop",
    illuminance: "sun",
    leak: "drop",
    light: "light",
    lock: "lock",
    media_player: "speaker",
    motion: "motion",
    power: "bolt",
    presence: "motion",
    scene: "play",
    select: "list",
    siren: "speaker",
    smoke: "flame",
    temperature: "thermometer",
    text: "text",
    valve: "drop",
    window: "window",
    // Without a class, the unit tells.
    "°C": "thermometer",
    "°F": "thermometer",
    lx: "sun",
    W: "bolt",
    kWh: "bolt",
  } as const),
);

/** The words for true and false. */
const WORDS = new Map(
  Object.entries({
    co: ["Alarm", "Clear"],
    connection: ["Connected", "Disconnected"],
    cover: ["Open", "Closed"],
    door: ["Open", "Closed"],
    leak: ["Wet", "Dry"],
    lock: ["Locked", "Unlocked"],
    motion: ["Motion", "Still"],
    presence: ["Present", "Away"],
    smoke: ["Smoke", "Clear"],
    valve: ["Open", "Closed"],
    window: ["Open", "Closed"],
  }),
);

const UNITS = new Map(
  Object.entries({ battery: "%", brightness: "%", humidity: "%", position: "%", volume: "%", color_temp: "K" }),
);

/** What people call a device of a class or kind, besides that. */
const OTHER_NAMES = new Map(
  Object.entries({
    climate: "thermostat heating",
    cover: "blind shutter",
    light: "lamp",
    dimmer: "light lamp",
    temperature: "thermometer",
  }),
);

/** All by which a search finds it. */
export function searchTextOf(id: string, entity: Entity): string {
  const kinds = [entity.class, "brightness" in entity.attributes ? "dimmer" : entity.kind];
  return [entity.name, entity.ref, id, entity.area, ...kinds, ...kinds.map((each) => OTHER_NAMES.get(each ?? ""))].join(
    " ",
  );
}

export function iconOf(entity: Entity): IconName {
  const known = [entity.class, entity.unit, entity.kind].map((key) => ICONS.get(key ?? "")).find(Boolean);
  return known ?? (entity.kind === "binary" || typeof entity.state === "boolean" ? "power" : "gauge");
}

export function numberIn(entity: Entity, attribute: string): number | undefined {
  const value = entity.attributes[attribute];
  return typeof value === "number" ? value : undefined;
}

/** The unit of `state` or of an attribute. */
export function unitOf(entity: Entity, key: string): string | null {
  if (key === "state") return entity.unit;
  if (key === "temperature" || key.startsWith("setpoint")) return entity.unit?.startsWith("°") ? entity.unit : "°";
  return UNITS.get(key) ?? null;
}

export function attributeText(entity: Entity, key: string): string {
  const value = entity.attributes[key];
  if (typeof value === "number") return formatNumber(value, unitOf(entity, key));
  return typeof value === "string" ? shorten(value, 500) : formatValue(value, 500);
}

export function wordFor(entity: Entity, isOn: boolean): string {
  return (WORDS.get(entity.class ?? "") ?? ["On", "Off"])[isOn ? 0 : 1];
}

export function isButton(entity: Entity): boolean {
  return entity.kind === "button" || entity.class === "button" || entity.class === "scene";
}

export function isAlarming(entity: Entity): boolean {
  return entity.state === true && ["leak", "smoke", "co"].includes(entity.class ?? "");
}

export function stateText(entity: Entity): string {
  const { state } = entity;
  if (!entity.reachable) return "Unavailable";
  if (entity.attributes.jammed === true) return "Jammed";
  if (isButton(entity) && (entity.writable || typeof state !== "string")) return "Button";
  if (state === null) return "Unknown";
  if (typeof state === "number") return formatNumber(state, entity.unit);
  const beside = (key: string): string =>
    numberIn(entity, key) === undefined ? "" : ` · ${attributeText(entity, key)}`;
  if (typeof state === "boolean") {
    return wordFor(entity, state) + (state ? beside("brightness") || beside("position") : "");
  }
  return (typeof state === "string" ? shorten(state, 200) || "Empty" : formatValue(state)) + beside("temperature");
}

/** A setting in the words of `stateText`, for the middle of a sentence: `locked`, `on · 40%`, `setpoint 18°`. */
export function settingText(entity: Entity, { state = null, ...attributes }: Record<string, unknown>): string {
  const wanted = { ...entity, available: true, reachable: true, state, attributes };
  const words = Object.keys(attributes).map((key) => {
    const isLevel = state === true && (key === "brightness" || key === "position");
    return `${isLevel ? "" : `${key.replaceAll("_", " ")} `}${attributeText(wanted, key)}`;
  });
  if (typeof state === "boolean") words.unshift(wordFor(entity, state).toLowerCase());
  else if (state !== null) words.unshift(stateText({ ...wanted, attributes: {} }));
  return words.join(" · ") || "a command";
}

/** An adapter's own entity, which stands for its link. */
export function isAdapterHealth(id: string, entity: Entity): boolean {
  return entity.class === "connection" && id.endsWith(">system");
}

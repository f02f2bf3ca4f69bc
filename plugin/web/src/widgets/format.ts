/** Values and times as people read them. */

import { connection } from "../link/connection";

const numbers = new Intl.NumberFormat(undefined, { maximumFractionDigits: 2 });
const smallNumbers = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 3 });

/** Orders `cells.2` before `cells.10`. */
export const compareNames = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" }).compare;

export function formatNumber(value: number, unit?: string | null): string {
  const digits = (Math.abs(value) < 1 ? smallNumbers : numbers).format(value);
  return unit ? `${digits}${unit === "%" || unit === "°" ? "" : "\u00a0"}${unit}` : digits;
}

export function shorten(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit)}…` : text;
}

/** A value as it would be written in an expression. */
export function formatValue(value: unknown, limit = 200): string {
  return shorten(JSON.stringify(value ?? null), limit);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${numbers.format(count)} ${count === 1 ? one : many}`;
}

/** `lights_out` as `Lights out`. */
export function titleOf(name: string): string {
  const words = name.replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** `Hall light` as `hall_light`, which an expression can use. It is empty if the text has no letter. */
export function slugOf(text: string): string {
  const name = (text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("_");
  if (!/\p{L}/u.test(name)) return "";
  return /^\p{N}/u.test(name) ? `_${name}` : name;
}

/** The two largest units: `2h 5m`, `1m 30s`, `12s`. */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit));
  if (days > 0) return `${days}d ${hours % 24}h`;
  if (hours > 0) return `${hours}h ${minutes % 60}m`;
  return minutes > 0 ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

const timeFormats = new Map<string, Intl.DateTimeFormat>();

/** Formats in the house's time zone, or in the browser's if it does not know that one. */
export function inHouseTime(time: number, options: Intl.DateTimeFormatOptions): string {
  const timeZone = connection.welcome?.timezone;
  const key = JSON.stringify([timeZone, options]);
  let format = timeFormats.get(key);
  if (!format) {
    try {
      format = new Intl.DateTimeFormat(undefined, { ...options, timeZone });
    } catch {
      format = new Intl.DateTimeFormat(undefined, options);
    }
    timeFormats.set(key, format);
  }
  return format.format(time);
}

/** The time of day, with the date unless that is today. */
export function formatTime(time: number): string {
  const isToday = inHouseTime(time, {}) === inHouseTime(connection.now(), {});
  const date: Intl.DateTimeFormatOptions = isToday ? {} : { weekday: "short", day: "numeric", month: "short" };
  return inHouseTime(time, { ...date, hour: "numeric", minute: "2-digit" });
}

/** A test for whether text has every word of `query`, in any case. */
export function matcher(query: string): (text: string) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

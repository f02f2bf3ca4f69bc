/** Filters, orders and groups the rules. */

import { alertsOf } from "../home/alert-list";
import { connection } from "../link/connection";
import type { Alert, Rule } from "../link/protocol";
import { topic } from "../link/topics";
import { compareNames, matcher, titleOf } from "../widgets/format";
import { lastRunOf } from "./last-runs";
import { isKeep, statusOf } from "./rule-status";

const DAY = 86_400_000;

export interface Folder {
  title: string;
  names: string[];
}

export function faultsOf(rule: Rule): Alert[] {
  return alertsOf("faults").filter(({ id }) => !id.startsWith("command ") && id.endsWith(` ${rule.name}`));
}

export const FILTERS: Record<string, (rule: Rule) => boolean> = {
  All: () => true,
  // To be among these would give away how a private rule stands.
  Active: (rule) => !rule.private && ["set", "waiting"].includes(statusOf(rule)),
  "Ran in 24 h": (rule) => !rule.private && connection.now() - (lastRunOf(rule) ?? 0) < DAY,
  Disabled: (rule) => !rule.enabled,
  "In shadow": (rule) => rule.shadow,
  Faulty: (rule) => faultsOf(rule).length > 0,
};

/** The instance of a pack that a rule belongs to, if any. */
export function packOf(name: string): string | undefined {
  const [instance, ...rest] = name.replace(/^keep:/, "").split(".");
  return rest.length > 0 && topic("packs").values.has(instance) ? instance : undefined;
}

export function titleOfRule(name: string): string {
  return isKeep(name) ? `Keep ${name.slice("keep:".length)}` : titleOf(name.replaceAll(".", ": "));
}

/** A rule's folder is its file, or else its pack. Files come first. */
export function foldersOf(query: string, filter: string): Folder[] {
  const matches = matcher(query);
  const folders = new Map<string, Folder>();
  for (const rule of topic("rules").values.values()) {
    const pack = packOf(rule.name);
    const title = pack
      ? `${titleOf(pack)} pack`
      : titleOf(rule.source.replace(/(\.ya?ml)?:\d+$/, "").replaceAll("/", " / "));
    const text = `${rule.name} ${titleOfRule(rule.name)} ${rule.description ?? ""} ${title}`;
    if (!FILTERS[filter](rule) || !matches(text)) continue;
    const key = `${pack ? 1 : 0} ${title}`;
    const folder = folders.get(key) ?? { title, names: [] };
    folders.set(key, folder);
    folder.names.push(rule.name);
  }
  for (const folder of folders.values()) folder.names.sort(compareNames);
  return [...folders].sort(([one], [other]) => compareNames(one, other)).map(([, folder]) => folder);
}

/** What completion draws on: the schema of the files, and the names in the running house. */

import type { Completion } from "@codemirror/autocomplete";
import { cached, keyTable, shippedPacks } from "../house/catalogue";
import { api } from "../link/rest";
import { topic } from "../link/topics";
import type { Schema } from "./schema";
import type { Place } from "./yaml-place";

type Names = Record<"entities" | "variables" | "functions" | "builtins", string[]>;

async function fetchNames(): Promise<Completion[]> {
  const names = await api<Names>("GET", "names");
  const as = (detail: string, boost: number) => (label: string) => ({ label, detail, boost });
  return [
    ...names.entities.map(as("entity", 2)),
    ...names.variables.map(as("variable", 2)),
    ...names.functions.map(as("function", 1)),
    ...names.builtins.map(as("built-in", 0)),
  ];
}

export const schema = cached(() => api<Schema>("GET", "schema"), {});
export const names = cached(fetchNames, []);

/** Those that have no name in the house, and whose id can stand in an expression. */
export function hubEntities(): Completion[] {
  const unnamed = [...topic("entities").values.values()].filter(({ ref }) => /^\w+>[\w.]+$/.test(ref));
  return unnamed.map(({ ref, name }) => ({ label: ref, detail: name, boost: 1 }));
}

/** For `lamp.bri`: `lamp.brightness`, and the lamp's other members. */
export function attributesAfter(word: string): Completion[] {
  const ref = word.slice(0, Math.max(0, word.lastIndexOf(".")));
  const entity = [...topic("entities").values.values()].find((each) => each.ref === ref);
  const members = entity ? [...Object.keys(entity.attributes), "state", "available", "changed_at", "last_actor"] : [];
  return members.map((member) => ({ label: `${ref}.${member}`, detail: "attribute", boost: 3 }));
}

/** What may stand at a place that takes the name of something other than an entity; null for any other place. */
export async function namedBy(path: string[], expects: Place["expects"], before: string): Promise<Completion[] | null> {
  const offer = (labels: Iterable<string>) => [...new Set(labels)].map((label) => ({ label }));
  const [section, , key] = path;
  if (expects === "value" && path.at(-1) === "adapter") {
    return offer(
      [...topic("entities").values.keys()].map((id) => id.split(">")[0]).filter((name) => name !== "virtual"),
    );
  }
  if (section === "adapters" && key === "type") return offer(Object.keys((await keyTable.get())?.adapters ?? {}));
  if (section !== "packs" || path.length !== 3) return null;
  const packs = await shippedPacks.get();
  if (key === "use") return offer(packs.map(({ use }) => use));
  const use = [...before.matchAll(/\buse: *["']?([\w/]+)/g)].at(-1)?.[1];
  const parameters = key === "with" ? (packs.find((each) => each.use === use)?.parameters ?? []) : [];
  return parameters.map(({ name, meaning }) => ({
    label: name,
    apply: `${name}: `,
    info: meaning,
    detail: "parameter",
  }));
}

// Each reload of the house brings a snapshot.
topic("packs").listen(names.forget);

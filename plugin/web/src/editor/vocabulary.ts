/** What completion draws on: the schema of the files, and the names in the running house. */

import type { Completion } from "@codemirror/autocomplete";
import { cached, type Key, keyTable, shippedPacks } from "../house/catalogue";
import { api } from "../link/rest";
import { topic } from "../link/topics";
import { insidePack, type Names, NO_NAMES, withScripts } from "../script/scope";
import type { Schema } from "./schema";
import type { Place } from "./yaml-place";

/** What a file sees. Each is asked at each completion, since files and instances come and go. */
export interface Surroundings {
  /** An instance of the pack that it is in, or null if that has none. It is empty for a file of the house itself. */
  instance(): string | null;
  /** The texts of the script files that it sees and that are open, saved or not. */
  scripts(): string[];
  /** Those of the pack that it is in. */
  parameters(): Promise<Key[]>;
}

export interface Vocabulary extends Names {
  parameters: Key[];
}

export const WHOLE_HOUSE: Surroundings = { instance: () => "", scripts: () => [], parameters: async () => [] };

export const schema = cached(() => api<Schema>("GET", "schema"), {});
const names = cached(() => api<Names>("GET", "names"), NO_NAMES);

export async function namesIn(surroundings: Surroundings): Promise<Vocabulary> {
  const [all, parameters] = await Promise.all([names.get(), surroundings.parameters()]);
  const instance = surroundings.instance();
  return { ...withScripts(instance === "" ? all : insidePack(all, instance), surroundings.scripts()), parameters };
}

/** An instance of the pack in that folder of the house, or null. */
export function instanceOf(folder: string): string | null {
  // A pack that is run by itself has no prefix.
  if (folder === "") return "";
  const name = folder.split("/").at(-2);
  return [...topic("packs").values].find(([, { pack }]) => pack === name)?.[0] ?? null;
}

/** Those that have no name in the house, and whose id can stand in an expression. */
export function hubEntities(): Completion[] {
  const unnamed = [...topic("entities").values.values()].filter(({ ref }) => /^\w+>[\w.]+$/.test(ref));
  return unnamed.map(({ ref, name }) => ({ label: ref, detail: name, boost: 1 }));
}

/** For `lamp.bri`: `lamp.brightness`, and the lamp's other members. */
export function attributesAfter(word: string, instance: string | null): Completion[] {
  const ref = word.slice(0, Math.max(0, word.lastIndexOf(".")));
  const entity = [...topic("entities").values.values()].find(
    (each) => each.ref === (instance ? `${instance}.${ref}` : ref),
  );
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

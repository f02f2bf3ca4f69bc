/** What completion draws on: the schema of the files, and the names in the running house. */

import type { Completion } from "@codemirror/autocomplete";
import { api } from "../link/rest";
import { topic } from "../link/topics";
import type { Schema } from "./schema";

type Names = Record<"entities" | "variables" | "functions" | "builtins", string[]>;

/** Remembers a request's answer. One that fails gives `fallback`, and is tried again when next asked for. */
function cached<Value>(request: () => Promise<Value>, fallback: Value): { get(): Promise<Value>; forget(): void } {
  let answer: Promise<Value> | null = null;
  const forget = (): void => {
    answer = null;
  };
  const get = (): Promise<Value> => {
    answer ??= request().catch(() => {
      forget();
      return fallback;
    });
    return answer;
  };
  return { get, forget };
}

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

// Each reload of the house brings a snapshot.
topic("packs").listen(names.forget);

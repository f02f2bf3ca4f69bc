/** The names of the running house, as they are written in one of its files. */

import { type Declarations, declarationsIn, type Field, type Type } from "./declarations";

/** The reply of the route `names`. */
export interface Names extends Declarations {
  entities: string[];
  variables: string[];
  functions: string[];
  builtins: string[];
}

export const NO_NAMES: Names = {
  entities: [],
  variables: [],
  functions: [],
  builtins: [],
  definitions: [],
  records: [],
  holds: {},
};

/** Inside a pack, its names have no prefix and the house's are not seen. `instance` is null if the pack is not in use. */
export function insidePack(names: Names, instance: string | null): Names {
  if (instance === null) return { ...NO_NAMES, builtins: names.builtins };
  const prefix = `${instance}.`;
  const isOwn = (name: string): boolean => name.startsWith(prefix);
  const short = (name: string): string => name.slice(prefix.length);
  const shortType = (type: Type): Type => type.replace(/[^[\]{}?]+/, (name) => (isOwn(name) ? short(name) : name));
  const shortTypes = (fields: Field[]) => fields.map((field) => ({ ...field, type: shortType(field.type ?? "") }));
  const own = <Named extends { name: string }>(all: Named[]): Named[] =>
    all.filter(({ name }) => isOwn(name)).map((each) => ({ ...each, name: short(each.name) }));
  const holds = Object.entries(names.holds).filter(([name]) => isOwn(name));
  return {
    entities: names.entities.filter(isOwn).map(short),
    variables: names.variables.filter(isOwn).map(short),
    functions: names.functions.filter(isOwn).map(short),
    builtins: names.builtins,
    definitions: own(names.definitions).map((each) => ({
      ...each,
      parameters: shortTypes(each.parameters),
      result: shortType(each.result ?? ""),
    })),
    records: own(names.records).map((each) => ({ ...each, fields: shortTypes(each.fields) })),
    holds: Object.fromEntries(holds.map(([name, type]) => [short(name), shortType(type)])),
  };
}

/** What these texts of script files declare takes the place of what was loaded under the same names. */
export function withScripts(names: Names, texts: string[]): Names {
  const typed = texts.map(declarationsIn);
  const latest = <Named extends { name: string }>(all: Named[]): Named[] => [
    ...new Map(all.map((each) => [each.name, each])).values(),
  ];
  return {
    ...names,
    definitions: latest([names, ...typed].flatMap(({ definitions }) => definitions)),
    records: latest([names, ...typed].flatMap(({ records }) => records)),
  };
}

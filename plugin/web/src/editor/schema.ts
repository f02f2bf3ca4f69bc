/** Asks the program's JSON Schema what may stand at a place. */

export interface Schema {
  $ref?: string;
  description?: string;
  definitions?: Record<string, Schema>;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  then?: Schema;
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  enum?: unknown[];
  const?: unknown;
}

/** The schemas themselves and all that they stand for: references, alternatives, and the items of lists. */
function expand(root: Schema, schemas: Schema[]): Schema[] {
  const found = new Set(schemas);
  for (const schema of found) {
    const target = schema.$ref && root.definitions?.[decodeURIComponent(schema.$ref.replace("#/definitions/", ""))];
    const inner = [target, schema.items, schema.then, schema.allOf, schema.anyOf, schema.oneOf].flat();
    for (const each of inner) if (each) found.add(each);
  }
  return [...found];
}

/** Every schema that may apply at `path`, in a file whose top is the definition `kind`. */
export function schemasAt(root: Schema, kind: string, path: string[]): Schema[] {
  let schemas = expand(root, [{ $ref: `#/definitions/${encodeURIComponent(kind)}` }]);
  for (const key of path) {
    const below = schemas.map(({ properties = {}, additionalProperties }) =>
      Object.hasOwn(properties, key) ? properties[key] : additionalProperties,
    );
    schemas = expand(
      root,
      below.filter((each): each is Schema => typeof each === "object"),
    );
  }
  return schemas;
}

/**
 * The keys that can be added beside `siblings`, each with its description. Where the alternatives are told apart by a
 * key, as actions are by their verb, that key comes first and settles the rest.
 */
export function keysOf(schemas: Schema[], siblings: string[]): Map<string, string | undefined> {
  const mappings = schemas.filter((schema) => schema.properties);
  const settled = mappings.filter(({ required }) => required?.some((key) => siblings.includes(key)));
  const keys = new Map<string, string | undefined>();
  for (const { properties = {}, required } of settled.length > 0 ? settled : mappings) {
    const isOpen = settled.length === 0 && mappings.length > 1;
    for (const key of (isOpen && required) || Object.keys(properties)) {
      if (!siblings.includes(key)) keys.set(key, keys.get(key) ?? properties[key]?.description);
    }
  }
  return keys;
}

/** The fixed words that the value may be. */
export function wordsOf(schemas: Schema[]): string[] {
  return [...new Set(schemas.flatMap((schema) => schema.enum ?? schema.const ?? []).map(String))];
}

/** Writes the first files of a house. */

import { decode } from "../house/file-text";
import { storeSecret } from "../house/secrets";
import { putStored, reloadHouse } from "../house/stored";
import { setNextToken } from "../link/credentials";
import { YamlSource } from "../yaml/source";
import { mapping, type Value } from "../yaml/value";

/** What the server says of set-up to an admin. */
export interface SetupState {
  needed: boolean;
  /** It listens beyond this machine, so the house must have a token. */
  needs_token: boolean;
  add_on: boolean;
  /** The name of the token that this page uses, if any. */
  holder: string;
  sample: Record<string, string>;
}

export interface Plan {
  /** Null for the sample house. */
  hub: { name: string; value: Value; hasZone: boolean } | null;
  adminToken: string | null;
}

const HEADING =
  "# A house is every YAML file in this folder. Edit it here or in the dashboard: each save reloads it.\n";

/** The server answers to its addresses by itself, but to few names. */
export function hostToList(): string | undefined {
  return /^([\d.]+|\[.*\]|localhost)$/.test(location.hostname) ? undefined : location.hostname;
}

async function create(path: string, text: string): Promise<void> {
  const { theirs } = await putStored(path, decode(new TextEncoder().encode(text)), null);
  if (theirs) throw new Error(`There is a ${path} already, which the house cannot load. Mend it, or take it away.`);
}

/** The house's own file comes last, so set-up is either over or can be done again. Throws the reason for a failure. */
export async function writeFirstHouse({ hub, adminToken }: Plan, sample: SetupState["sample"]): Promise<void> {
  let house = new YamlSource(hub ? HEADING : sample["house.yaml"]);
  if (!hub?.hasZone) house = house.with(["home", "timezone"], Intl.DateTimeFormat().resolvedOptions().timeZone);
  if (hub) house = house.with(["adapters", hub.name], hub.value);
  if (adminToken) {
    const owner = mapping({ token: await storeSecret("owner_token", adminToken), scope: "admin" });
    house = house.with(["access"], mapping({ tokens: mapping({ owner }), hosts: hostToList() }));
    setNextToken(adminToken);
  }
  if (!hub) await create("house.test.yaml", sample["house.test.yaml"]);
  await create("house.yaml", house.text);
  const refusal = await reloadHouse();
  if (refusal) throw new Error(`house.yaml was written, but it does not load: ${refusal}`);
}

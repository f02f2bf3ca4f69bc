/** Keeps a story as a new file of the house. */

import { addressOf } from "../house/stored";
import { hasStatus, sendWrite } from "../link/rest";

const LONGEST_STEM = 60;
const MOST_TRIES = 100;

/** `Lamp can stay on` as `lamp-can-stay-on`. */
function slugOf(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? ["scenario"];
  return [...words.join("-")].slice(0, LONGEST_STEM).join("").replace(/-$/, "");
}

/** Writes `SLUG.test.yaml`, or the first of `SLUG-2.test.yaml` and so on that is free. Gives its path. */
export async function saveScenario(name: string, scenario: string): Promise<string> {
  const slug = slugOf(name);
  for (let number = 1; ; number++) {
    const path = `${slug}${number > 1 ? `-${number}` : ""}.test.yaml`;
    try {
      const headers = { "If-None-Match": "*" };
      await sendWrite(addressOf(path), { method: "PUT", headers, body: scenario });
      return path;
    } catch (error) {
      if (!hasStatus(error, 412) || number === MOST_TRIES) throw error;
    }
  }
}

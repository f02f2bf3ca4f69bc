import { createRequire } from "node:module";
import path from "node:path";

const folder = process.argv[2];
if (!folder) throw new Error("The first argument must be the folder that zigbee2mqtt is installed in.");

/** Loads a module of the installed zigbee2mqtt, or of a package that came with it. */
export const load = createRequire(path.resolve(folder, "package.json"));

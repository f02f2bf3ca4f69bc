/** Finds the named things of a house in its files. */

import { reasonOf } from "../link/rest";
import { YamlSource } from "../yaml/source";
import { editorText } from "./file-text";
import { fetchStored, isScenarioFile, isScriptFile, listFiles, packFolderOf, type Stored } from "./stored";

export interface HouseFile {
  path: string;
  stored: Stored;
  source: YamlSource;
}

export interface HouseFiles {
  files: HouseFile[];
  /** For each file that a form cannot read, a sentence. */
  failures: string[];
  /** All files, also script files and those of scenarios and packs. */
  paths: string[];
}

/** A file that is not there is empty. Throws the reason why a form cannot read it. */
export async function readFile(path: string): Promise<HouseFile> {
  const stored = await fetchStored(path);
  if (!stored.file.isFaithful) throw new Error("it is neither UTF-8 nor UTF-16");
  return { path, stored, source: new YamlSource(editorText(stored.file.raw)) };
}

export async function readHouse(): Promise<HouseFiles> {
  const paths = await listFiles();
  const own = paths.filter(
    (path) => !isScenarioFile(path) && !isScriptFile(path) && packFolderOf(path, paths) === null,
  );
  const results = await Promise.allSettled(own.map(readFile));
  return {
    files: results.flatMap((each) => (each.status === "fulfilled" ? each.value : [])),
    failures: results.flatMap((each, at) =>
      each.status === "rejected" ? `${own[at]} cannot be read: ${reasonOf(each.reason)}` : [],
    ),
    paths,
  };
}

/** Where a new entry goes unless the person says otherwise: beside others of its kind, but not among what was imported. */
export function usualFile(files: HouseFile[], section: readonly string[]): HouseFile | undefined {
  const rank = ({ path, source }: HouseFile): number =>
    (path.includes("/") || source.get(["shadow"]) !== undefined ? 4 : 0) +
    (source.namesAt(section).length > 0 ? 0 : 2) +
    (path === "house.yaml" ? 0 : 1);
  return [...files].sort((one, other) => rank(one) - rank(other))[0];
}

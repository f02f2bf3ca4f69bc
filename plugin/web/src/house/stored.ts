/** The house's files on disk. */

import { api, hasStatus, reasonOf, send, sendWrite } from "../link/rest";
import { decode, encode, type FileText } from "./file-text";

/** What is on disk. `etag` is null if there is no such file. */
export interface Stored {
  file: FileText;
  etag: string | null;
}

export const NO_FILE: Stored = { file: decode(new Uint8Array()), etag: null };

export function addressOf(path: string, route = "file"): string {
  return `api/v1/${route}?path=${encodeURIComponent(path)}`;
}

export function isScenarioFile(path: string): boolean {
  return /\.test\.ya?ml$/i.test(path);
}

export function isScriptFile(path: string): boolean {
  return /\.lamp$/i.test(path);
}

/** The folder, with its last slash, of the house's own pack that a file is in; or null. `paths` are all its files. */
export function packFolderOf(path: string, paths: string[]): string | null {
  const folders = [path, ...paths].flatMap((each) => /^(.*\/|)pack\.yaml$/.exec(each)?.[1] ?? []);
  return folders.filter((folder) => path.startsWith(folder)).sort((a, b) => b.length - a.length)[0] ?? null;
}

export async function listFiles(): Promise<string[]> {
  return (await api<{ path: string }[]>("GET", "files")).map((file) => file.path);
}

export async function fetchStored(path: string): Promise<Stored> {
  try {
    const reply = await send(addressOf(path));
    // A proxy that compresses marks the tag as weak.
    const etag = reply.headers.get("ETag")?.replace(/^W\//, "") ?? null;
    return { file: decode(new Uint8Array(await reply.arrayBuffer())), etag };
  } catch (error) {
    if (hasStatus(error, 404)) return NO_FILE;
    throw error;
  }
}

/** Replaces the version `etag`, or with null makes the file. If the disk has something else, that is `theirs`. */
export async function putStored(
  path: string,
  file: FileText,
  etag: string | null,
): Promise<{ etag: string | null; theirs?: Stored }> {
  const headers: HeadersInit = etag === null ? { "If-None-Match": "*" } : { "If-Match": etag };
  try {
    return await (await sendWrite(addressOf(path), { method: "PUT", headers, body: encode(file) })).json();
  } catch (error) {
    if (!hasStatus(error, 412)) throw error;
    const stored = await fetchStored(path);
    // An earlier try may have arrived after all.
    return stored.etag !== null && stored.file.raw === file.raw ? { etag: stored.etag } : { etag, theirs: stored };
  }
}

/** Has the house take its files now. Gives the first line of why it did not, or nothing if it did. */
export async function reloadHouse(): Promise<string> {
  try {
    await api("POST", "reload", {});
    return "";
  } catch (error) {
    // The house has loaded the files by itself, and they have ended this page's token.
    if (hasStatus(error, 401)) return "";
    if (!hasStatus(error, 400)) throw error;
    return reasonOf(error)
      .split("\n")[0]
      .replace(/^(.*?: )?error: /, "");
  }
}

/** The house's files and their drafts. It outlives the editor's page, so that a look at Home loses no edit. */

import { api } from "../link/rest";
import { Signal } from "../link/signal";
import { compareNames } from "../widgets/format";
import { Draft, fetchStored } from "./draft";
import { yamlEditing } from "./yaml-editing";

class Workspace {
  /** Null until they have been listed. */
  #stored: string[] | null = null;
  readonly drafts = new Map<string, Draft>();
  /** The file to come back to. */
  latestPath: string | undefined;
  readonly changed = new Signal();

  get isListed(): boolean {
    return this.#stored !== null;
  }

  /** Those on disk, and new ones that are not yet saved. The house's own come before those in folders. */
  get paths(): string[] {
    const unsaved = [...this.drafts.values()].filter((draft) => draft.isEdited || draft.path === this.latestPath);
    const all = new Set([...(this.#stored ?? []), ...unsaved.map((draft) => draft.path)]);
    const stem = (path: string): string => path.replace(/\.ya?ml$/, "");
    return [...all].sort((a, b) => Number(a.includes("/")) - Number(b.includes("/")) || compareNames(stem(a), stem(b)));
  }

  /** The text of each file with unsaved edits. */
  get edits(): Record<string, string> {
    const edited = [...this.drafts.values()].filter((draft) => draft.isEdited);
    return Object.fromEntries(edited.map((draft) => [draft.path, draft.state.doc.toString()]));
  }

  async open(path: string): Promise<Draft> {
    const known = this.drafts.get(path);
    if (known) return known;
    const stored = await fetchStored(path);
    const extensions = yamlEditing(path, this.#kindOf(path), !stored.file.isFaithful);
    const draft = this.drafts.get(path) ?? new Draft(path, stored, extensions);
    this.drafts.set(path, draft);
    return draft;
  }

  /** Catches up with the disk. */
  async refresh(): Promise<void> {
    try {
      this.#stored = (await api<{ path: string }[]>("GET", "files")).map((file) => file.path);
      await Promise.all([...this.drafts.values()].map((draft) => draft.refresh()));
    } finally {
      this.changed.emit();
    }
  }

  #kindOf(path: string): string {
    if (/\.test\.ya?ml$/.test(path)) return "scenario file";
    const packs = [path, ...this.paths].flatMap((each) => /^(.*\/|)pack\.yaml$/.exec(each)?.[1] ?? []);
    return packs.some((folder) => path.startsWith(folder)) ? "pack" : "house";
  }
}

export const workspace = new Workspace();

addEventListener("beforeunload", (event) => {
  if (Object.keys(workspace.edits).length > 0) event.preventDefault();
});

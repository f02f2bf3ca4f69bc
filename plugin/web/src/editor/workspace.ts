/** The house's files and their drafts. It outlives the editor's page, so that a look at Home loses no edit. */

import { loggedOut } from "../link/credentials";
import { api } from "../link/rest";
import { Signal } from "../link/signal";
import { compareNames } from "../widgets/format";
import { Draft, fetchStored } from "./draft";
import { unsavedEdits } from "./unsaved-edits";
import { yamlEditing } from "./yaml-editing";

class Workspace {
  /** Null until they have been listed. */
  #stored: string[] | null = null;
  /** Counts the renames and deletions made here. A listing that was asked for before one is out of date. */
  #revision = 0;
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

  /** Gives a draft and its file another path, or throws the reason why not. */
  async rename(draft: Draft, to: string): Promise<void> {
    const from = draft.path;
    // The server knows nothing of unsaved files, so it cannot refuse for them.
    if (this.drafts.get(to)?.isEdited || (draft.isNew && this.#stored?.includes(to))) {
      throw new Error(`there is a file "${to}" already`);
    }
    await draft.move(to, yamlEditing(to, this.#kindOf(to), !draft.isFaithful));
    this.drafts.delete(from);
    this.drafts.set(to, draft);
    if (this.latestPath === from) this.latestPath = to;
    if (!draft.isNew) this.#relist(from, to);
    this.changed.emit();
  }

  /** Drops a draft, and deletes the version `etag` of its file. With null, the disk is left alone. */
  async delete(draft: Draft, etag: string | null): Promise<void> {
    if (etag !== null) {
      await draft.delete(etag);
      this.#relist(draft.path);
    }
    this.drafts.delete(draft.path);
    if (this.latestPath === draft.path) this.latestPath = undefined;
    this.changed.emit();
  }

  /** Catches up with the disk. */
  async refresh(): Promise<void> {
    const revision = this.#revision;
    try {
      const files = await api<{ path: string }[]>("GET", "files");
      if (revision === this.#revision) this.#stored = files.map((file) => file.path);
      // A draft whose file cannot be read stays as it is, and saving it gives the reason.
      await Promise.allSettled([...this.drafts.values()].map((draft) => draft.refresh()));
    } finally {
      this.changed.emit();
    }
  }

  /** Forgets all that can be fetched again. Unsaved edits stay for the next admin who logs in. */
  keepOnlyEdits(): void {
    this.#revision += 1;
    this.#stored = null;
    for (const [path, draft] of this.drafts) {
      if (!draft.isEdited && !draft.isSaving) this.drafts.delete(path);
    }
  }

  #relist(gone: string, ...added: string[]): void {
    this.#revision += 1;
    this.#stored = [...(this.#stored ?? []).filter((path) => path !== gone), ...added];
  }

  #kindOf(path: string): string {
    if (/\.test\.ya?ml$/.test(path)) return "scenario file";
    const packs = [path, ...this.paths].flatMap((each) => /^(.*\/|)pack\.yaml$/.exec(each)?.[1] ?? []);
    return packs.some((folder) => path.startsWith(folder)) ? "pack" : "house";
  }
}

export const workspace = new Workspace();

unsavedEdits.count = () => Object.keys(workspace.edits).length;
workspace.changed.listen(() => unsavedEdits.changed.emit());
loggedOut.listen(() => workspace.keepOnlyEdits());

addEventListener("beforeunload", (event) => {
  if (unsavedEdits.count() > 0) event.preventDefault();
});

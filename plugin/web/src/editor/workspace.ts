/** The house's files and their drafts. It outlives the editor's page, so that a look at Home loses no edit. */

import type { Extension } from "@codemirror/state";
import { type Key, packOffer } from "../house/catalogue";
import { Checker } from "../house/checker";
import { fetchStored, isScenarioFile, isScriptFile, listFiles, packFolderOf } from "../house/stored";
import { unsavedEdits } from "../house/unsaved-edits";
import { loggedOut } from "../link/credentials";
import { hasStatus } from "../link/rest";
import { Signal } from "../link/signal";
import { compareNames } from "../widgets/format";
import { Draft } from "./draft";
import { fileEditing, scriptSupport, yamlSupport } from "./file-editing";
import { instanceOf, type Surroundings } from "./vocabulary";

class Workspace {
  /** Null until they have been listed. */
  #stored: string[] | null = null;
  /** Counts the renames and deletions made here. A listing that was asked for before one is out of date. */
  #revision = 0;
  readonly drafts = new Map<string, Draft>();
  /** The file to come back to. */
  latestPath: string | undefined;
  readonly changed = new Signal();
  /** The file of a draft has been renamed elsewhere. */
  readonly moved = new Signal<Draft>();

  get isListed(): boolean {
    return this.#stored !== null;
  }

  /** Those on disk, and new ones that are not yet saved. The house's own come before those in folders. */
  get paths(): string[] {
    const unsaved = [...this.drafts.values()].filter((draft) => draft.isEdited || draft.path === this.latestPath);
    const all = new Set([...(this.#stored ?? []), ...unsaved.map((draft) => draft.path)]);
    const stem = (path: string): string => path.replace(/\.(ya?ml|lamp)$/, "");
    return [...all].sort((a, b) => Number(a.includes("/")) - Number(b.includes("/")) || compareNames(stem(a), stem(b)));
  }

  /** The text of each file with unsaved edits. */
  get edits(): Record<string, string> {
    const edited = [...this.drafts.values()].filter((draft) => draft.isEdited);
    return Object.fromEntries(edited.map((draft) => [draft.path, draft.state.doc.toString()]));
  }

  /** Gives a test for whether the text of the house, saved or not, has changed from what it is now. */
  mark(): () => boolean {
    const texts = new Map([...this.drafts].map(([path, draft]) => [path, draft.state.doc]));
    const paths = String(this.#stored?.filter((path) => !texts.has(path)));
    return () =>
      String(this.#stored?.filter((path) => !texts.has(path))) !== paths ||
      [...texts.keys()].some((path) => !this.drafts.has(path)) ||
      [...this.drafts].some(([path, draft]) => !(texts.get(path)?.eq(draft.state.doc) ?? draft.isAsOpened));
  }

  /** Throws the reason why a new file cannot have that path. */
  async checkIsFree(path: string): Promise<void> {
    if (/(^|\/)secrets\.ya?ml$/i.test(path))
      throw new Error("that name is for the secrets, which are never shown here");
    // The server knows nothing of unsaved files, so it cannot refuse for them. While it is away, saving will tell.
    const isStored = () =>
      fetchStored(path).then(
        ({ etag }) => etag !== null,
        (error) => (hasStatus(error, 0) ? false : Promise.reject(error)),
      );
    if (this.drafts.get(path)?.isEdited || this.#stored?.includes(path) || (await isStored())) {
      throw new Error(`there is a file "${path}" already`);
    }
  }

  async open(path: string): Promise<Draft> {
    const known = this.drafts.get(path);
    if (known) return known;
    const stored = await fetchStored(path);
    const extensions = this.#editing(path, !stored.file.isFaithful);
    const draft = this.drafts.get(path) ?? new Draft(path, stored, extensions);
    this.drafts.set(path, draft);
    return draft;
  }

  /** Gives a draft and its file another path, or throws the reason why not. */
  async rename(draft: Draft, to: string): Promise<void> {
    const from = draft.path;
    if (draft.isNew || this.drafts.get(to)?.isEdited) await this.checkIsFree(to);
    await draft.move(to, this.#editing(to, !draft.isFaithful));
    this.#rekey(from, draft);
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
      const paths = await listFiles();
      await this.#followRenames(paths, revision);
      if (revision === this.#revision) this.#stored = paths;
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

  /** A file that has gone, while one with the same bytes has come, has been renamed. */
  async #followRenames(paths: string[], revision: number): Promise<void> {
    const orphans = [...this.drafts.values()].filter((draft) => !draft.isNew && !paths.includes(draft.path));
    const added = paths.filter((path) => !this.#stored?.includes(path) && !this.drafts.has(path));
    for (const path of orphans.length > 0 ? added : []) {
      const { etag } = await fetchStored(path);
      const draft = orphans.find((each) => each.etag === etag && !paths.includes(each.path));
      if (!draft || revision !== this.#revision) continue;
      const from = draft.path;
      draft.follow(path, this.#editing(path, !draft.isFaithful));
      this.#rekey(from, draft);
      this.moved.emit(draft);
    }
  }

  #rekey(from: string, draft: Draft): void {
    this.drafts.delete(from);
    this.drafts.set(draft.path, draft);
    if (this.latestPath === from) this.latestPath = draft.path;
  }

  #relist(gone: string, ...added: string[]): void {
    this.#revision += 1;
    this.#stored = [...(this.#stored ?? []).filter((path) => path !== gone), ...added];
  }

  #editing(path: string, isReadOnly: boolean): Extension {
    const surroundings = this.#surroundingsOf(path);
    const support = isScriptFile(path) ? scriptSupport(surroundings) : yamlSupport(this.#kindOf(path), surroundings);
    return fileEditing(path, support, isReadOnly);
  }

  #kindOf(path: string): string {
    if (isScenarioFile(path)) return "scenario file";
    return packFolderOf(path, this.paths) === null ? "house" : "pack";
  }

  #surroundingsOf(path: string): Surroundings {
    const folderOf = (file: string) => packFolderOf(file, this.paths);
    return {
      instance: () => {
        const folder = folderOf(path);
        return folder === null ? "" : instanceOf(folder);
      },
      scripts: () =>
        [...this.drafts.values()]
          .filter((draft) => isScriptFile(draft.path) && folderOf(draft.path) === folderOf(path))
          .map((draft) => draft.state.doc.toString()),
      parameters: () => this.#parametersOf(folderOf(path)),
    };
  }

  /** None while the pack's file cannot be read or is not YAML. */
  async #parametersOf(folder: string | null): Promise<Key[]> {
    if (folder === null) return [];
    return this.open(`${folder}pack.yaml`)
      .then((draft) => packOffer(folder, draft.state.doc.toString()).parameters)
      .catch(() => []);
  }
}

export const workspace = new Workspace();
export const checker = new Checker(() => workspace.edits);

unsavedEdits.include(() => Object.keys(workspace.edits).length);
workspace.changed.listen(() => unsavedEdits.changed.emit());
loggedOut.listen(() => workspace.keepOnlyEdits());

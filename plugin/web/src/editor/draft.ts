/** One file as it is being edited. */

import { isolateHistory } from "@codemirror/commands";
import { ChangeSet, EditorState, type Extension, StateEffect, type Text, type Transaction } from "@codemirror/state";
import { describeForm, editorText, type FileText, withChanges } from "../house/file-text";
import { addressOf, fetchStored, putStored, type Stored } from "../house/stored";
import { api, hasStatus, sendWrite } from "../link/rest";

export class Draft {
  state: EditorState;
  /** The version on disk, if somebody else has changed the file under unsaved edits. */
  conflict: Stored | null = null;
  isSaving = false;
  #file: FileText;
  /** The edits that `#file` does not have yet. */
  #changes: ChangeSet;
  #etag: string | null;
  #savedText: Text;
  readonly #openedText: Text;
  #path: string;
  /** The latest request that changes the file on disk. It never rejects. */
  #lastWrite: Promise<unknown> = Promise.resolve();

  constructor(path: string, stored: Stored, extensions: Extension) {
    this.#path = path;
    this.state = EditorState.create({ doc: editorText(stored.file.raw), extensions });
    this.#file = stored.file;
    this.#changes = ChangeSet.empty(this.state.doc.length);
    this.#etag = stored.etag;
    this.#savedText = this.#openedText = this.state.doc;
  }

  get path(): string {
    return this.#path;
  }

  /** Of the version on disk that the text is based on. */
  get etag(): string | null {
    return this.#etag;
  }

  get isNew(): boolean {
    return this.#etag === null;
  }

  get isEdited(): boolean {
    return !this.state.doc.eq(this.#savedText);
  }

  get isAsOpened(): boolean {
    return this.state.doc.eq(this.#openedText);
  }

  get isFaithful(): boolean {
    return this.#file.isFaithful;
  }

  get form(): string {
    return describeForm(this.#file);
  }

  apply(transaction: Transaction): void {
    this.state = transaction.state;
    this.#changes = this.#changes.compose(transaction.changes);
  }

  /** As an edit, which can be undone. */
  replaceText(text: string): void {
    this.apply(
      this.state.update({
        changes: { from: 0, to: this.state.doc.length, insert: text },
        annotations: isolateHistory.of("full"),
      }),
    );
  }

  /** Takes the version on disk. Undo brings back what was here before. */
  adopt(stored: Stored): void {
    const text = editorText(stored.file.raw);
    this.state = this.state.update({
      changes: { from: 0, to: this.state.doc.length, insert: text },
      selection: { anchor: Math.min(this.state.selection.main.head, text.length) },
      annotations: isolateHistory.of("full"),
    }).state;
    this.#file = stored.file;
    this.#changes = ChangeSet.empty(text.length);
    this.#etag = stored.etag;
    this.#savedText = this.state.doc;
    this.conflict = null;
  }

  /** Looks at the disk again. An edit made elsewhere is taken over, or if there are edits here too, is a conflict. */
  async refresh(): Promise<void> {
    // An answer that crosses a write would pass that write off as somebody else's.
    const lastWrite = this.#lastWrite;
    await lastWrite;
    const etag = this.#etag;
    const stored = await fetchStored(this.path);
    if (lastWrite !== this.#lastWrite || etag !== this.#etag) return;
    if (stored.etag === etag) this.conflict = null;
    else if (stored.etag === null || (this.isEdited && editorText(stored.file.raw) !== this.state.doc.toString()))
      this.conflict = stored;
    else this.adopt(stored);
  }

  /** Saves over the version that was loaded, or over `theirs`. If the disk has any other, that becomes the conflict. */
  async save(theirs?: Stored): Promise<void> {
    this.isSaving = true;
    try {
      await this.#inTurn(() => this.#put(theirs));
    } finally {
      this.isSaving = false;
    }
  }

  /** Moves the file, if there is one yet. The edits stay unsaved, and can still be undone. */
  move(to: string, extensions: Extension): Promise<void> {
    return this.#inTurn(async () => {
      const query = `path=${encodeURIComponent(this.path)}&to=${encodeURIComponent(to)}`;
      if (!this.isNew) await api("POST", `file/move?${query}`);
      // What another has put under a new file's name is no longer in its way.
      if (this.isNew) this.conflict = null;
      this.follow(to, extensions);
    });
  }

  /** Its file has that path by now. */
  follow(to: string, extensions: Extension): void {
    this.#path = to;
    this.state = this.state.update({ effects: StateEffect.reconfigure.of(extensions) }).state;
  }

  /** Deletes that version of the file, and no other. One that has gone already counts as deleted. */
  delete(etag: string): Promise<void> {
    return this.#inTurn(async () => {
      try {
        await sendWrite(addressOf(this.path), { method: "DELETE", headers: { "If-Match": etag } });
      } catch (error) {
        if (!hasStatus(error, 404)) throw error;
      }
    });
  }

  /** One write at a time, so that each goes to the path that the one before has left. */
  #inTurn(write: () => Promise<void>): Promise<void> {
    const done = this.#lastWrite.then(write);
    this.#lastWrite = done.catch(() => null);
    return done;
  }

  async #put(theirs?: Stored): Promise<void> {
    const text = this.state.doc;
    this.#file = withChanges(this.#file, this.#changes, text);
    this.#changes = ChangeSet.empty(text.length);
    const result = await putStored(this.path, this.#file, theirs ? theirs.etag : this.#etag);
    if (result.theirs) {
      // That version may have been taken while the answer was on its way.
      this.conflict = result.theirs.etag === this.#etag ? null : result.theirs;
      return;
    }
    this.#etag = result.etag;
    this.#savedText = text;
    this.conflict = null;
  }
}

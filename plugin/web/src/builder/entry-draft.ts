/** One rule, switch or other named thing as it is being edited in a form, and the text of its file with that edit. */

import { type HouseFile, readFile } from "../house/entries";
import { withText } from "../house/file-text";
import { putStored } from "../house/stored";
import { reasonOf } from "../link/rest";
import { Signal } from "../link/signal";
import { parseTyped, print } from "../yaml/printing";
import type { YamlSource } from "../yaml/source";
import { isSame, type Mapping, type Value, Verbatim, valueAt, withKeyRenamed, withValueAt } from "../yaml/value";

/** Reading a large file again takes too long to do at each keystroke. */
const TYPING_PAUSE_MS = 300;

interface Version {
  name: string;
  source: YamlSource;
}

function hasTyped(value: Value | undefined): boolean {
  if (value instanceof Verbatim) return value.isTyped;
  return (value instanceof Map || Array.isArray(value)) && [...value.values()].some(hasTyped);
}

export class EntryDraft {
  /** Undefined once it has been removed. */
  value: Value | undefined;
  /** Why the latest edit is not in the text. */
  failure = "";
  readonly changed = new Signal();
  /** The text has changed. */
  readonly settled = new Signal();
  #file: HouseFile;
  #present: Version;
  #earlier: Version[] = [];
  #pause = 0;
  #isPending = false;

  /** `savedName` is null for an entry that is new. `newDevices` are ids by the names that the form has given them. */
  constructor(
    readonly section: readonly string[],
    readonly savedName: string | null,
    file: HouseFile,
    name: string,
    private readonly newDevices: ReadonlyMap<string, string> = new Map(),
  ) {
    this.#file = file;
    this.#present = { name, source: file.source };
    this.value = file.source.get(this.path);
  }

  get name(): string {
    return this.#present.name;
  }

  get path(): string[] {
    return [...this.section, this.name];
  }

  get file(): HouseFile {
    return this.#file;
  }

  /** The latest edit has yet to go into the text. */
  get isPending(): boolean {
    return this.#isPending;
  }

  get isEdited(): boolean {
    return this.#isPending || this.#earlier.length > 0;
  }

  /** The file as it would be saved. */
  get source(): YamlSource {
    this.settle();
    const words = new Set(print(this.value).split(/[^\p{L}\p{N}_]+/u));
    const used = [...this.newDevices].filter(([name]) => words.has(name));
    return used.reduce((source, [name, id]) => source.with(["devices", name], id), this.#present.source);
  }

  /** A new entry's first value, which is no edit. */
  begin(value: Value): void {
    this.write(value);
    this.settle();
    this.#earlier = [];
  }

  write(value: Value | undefined): void {
    this.value = value;
    this.#isPending = true;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.settle(), TYPING_PAUSE_MS);
    if (hasTyped(value)) this.settle();
    this.changed.emit();
  }

  /** Throws the reason if the name cannot be had. */
  rename(name: string): void {
    this.settle();
    const { source } = this.#present;
    if (name === this.name) return;
    if (source.namesAt(this.section).includes(name)) throw new Error("That name is taken.");
    const renamed = (top: Value | undefined) =>
      withValueAt(top, this.section, withKeyRenamed(valueAt(top, this.section) as Mapping, this.name, name));
    this.#advance({ name, source: source.changed(this.path, renamed) });
  }

  undo(): void {
    this.settle();
    // An edit that is not in the text is the one to undo.
    this.#show(this.failure ? this.#present : (this.#earlier.pop() ?? this.#present));
  }

  /** Makes the same edit in another file, or in a later version of its own. Throws the reason if it cannot. */
  moveTo(file: HouseFile): void {
    this.settle();
    const { name, savedName, section, value } = this;
    if (name !== savedName && file.source.namesAt(section).includes(name))
      throw new Error(`${file.path} has a "${name}" already.`);
    const isThere = savedName !== null && file.source.get([...section, savedName]) !== undefined;
    const before: Version = { name: isThere ? savedName : name, source: file.source };
    const saved = isThere ? [...section, savedName] : this.path;
    const source = file.source.changed(saved, (top) => {
      const named = isThere
        ? withValueAt(top, section, withKeyRenamed(valueAt(top, section) as Mapping, savedName, name))
        : top;
      return withValueAt(named, this.path, isThere || value === undefined ? value : parseTyped(print(value)));
    });
    this.#file = file;
    this.#earlier = [isThere ? before : { name, source }];
    this.#show({ name, source });
  }

  /** Takes in what has been saved elsewhere since. Says whether that has touched this very entry. */
  async catchUp(): Promise<boolean> {
    const latest = await readFile(this.#file.path);
    if (latest.stored.etag === this.#file.stored.etag) return false;
    const saved = [...this.section, this.savedName ?? ""];
    const isContested = this.savedName !== null && !isSame(latest.source.get(saved), this.#file.source.get(saved));
    this.moveTo(latest);
    return isContested;
  }

  /** False if the file has changed elsewhere, in which case nothing is written. */
  async save(): Promise<boolean> {
    const { path, stored } = this.#file;
    const { text } = this.source;
    if (this.failure) throw new Error(this.failure);
    if (text !== this.#file.source.text && (await putStored(path, withText(stored.file, text), stored.etag)).theirs)
      return false;
    this.#earlier = [];
    return true;
  }

  /** Puts the latest edit into the text now. */
  settle(): void {
    clearTimeout(this.#pause);
    if (!this.#isPending) return;
    this.#isPending = false;
    try {
      this.#advance({ name: this.name, source: this.#present.source.with(this.path, this.value) });
    } catch (error) {
      this.failure = reasonOf(error);
      this.changed.emit();
    }
  }

  #advance(next: Version): void {
    if (next.source !== this.#present.source) this.#earlier.push(this.#present);
    this.#show(next);
  }

  #show(version: Version): void {
    this.#present = version;
    this.value = version.source.get(this.path);
    this.failure = "";
    this.changed.emit();
    this.settled.emit();
  }
}

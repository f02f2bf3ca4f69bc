import { isList, isMapping, type Path, type Value, valueAt, withKey } from "../yaml/value";
import type { Form } from "./form";

/** One place in what a form edits: its value, which is undefined if its key is absent, and the way to change that. */
export class Slot {
  constructor(
    readonly form: Form,
    readonly path: Path,
    readonly value: Value | undefined,
    readonly write: (value: Value | undefined) => void,
  ) {}

  get keys(): string[] {
    return isMapping(this.value) ? [...this.value.keys()] : [];
  }

  key(name: string): Slot {
    const write = (value: Value | undefined) => this.write(withKey(this.value, name, value));
    return new Slot(this.form, [...this.path, name], valueAt(this.value, [name]), write);
  }

  /** The same place, seen as having another value. */
  seenAs(value: Value | undefined, write: (value: Value | undefined) => void): Slot {
    return new Slot(this.form, this.path, value, write);
  }

  /** A map into which new keys go where `order` has them, and not at the end. */
  inOrder(order: string[]): Slot {
    return this.seenAs(this.value, (written) => {
      if (!isMapping(written)) return this.write(written);
      const entries = [...written];
      const added = entries.length > this.keys.length ? entries.pop() : undefined;
      const next = entries.findIndex(([key]) => added && order.indexOf(key) > order.indexOf(added[0]));
      if (added) entries.splice(next < 0 ? entries.length : next, 0, added);
      this.write(new Map(entries));
    });
  }

  /** As a map, where a bare value stands for the key `shorthand`. It is written bare while it has no other key. */
  spelledOut(shorthand: string): Slot {
    const { value } = this;
    const map = isMapping(value) ? value : new Map(value === undefined || value === null ? [] : [[shorthand, value]]);
    return this.seenAs(map, (written) => {
      const only = isMapping(written) && written.size === 1 ? written.get(shorthand) : undefined;
      const wasSpelledOut = isMapping(value) && value.size === 1;
      this.write(only === undefined || isMapping(only) || wasSpelledOut ? written : only);
    });
  }

  /** Where one value may stand for a list of one. */
  get list(): readonly Value[] {
    const { value } = this;
    if (value === undefined || value === null) return [];
    return isList(value) ? value : [value];
  }

  /** A lone item stays bare if it was, unless `staysList`. With no items, the key goes. */
  writeList(items: readonly Value[], staysList = isList(this.value)): void {
    if (items.length === 0) this.write(undefined);
    else this.write(items.length === 1 && !staysList && !isList(items[0]) ? items[0] : items);
  }

  get items(): Slot[] {
    return this.list.map((item, index) => {
      const write = (value: Value | undefined) =>
        this.writeList(this.list.flatMap((each, at) => (at !== index ? [each] : value === undefined ? [] : [value])));
      return new Slot(this.form, isList(this.value) ? [...this.path, index] : this.path, item, write);
    });
  }
}

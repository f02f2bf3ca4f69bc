/** A form that is open, or was left with unsaved edits. It outlives its page, so that a look at Home loses nothing. */

import { Form, type PlacedProblem } from "../forms/form";
import { Slot } from "../forms/slot";
import { keyTable, type PackOffer, packOffer, shippedPacks } from "../house/catalogue";
import { Checker } from "../house/checker";
import { type HouseFile, readFile, readHouse, usualFile } from "../house/entries";
import { unsavedEdits } from "../house/unsaved-edits";
import { isList, isMapping, type Path, type Value } from "../yaml/value";
import { EntryDraft } from "./entry-draft";

/** By their addresses. */
const sessions = new Map<string, Session>();
unsavedEdits.include(() => [...sessions.values()].filter(({ draft }) => draft.isEdited).length);

/** Whether the path leads to, or a step short of, something that has yet to be filled in. */
function isBlank(value: Value | undefined, [step, ...rest]: Path): boolean {
  if (step === undefined)
    return (
      value === "" || (isList(value) && value.length === 0) || (isMapping(value) && [...value.values()].includes(""))
    );
  return isBlank(isMapping(value) ? value.get(String(step)) : isList(value) ? value[Number(step)] : value, rest);
}

export class Session {
  readonly checker = new Checker(() => this.edits);
  /** As it was typed. A new entry has a provisional name until then. */
  title = "";
  /** The person has asked to save, so what is still blank counts as a mistake. */
  wantsToSave = false;

  constructor(
    readonly form: Form,
    readonly draft: EntryDraft,
    /** The files that a new entry can go into. */
    readonly files: HouseFile[],
    readonly packs: PackOffer[],
  ) {
    draft.settled.listen(() => this.checker.checkSoon(0));
    this.checker.checkSoon(0);
  }

  get edits(): Record<string, string> {
    return { [this.draft.file.path]: this.draft.source.text };
  }

  get hasHomeAssistant(): boolean {
    return this.files.some(({ source }) =>
      source.namesAt(["adapters"]).some((name) => source.get(["adapters", name, "type"]) === "home_assistant"),
    );
  }

  /** Waits until the loader has looked at the text as it now stands, or has failed to. */
  async checked(): Promise<void> {
    const { checker, draft } = this;
    draft.settle();
    // Another file may have been mended since.
    if (checker.failure || checker.errors.length > 0) checker.checkSoon(0);
    while (!checker.isCurrent && !checker.failure) {
      await new Promise<void>((resolve) => {
        const stop = checker.changed.listen(() => {
          stop();
          resolve();
        });
      });
    }
  }

  get slot(): Slot {
    return new Slot(this.form, [], this.draft.value, (value) => this.draft.write(value ?? new Map()));
  }

  /** The loader's problems with this entry, by their paths in it, and its errors elsewhere. */
  problems(): { own: PlacedProblem[]; elsewhere: PlacedProblem[] } {
    const own: PlacedProblem[] = [];
    const elsewhere: PlacedProblem[] = [];
    const { path, file, value } = this.draft;
    for (const problem of this.checker.isCurrent && !this.draft.isPending ? this.checker.problems : []) {
      const place = problem.file === file.path ? this.draft.source.pathTo(problem.line, problem.column) : [];
      const placed = { ...problem, path: place.slice(path.length) };
      if (!path.every((step, at) => place[at] === step)) {
        if (problem.severity === "error") elsewhere.push(placed);
      } else if (isBlank(value, placed.path) && problem.severity === "error") {
        if (this.wantsToSave) own.push({ ...placed, message: "Fill this in, or remove it.", hint: problem.message });
      } else if (
        this.wantsToSave ||
        placed.path.length > 0 ||
        this.draft.savedName !== null ||
        problem.message.includes(`"${this.title && this.draft.name}"`)
      ) {
        own.push(placed);
      }
    }
    return { own, elsewhere };
  }
}

async function ownPacks(paths: string[]): Promise<PackOffer[]> {
  const results = await Promise.allSettled(paths.filter((path) => path.endsWith("/pack.yaml")).map(readFile));
  return results.flatMap((each) =>
    each.status === "fulfilled" ? packOffer(each.value.path.replace(/\/pack\.yaml$/, ""), each.value.source.text) : [],
  );
}

/** The house's own packs come first, as they do for the loader. */
export async function allPacks(paths: string[]): Promise<PackOffer[]> {
  return [...(await ownPacks(paths)), ...(await shippedPacks.get())];
}

/** Opens the entry `name`, or with a `blank`, begins a new one with a name like it. Throws the reason why it cannot. */
export async function openSession(section: readonly string[], name: string, blank?: Value): Promise<Session> {
  const [table, { files, failures, paths }] = await Promise.all([keyTable.get(), readHouse()]);
  if (!table) throw new Error("The server cannot be reached.");
  const holder = (wanted: string) => files.find(({ source }) => source.namesAt(section).includes(wanted));
  const file = blank === undefined ? holder(name) : usualFile(files, section);
  if (!file) throw new Error(failures.join(" ") || `No file of the house has "${name}" under ${section.join(": ")}.`);
  let free = name;
  for (let number = 2; blank !== undefined && holder(free); number++) free = `${name}_${number}`;
  const form = new Form(table);
  const draft = new EntryDraft(section, blank === undefined ? name : null, file, free, form.subjects.newNames);
  if (blank !== undefined) draft.begin(blank);
  return new Session(form, draft, files, section[0] === "packs" ? await allPacks(paths) : []);
}

/** The session at this address, if it was left with edits; otherwise a fresh one. */
export async function resumeSession(address: string, open: () => Promise<Session>): Promise<Session> {
  const known = sessions.get(address);
  const session = known?.draft.isEdited ? known : await open();
  sessions.set(address, session);
  return session;
}

export function endSession(address: string): void {
  sessions.delete(address);
}

import type { KeyTable } from "../house/catalogue";
import type { Problem } from "../house/checker";
import { Signal } from "../link/signal";
import type { Path } from "../yaml/value";
import { Subjects } from "./subjects";
import { Verdicts } from "./verdicts";

export interface PlacedProblem extends Problem {
  path: Path;
}

/** How a part is shown, where the person has chosen that over its form. */
export type View = "yaml" | "expression";

/** What all the parts of one form share, besides the value that they edit. */
export class Form {
  readonly subjects = new Subjects();
  readonly verdicts = new Verdicts(() => this.changed.emit());
  /** It should be drawn again. */
  readonly changed = new Signal();
  readonly #views = new Map<string, View>();
  #unshown: PlacedProblem[] = [];

  constructor(readonly table: KeyTable) {}

  viewOf(path: Path): View | undefined {
    return this.#views.get(JSON.stringify(path));
  }

  setView(path: Path, view: View | undefined): void {
    if (view) this.#views.set(JSON.stringify(path), view);
    else this.#views.delete(JSON.stringify(path));
    this.changed.emit();
  }

  /** Parts have moved, so their paths are no longer theirs. */
  forgetViews(): void {
    this.#views.clear();
  }

  /** Before each drawing. */
  begin(problems: PlacedProblem[]): void {
    this.#unshown = problems;
    this.verdicts.begin();
  }

  /** The problems at or below a path that no inner part has taken. */
  takeProblems(path: Path): PlacedProblem[] {
    const taken = this.#unshown.filter((problem) => path.every((step, at) => problem.path[at] === step));
    this.#unshown = this.#unshown.filter((problem) => !taken.includes(problem));
    return taken;
  }
}

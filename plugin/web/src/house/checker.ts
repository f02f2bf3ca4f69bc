/** Has the loader check unsaved text as it is typed. */

import { ask, reasonOf } from "../link/rest";
import { Signal } from "../link/signal";

const TYPING_PAUSE_MS = 350;

export interface Problem {
  file: string;
  line: number;
  column: number;
  severity: "error" | "warning";
  message: string;
  hint: string | null;
}

export class Checker {
  problems: Problem[] = [];
  /** Whether `problems` are those of the text as it now stands. */
  isCurrent = false;
  /** Why the latest check could not be made. */
  failure = "";
  readonly changed = new Signal();
  #version = 0;
  #isRunning = false;
  #timer = 0;

  /** `edits` gives the text of each file that is to be taken in place of the one on disk. */
  constructor(private readonly edits: () => Record<string, string>) {}

  get errors(): Problem[] {
    return this.problems.filter((problem) => problem.severity === "error");
  }

  /** Checks once the text has been still for a moment. There is one request at a time. */
  checkSoon(delay = TYPING_PAUSE_MS): void {
    this.#version += 1;
    this.isCurrent = false;
    this.failure = "";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(), delay);
    this.changed.emit();
  }

  async #check(): Promise<void> {
    if (this.#isRunning) return;
    this.#isRunning = true;
    const version = this.#version;
    try {
      const { diagnostics } = await ask<{ diagnostics: Problem[] }>("check", { files: this.edits() });
      if (version === this.#version) {
        this.problems = diagnostics;
        this.isCurrent = true;
      }
    } catch (error) {
      this.failure = reasonOf(error);
    }
    this.#isRunning = false;
    if (version !== this.#version) this.#timer = setTimeout(() => this.isCurrent || this.#check(), TYPING_PAUSE_MS);
    this.changed.emit();
  }
}

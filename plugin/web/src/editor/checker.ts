/** Has the loader check the drafts as they are typed, and runs the scenarios on them. */

import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { api, hasStatus, reasonOf } from "../link/rest";
import { Signal } from "../link/signal";
import { workspace } from "./workspace";

const TYPING_PAUSE_MS = 350;
const BUSY_RETRY_MS = 1000;

export interface Problem {
  file: string;
  line: number;
  column: number;
  severity: "error" | "warning";
  message: string;
  hint: string | null;
}

export interface ScenarioResult {
  file: string;
  line: number;
  name: string;
  failure: string;
}

class Checker {
  problems: Problem[] = [];
  /** Whether `problems` are those of the text as it now stands. */
  isCurrent = false;
  /** Why the latest check could not be made. */
  failure = "";
  readonly changed = new Signal();
  #version = 0;
  #isRunning = false;
  #timer = 0;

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
      const { diagnostics } = await api<{ diagnostics: Problem[] }>("POST", "check", { files: workspace.edits });
      if (version === this.#version) {
        this.problems = diagnostics;
        this.isCurrent = true;
      }
    } catch (error) {
      if (hasStatus(error, 429)) this.checkSoon(BUSY_RETRY_MS);
      else this.failure = reasonOf(error);
    }
    this.#isRunning = false;
    if (version !== this.#version) this.#timer = setTimeout(() => this.isCurrent || this.#check(), TYPING_PAUSE_MS);
    this.changed.emit();
  }
}

export const checker = new Checker();

export async function runScenarios(): Promise<{ results?: ScenarioResult[]; diagnostics?: Problem[] }> {
  return api("POST", "test", { files: workspace.edits });
}

/** The offset of a line and column, both from 1. The loader counts characters, and the editor UTF-16 units. */
export function offsetOf(text: Text, line: number, column = 1): number {
  const found = text.line(Math.min(Math.max(Math.trunc(line) || 1, 1), text.lines));
  return found.from + [...found.text].slice(0, Math.max(0, column - 1)).join("").length;
}

/** Marks the word at which the problem starts. */
export function toDiagnostic(text: Text, problem: Problem): Diagnostic {
  const from = offsetOf(text, problem.line, problem.column);
  const word = /^([\w.]+|\S)/.exec(text.sliceString(from, text.lineAt(from).to))?.[0] ?? "";
  const message = problem.hint ? `${problem.message}\n${problem.hint}` : problem.message;
  return { from, to: from + word.length, severity: problem.severity, message };
}

/** Where the loader's problems are in the editor's text. */

import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Problem } from "../house/checker";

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

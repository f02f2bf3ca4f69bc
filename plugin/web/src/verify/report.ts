/** What `POST verify` answers, and the latest answer. That outlives the page, so a look at the editor loses nothing. */

import type { Problem } from "../house/checker";
import { connection } from "../link/connection";
import { contentOf, send } from "../link/rest";

export interface Moment {
  at: number;
  /** In the time zone of the story. */
  time: string;
  kind: "start" | "input" | "fault" | "command" | "outcome";
  text: string;
}

export interface Story {
  /** A whole file, whose one scenario fails. */
  scenario: string;
  timeline: Moment[];
}

export interface Entry {
  name: string;
  text: string;
  file: string;
  line: number;
  story?: Story;
}

export interface Invariant extends Entry {
  verdict: "proved" | "proved_for_restarts" | "broken" | "undecided";
  /** What was covered, and what was not. */
  lines: string[];
}

export interface Finding extends Entry {
  kind: "stays_on" | "fight" | "never_fires" | "guarded";
}

export interface Results {
  invariants: Invariant[];
  findings: Finding[];
  /** How many devices and rules there was no time to look at. */
  skipped: number;
}

export interface Report {
  /** When it was asked for. */
  at: number;
  diagnostics: Problem[];
  /** Absent if the house does not load. */
  verify?: Results;
}

let latest: Report | null = null;

// A report is not for whoever logs in next.
connection.statusChanged.listen(() => {
  if (connection.status === "locked") latest = null;
});

export function latestReport(): Report | null {
  return latest;
}

/** Verifies the saved files. The report before is forgotten, even if this one fails. */
export async function renewReport(signal: AbortSignal): Promise<void> {
  const at = connection.now();
  latest = null;
  latest = {
    ...((await contentOf(await send("api/v1/verify", { method: "POST", signal }))) as Omit<Report, "at">),
    at,
  };
}

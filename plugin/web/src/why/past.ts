/** Asks the journal about one entity, variable or rule. */

import { api } from "../link/rest";
import type { JournalEvent } from "./events";

const EVENTS_ON_A_PAGE = 50;

export interface Past {
  /** Its name in the journal. */
  subject: string;
  /** The events that explain the moment, oldest first. */
  reasons: JournalEvent[];
  /** The latest events up to the moment, newest first. */
  timeline: JournalEvent[];
  /** The moment at which the page before this one ends, if there is one. */
  earlier: number | null;
}

/** `at` is a time in any form that the server reads, or empty for the present. */
export async function fetchPast(name: string, at: string): Promise<Past> {
  const ask = (query: Record<string, string>) =>
    api<{ subject: string; events: JournalEvent[] }>(
      "GET",
      `why/${encodeURIComponent(name)}?${new URLSearchParams(query)}`,
    );
  const [{ subject, events: reasons }, { events }] = await Promise.all([
    ask({ at }),
    ask({ at, last: String(EVENTS_ON_A_PAGE) }),
  ]);
  const timeline = events.reverse();
  const oldest = timeline.at(-1)?.at;
  if (oldest === undefined) return { subject, reasons, timeline, earlier: null };
  // A short page need not be the last: the server folds a command into its echo, and leaves out what is private.
  const hasEarlier =
    timeline.length === EVENTS_ON_A_PAGE || (await ask({ at: String(oldest - 1), last: "1" })).events.length > 0;
  // Pages overlap by a millisecond, which a page may have cut in two, unless that would give the same page again.
  const earlier = oldest === timeline[0].at ? oldest - 1 : oldest;
  return { subject, reasons, timeline, earlier: hasEarlier ? earlier : null };
}

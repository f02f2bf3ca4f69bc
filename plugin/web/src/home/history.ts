/** Fetches past values, a few requests at a time so that a screen of graphs leaves room for a click. */

import { connection } from "../link/connection";
import { api } from "../link/rest";

/** A value holds from its time until the next sample. Null is unknown. */
export type Sample = [time: number, value: number | null];

export interface HistoryQuery {
  id: string;
  key: string;
  span: number;
  points: number;
}

const AT_ONCE = 2;
let running = 0;
const waiting: (() => void)[] = [];

/** Gives null without asking if `isWanted()` is false by the time its turn comes. */
export async function fetchHistory(query: HistoryQuery, isWanted: () => boolean): Promise<Sample[] | null> {
  if (running < AT_ONCE) running += 1;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    if (!isWanted()) return null;
    const { id, key, span, points } = query;
    const search = new URLSearchParams({ key, from: String(connection.now() - span), points: String(points) });
    return (await api<{ values: Sample[] }>("GET", `history/${encodeURIComponent(id)}?${search}`)).values;
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running -= 1;
  }
}

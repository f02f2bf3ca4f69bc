/** Routes live in the hash, as `#/PAGE/ARGUMENT/...`, so the server has one page to serve under any prefix. */

import { Signal } from "../link/signal";

export const routeChanged = new Signal();
addEventListener("hashchange", () => routeChanged.emit());

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** The page's name, which is empty on arrival, and its arguments. */
export function route(): [page: string, ...args: (string | undefined)[]] {
  const [page, ...args] = location.hash.replace(/^#\/?/, "").split("/").map(decode);
  return [page, ...args];
}

export function linkTo(...parts: (string | number)[]): string {
  return `#/${parts.map((part) => encodeURIComponent(part)).join("/")}`;
}

/** Goes there without adding to the browser's history. */
export function redirect(...parts: (string | number)[]): void {
  history.replaceState(history.state, "", linkTo(...parts));
  routeChanged.emit();
}

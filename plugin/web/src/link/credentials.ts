/** The token that this page logs in with. */

import { recall, remember } from "./storage";

let current = recall("token");

export function token(): string | null {
  return current;
}

/** With `keep`, the browser has it at the next visit too. */
export function setToken(value: string | null, keep: boolean): void {
  current = value;
  remember("token", keep ? value : null);
}

/**
 * Takes `?token=` for this page alone, so that a framed card with a weak token does not replace the log-in of the
 * browser's other tabs. It stays in the address, since a wall panel that reloads must find it there.
 */
export function takeTokenFromAddress(): void {
  current = new URLSearchParams(location.search).get("token") ?? current;
}

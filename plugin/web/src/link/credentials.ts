/** The token that this page logs in with, and the log-out that all of a browser's tabs share. */

import { Signal } from "./signal";
import { recall, remember, storageChanged, tabChannel } from "./storage";

/** Each log-out leaves a new mark in storage, so a tab that was asleep at the time can still tell. */
const MARK = "logged_out";

/** The token has been taken from this page. */
export const loggedOut = new Signal();

let current = recall("token");
let knownMark = recall(MARK);
/** Whether to store a token that was typed in, until the server has accepted it. */
let shouldKeep: boolean | null = null;
let next: string | null = null;
const otherTabs = tabChannel(MARK);

function hasLoggedOutSince(mark: string | null): boolean {
  const latest = recall(MARK);
  return latest !== null && latest !== mark;
}

function tokenInAddress(): string | null {
  return new URLSearchParams(location.search).get("token");
}

function dropTokenFromAddress(): void {
  if (tokenInAddress() === null) return;
  const address = new URL(location.href);
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

/** An entry of the tab's history notes the mark that it began under, so that Back or a reload undoes no log-out. */
function vetAddress(): void {
  if (tokenInAddress() === null) return;
  const noted: string | null | undefined = history.state?.[MARK];
  if (noted === undefined) history.replaceState({ [MARK]: knownMark }, "");
  else if (hasLoggedOutSince(noted)) dropTokenFromAddress();
}

function forgetToken(): void {
  const hadToken = current !== null;
  current = shouldKeep = next = null;
  knownMark = recall(MARK);
  dropTokenFromAddress();
  if (hadToken) loggedOut.emit();
}

export function token(): string | null {
  return hasLoggedOutSince(knownMark) ? null : current;
}

/** With `keep`, and once it has been accepted, the browser has it at the next visit too. */
export function setToken(value: string, keep: boolean): void {
  current = value;
  shouldKeep = keep;
}

export function tokenAccepted(): void {
  if (shouldKeep === null) return;
  remember("token", shouldKeep ? token() : null);
  shouldKeep = null;
  // Or a reload would go back to the one that was refused.
  if (tokenInAddress() !== current) dropTokenFromAddress();
}

/** This page is about to give the house its first token, and goes on with that when the house begins to ask for one. */
export function setNextToken(value: string): void {
  next = value;
}

/** Says whether there was one. */
export function takeNextToken(): boolean {
  if (next === null) return false;
  setToken(next, true);
  next = null;
  return true;
}

/** Takes a token that another tab has stored, unless this one was given its own. Says whether it did. */
export function takeStoredToken(): boolean {
  const stored = recall("token");
  if (stored === null || stored === current || shouldKeep !== null || tokenInAddress() !== null) return false;
  current = stored;
  return true;
}

/**
 * Takes `?token=` for this page alone, so that a framed card with a weak token does not replace the log-in of the
 * browser's other tabs. It stays in the address until a log-out, since a wall panel that reloads must find it there.
 */
export function takeTokenFromAddress(): void {
  vetAddress();
  current = tokenInAddress() ?? current;
}

/** Logs out every tab of this browser. */
export function logOut(): void {
  const mark = crypto.getRandomValues(new Uint32Array(2)).join("-");
  // In this order, no tab that sees the mark can still find the token.
  remember("token", null);
  if (!remember(MARK, mark)) otherTabs?.postMessage(mark);
  forgetToken();
}

storageChanged.listen(() => hasLoggedOutSince(knownMark) && forgetToken());
otherTabs?.addEventListener("message", (event) => {
  remember("token", null);
  remember(MARK, event.data);
  forgetToken();
});
addEventListener("popstate", vetAddress);

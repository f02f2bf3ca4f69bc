/** Requests to the server. Addresses are relative to the page, so they hold under any path prefix. */

import { connection } from "./connection";
import { token } from "./credentials";
import { Signal } from "./signal";

/** The server drops a write that reaches it later than this. */
const FRESH_FOR_MS = 10_000;
const ANSWER_WITHIN_MS = 25_000;
const BUSY_RETRY_MS = 1000;

/** A write was carried out, but the server could not save it. It gives the reason. */
export const notSaved = new Signal<string>();

export class RequestError extends Error {
  /** `status` is 0 if there was no answer. With `isPrivate`, the message may quote a private value. */
  constructor(
    message: string,
    readonly status: number,
    readonly isPrivate = false,
  ) {
    super(message);
  }
}

/** A write left the page, and nobody can say whether it was carried out. */
export class NoAnswer extends RequestError {
  constructor() {
    super("The server did not answer.", 0);
  }
}

/** Such as "Lamp was not changed.", or if that cannot be known, a sentence that says so. */
export function outcomeOf(subject: string, done: string, error: unknown): string {
  return error instanceof NoAnswer ? `${subject} may or may not have been ${done}.` : `${subject} was not ${done}.`;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof RequestError && error.status === status;
}

/** Why `what` could not be read, as a sentence. The text of a 500 says all of that itself. */
export function readFailure(what: string, error: unknown): string {
  const reason = reasonOf(error);
  return hasStatus(error, 500)
    ? reason.charAt(0).toUpperCase() + reason.slice(1)
    : `${what} could not be read: ${reason}`;
}

async function errorIn(reply: Response): Promise<RequestError> {
  const body = await contentOf(reply).catch(() => null);
  if (typeof body === "object" && body !== null && "error" in body)
    return new RequestError(String(body.error), reply.status, "private" in body && body.private === true);
  const isPlain = typeof body === "string" && reply.headers.get("Content-Type")?.startsWith("text/plain");
  return new RequestError(isPlain ? body : `The server answered ${reply.status}.`, reply.status);
}

/** Parsed JSON, text, or null if the reply is empty. */
export async function contentOf(reply: Response): Promise<unknown> {
  const text = await reply.text();
  if (text === "") return null;
  return reply.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : text;
}

/** Gives a successful reply, or throws a RequestError with the server's reason. */
export async function send(address: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  // A header is bytes, and the server compares a token as UTF-8.
  const bytes = new TextEncoder().encode(token() ?? "");
  if (bytes.length > 0) headers.set("Authorization", `Bearer ${String.fromCharCode(...bytes)}`);
  const reply = await fetch(`./${address}`, { ...init, headers, cache: "no-store" }).catch(() => {
    throw new RequestError("The server cannot be reached.", 0);
  });
  const problem = reply.headers.get("X-Not-Saved");
  if (problem !== null) notSaved.emit(new TextDecoder().decode(Uint8Array.from(problem, (byte) => byte.charCodeAt(0))));
  if (!reply.ok) throw await errorIn(reply);
  return reply;
}

/**
 * The same for a request that changes something. It is carried out now or never, and throws NoAnswer if it is not known
 * which. One that `mayTakeLong` is waited for as long as its connection lasts.
 */
export async function sendWrite(address: string, init: RequestInit, mayTakeLong = false): Promise<Response> {
  if (connection.status !== "online") throw new RequestError("The server cannot be reached.", 0);
  const headers = new Headers(init.headers);
  headers.set("X-Not-After", String(connection.now() + FRESH_FOR_MS));
  const patience = new AbortController();
  const timer = mayTakeLong ? 0 : setTimeout(() => patience.abort(), ANSWER_WITHIN_MS);
  try {
    return await send(address, { ...init, headers, signal: patience.signal });
  } catch (error) {
    // The line may be dead, or one of the clocks may have been set.
    if ([0, 408].some((status) => hasStatus(error, status))) connection.probe();
    // The last two are a proxy's.
    throw [0, 502, 504].some((status) => hasStatus(error, status)) ? new NoAnswer() : error;
  } finally {
    clearTimeout(timer);
  }
}

function withBody(method: string, body: unknown): RequestInit {
  return body === undefined
    ? { method }
    : { method, body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
}

/** A JSON request for a route under api/v1/. Any but a GET counts as a write. */
export async function api<Reply>(method: string, route: string, body?: unknown, signal?: AbortSignal): Promise<Reply> {
  const address = `api/v1/${route}`;
  return (await contentOf(
    await (method === "GET" ? send(address, { signal }) : sendWrite(address, withBody(method, body))),
  )) as Reply;
}

/** The same for a question that changes nothing and may take long. It waits its turn while the server has others. */
export async function ask<Reply>(route: string, body?: unknown, signal?: AbortSignal): Promise<Reply> {
  for (;;) {
    try {
      const init = { ...withBody(body === undefined ? "GET" : "POST", body), signal };
      return (await contentOf(await send(`api/v1/${route}`, init))) as Reply;
    } catch (error) {
      if (!hasStatus(error, 429) || connection.status !== "online") throw error;
      await new Promise((resolve) => setTimeout(resolve, BUSY_RETRY_MS));
    }
  }
}

export async function perform(entity: string, action: string, args: object = {}): Promise<void> {
  await api("POST", `entity/${encodeURIComponent(entity)}/perform/${encodeURIComponent(action)}`, args);
}

export async function setVariable(name: string, value: unknown): Promise<void> {
  await api("POST", `variable/${encodeURIComponent(name)}/set`, value ?? null);
}

/** Requests to the server. Addresses are relative to the page, so they hold under any path prefix. */

import { token } from "./credentials";
import { Signal } from "./signal";

/** A write was carried out, but the server could not save it. It gives the reason. */
export const notSaved = new Signal<string>();

export class RequestError extends Error {
  /** `status` is 0 if there was no answer. */
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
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

async function reasonIn(reply: Response): Promise<string> {
  const body = await contentOf(reply).catch(() => null);
  if (typeof body === "object" && body !== null && "error" in body) return String(body.error);
  const isPlain = typeof body === "string" && reply.headers.get("Content-Type")?.startsWith("text/plain");
  return isPlain ? body : `The server answered ${reply.status}.`;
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
  if (!reply.ok) throw new RequestError(await reasonIn(reply), reply.status);
  return reply;
}

/** A JSON request for a route under api/v1/. */
export async function api<Reply>(method: string, route: string, body?: unknown, signal?: AbortSignal): Promise<Reply> {
  const content = body !== undefined && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  return (await contentOf(await send(`api/v1/${route}`, { method, signal, ...content }))) as Reply;
}

export async function perform(entity: string, action: string, args: object = {}): Promise<void> {
  await api("POST", `entity/${encodeURIComponent(entity)}/perform/${encodeURIComponent(action)}`, args);
}

export async function setVariable(name: string, value: unknown): Promise<void> {
  await api("POST", `variable/${encodeURIComponent(name)}/set`, value ?? null);
}

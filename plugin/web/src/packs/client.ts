/** The dashboard's side of `PackClient`. */

import { connection } from "../link/connection";
import { contentOf, perform, sendWrite, setVariable } from "../link/rest";
import { recall, remember } from "../link/storage";
import { topic } from "../link/topics";
import type { PackClient, RequestOptions } from "../pack-client";

function followFeed(instance: string, name: string, listener: (value: unknown) => void, left: AbortSignal): () => void {
  const known = topic("packs").values.get(instance)?.feeds ?? [];
  if (!known.includes(name))
    throw new Error(`${instance} has no feed "${name}". It has: ${known.join(", ") || "none"}`);
  const feeds = topic(`feeds:${instance}`);
  let isFirst = true;
  let isStopped = false;
  const tell = (): void => {
    if (isStopped || left.aborted || !feeds.values.has(name)) return;
    isFirst = false;
    listener(feeds.values.get(name));
  };
  const stopListening = feeds.listen((replaced) => {
    if (!replaced || replaced.has(name)) tell();
  });
  const stop = (): void => {
    isStopped = true;
    stopListening();
  };
  queueMicrotask(() => isFirst && tell());
  if (left.aborted) stop();
  else left.addEventListener("abort", stop);
  return stop;
}

async function request(path: string, { method, query = {}, body }: RequestOptions = {}): Promise<unknown> {
  const search = new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)])).toString();
  const headers = new Headers({ "X-Viewer-Key": connection.welcome?.viewer_key ?? "" });
  if (body !== undefined) headers.set("Content-Type", "application/json");
  const address = path.replace(/^\/+/, "") + (search && (path.includes("?") ? "&" : "?") + search);
  method ??= body === undefined ? "GET" : "POST";
  // A rule may change anything in answer to any method, and may wait before it answers.
  return contentOf(await sendWrite(address, { method, headers, body: JSON.stringify(body) }, true));
}

/** `viewUrl` is that of view.js. The client's feeds end when `left` is aborted. */
export function createClient(instance: string, viewUrl: URL, left: AbortSignal): PackClient {
  return {
    instance,
    get viewer() {
      return connection.welcome?.viewer ?? "";
    },
    get permission() {
      return connection.welcome?.permission ?? "read";
    },
    feed: (name, listener) => followFeed(instance, name, listener as (value: unknown) => void, left),
    set: (variable, value) => setVariable(`${instance}.${variable}`, value),
    perform: (entity, action, args) => perform(`${instance}.${entity}`, action, args),
    request: request as PackClient["request"],
    now: () => connection.now(),
    library: async (name) => {
      if (name !== "three") throw new Error(`There is no library "${name}". The only one is "three".`);
      return import("./three");
    },
    url: (file) => new URL(file, viewUrl).href,
    storage: {
      get: (key) => recall(`pack:${instance}:${key}`),
      set: (key, value) => remember(`pack:${instance}:${key}`, value),
    },
  };
}

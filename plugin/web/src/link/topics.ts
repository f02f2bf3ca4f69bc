/** This page's copy of the live topics. It is subscribed to exactly those that something listens to. */

import { connection } from "./connection";
import type { TopicValues, Update } from "./protocol";
import { Signal } from "./signal";

/** What the changed keys held before; null after a snapshot, when anything may have changed. */
export type Replaced<Value> = Map<string, Value | undefined> | null;

export class Topic<Value> {
  values = new Map<string, Value>();
  /** Whether a snapshot has come. */
  isLoaded = false;
  readonly changed = new Signal<Replaced<Value>>();

  /** Subscribes, for as long as there is a listener. Gives the function that stops listening. */
  listen(listener: (replaced: Replaced<Value>) => void): () => void {
    const stop = this.changed.listen(listener);
    subscribeSoon();
    return () => {
      stop();
      subscribeSoon();
    };
  }
}

const topics = new Map<string, Topic<unknown>>();
let subscribed = "[]";
let isPlanned = false;

export function topic<Name extends keyof TopicValues>(name: Name): Topic<TopicValues[Name]> {
  if (!topics.has(name)) topics.set(name, new Topic());
  return topics.get(name) as Topic<TopicValues[Name]>;
}

function forget(each: Topic<unknown>): void {
  each.values = new Map();
  each.isLoaded = false;
}

/** Waits for the page to settle, so that a topic which one element hands to the next is not fetched again. */
function subscribeSoon(): void {
  if (isPlanned) return;
  isPlanned = true;
  setTimeout(() => {
    isPlanned = false;
    const wanted: string[] = [];
    for (const [name, each] of topics) {
      if (each.changed.hasListeners) wanted.push(name);
      else forget(each);
    }
    if (connection.status !== "online" || JSON.stringify(wanted) === subscribed) return;
    subscribed = JSON.stringify(wanted);
    connection.send({ type: "subscribe", topics: wanted });
  });
}

/** Applies all of an update before anyone hears of it, so that no listener sees half a step. */
function apply(update: Update): void {
  const news = new Map<Topic<unknown>, Replaced<unknown>>();
  for (const [name, values] of Object.entries(update.snapshot ?? {})) {
    const target = topics.get(name);
    if (!target || !subscribed.includes(JSON.stringify(name))) continue;
    target.values = new Map(Object.entries(values));
    target.isLoaded = true;
    news.set(target, null);
  }
  for (const [name, values] of Object.entries(update.changes ?? {})) {
    const target = topics.get(name);
    if (!target?.isLoaded) continue;
    const replaced = new Map<string, unknown>();
    for (const [key, value] of Object.entries(values)) {
      replaced.set(key, target.values.get(key));
      if (value === null && !name.startsWith("feeds:")) target.values.delete(key);
      else target.values.set(key, value);
    }
    if (!news.has(target)) news.set(target, replaced);
  }
  for (const [target, replaced] of news) target.changed.emit(replaced);
}

connection.updated.listen(apply);
connection.statusChanged.listen(() => {
  subscribed = "[]";
  if (connection.status === "locked") topics.forEach(forget);
  subscribeSoon();
});

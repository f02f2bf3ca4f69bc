/** What this browser remembers. Where storage is denied, as in some frames, it lasts until the page is closed. */

import { Signal } from "./signal";

const unsaved = new Map<string, string | null>();

// Several houses may share one origin, each under its own path.
const prefix = `lamplighter:${new URL(".", location.href).pathname}:`;

/** Another tab may have written something. */
export const storageChanged = new Signal();

export function recall(key: string): string | null {
  if (unsaved.has(key)) return unsaved.get(key) ?? null;
  try {
    return localStorage.getItem(prefix + key);
  } catch {
    return null;
  }
}

/** Null forgets the key. Says whether the browser took it, and so whether other tabs will see it. */
export function remember(key: string, value: string | null): boolean {
  try {
    if (value === null) localStorage.removeItem(prefix + key);
    else localStorage.setItem(prefix + key, value);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
  return !unsaved.has(key);
}

/** A line to this house's other tabs that needs no storage, or null if the browser denies that too. */
export function tabChannel(name: string): BroadcastChannel | null {
  try {
    return new BroadcastChannel(prefix + name);
  } catch {
    return null;
  }
}

addEventListener("storage", ({ key }) => {
  if (!key?.startsWith(prefix)) return;
  unsaved.delete(key.slice(prefix.length));
  storageChanged.emit();
});
// A page that was frozen, or kept for the Back button, may have missed those events.
addEventListener("pageshow", () => storageChanged.emit());
for (const type of ["resume", "visibilitychange"]) document.addEventListener(type, () => storageChanged.emit());

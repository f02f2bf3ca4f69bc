/** What this browser remembers. Where storage is denied, as in some frames, it lasts until the page is closed. */

const unsaved = new Map<string, string | null>();

// Several houses may share one origin, each under its own path.
const prefix = `lamplighter:${new URL(".", location.href).pathname}:`;

export function recall(key: string): string | null {
  if (unsaved.has(key)) return unsaved.get(key) ?? null;
  try {
    return localStorage.getItem(prefix + key);
  } catch {
    return null;
  }
}

/** Null forgets the key. */
export function remember(key: string, value: string | null): void {
  try {
    if (value === null) localStorage.removeItem(prefix + key);
    else localStorage.setItem(prefix + key, value);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

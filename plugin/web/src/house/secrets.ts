import { api } from "../link/rest";
import { tagged } from "../yaml/printing";
import type { Value } from "../yaml/value";

/** Adds a value to secrets.yaml, and gives the `!secret` that stands for it. */
export async function storeSecret(name: string, value: string): Promise<Value> {
  return tagged("!secret", (await api<{ name: string }>("POST", "secrets", { name, value })).name);
}

export function newToken(): string {
  return [...crypto.getRandomValues(new Uint8Array(24))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Light or dark: as the address says, or the person chose, or the system is set. */

import { Signal } from "../link/signal";
import { recall, remember } from "../link/storage";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let chosen = new URLSearchParams(location.search).get("theme") ?? recall("theme");

export const themeChanged = new Signal();

export function isDark(): boolean {
  return chosen === "dark" || (chosen !== "light" && systemIsDark.matches);
}

export function applyTheme(): void {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  themeChanged.emit();
}

/** Switching back to what the system has follows the system again. */
export function switchTheme(): void {
  const wantsDark = !isDark();
  const name = wantsDark ? "dark" : "light";
  chosen = wantsDark === systemIsDark.matches ? null : name;
  remember("theme", chosen);
  applyTheme();
}

systemIsDark.addEventListener("change", applyTheme);

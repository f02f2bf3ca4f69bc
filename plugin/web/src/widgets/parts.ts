/** Small pieces that several pages use. */

import { html, type TemplateResult } from "lit";
import { icon } from "./icons";

/** It shows `isOn` and nothing else: a click only asks for the change. */
export function toggle(label: string, isOn: boolean, ask: (on: boolean) => unknown, disabled: boolean): TemplateResult {
  return html`<button
    class="toggle" role="switch" aria-label=${label} aria-checked=${isOn} ?disabled=${disabled}
    @click=${() => ask(!isOn)}
  ></button>`;
}

/** One of a row of buttons, of which one is chosen. */
export function choice(title: string, isChosen: boolean, choose: () => void): TemplateResult {
  return html`<button type="button" class="small" aria-pressed=${isChosen} @click=${choose}>${title}</button>`;
}

export function searchBox(label: string, search: (query: string) => void, initial = ""): TemplateResult {
  return html`<label class="search">
    ${icon("search")}
    <input
      type="search" aria-label=${label} placeholder=${label} autocomplete="off" spellcheck="false" value=${initial}
      @input=${(event: Event) => search((event.target as HTMLInputElement).value)}
    />
  </label>`;
}

export function emptyState(title: string, advice: unknown): TemplateResult {
  return html`<div class="empty"><h2>${title}</h2><p>${advice}</p></div>`;
}

/** What stands between backticks is code. Nothing else is markup. */
export function withCode(text: string): unknown[] {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 1 ? html`<code>${piece}</code>` : piece));
}

export const loading = html`<p class="loading" role="status">Loading…</p>`;

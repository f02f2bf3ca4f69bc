import { html, type TemplateResult } from "lit";

/** Shows a token for copying. Over plain HTTP a page has no clipboard, so a tap selects it instead. */
export function tokenView(label: string, token: string): TemplateResult {
  return html`<input class="token" readonly aria-label=${label} .value=${token} @focus=${(event: Event) => (event.target as HTMLInputElement).select()} />`;
}

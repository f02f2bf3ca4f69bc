import { structuredPatch } from "diff";
import { html, type TemplateResult } from "lit";

const LONGEST_SEARCH_MS = 2000;

function line(text: string): TemplateResult {
  if (text.startsWith("+")) return html`<ins>${text}</ins>`;
  return text.startsWith("-") ? html`<del>${text}</del>` : html`<span>${text}</span>`;
}

/** The lines that differ, with those round them: `-` for those only `before` has, and `+` for those only `after` has. */
export function comparison(label: string, before: string, after: string): TemplateResult {
  if (before === after) return html`<p class="muted">There is no difference.</p>`;
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, timeout: LONGEST_SEARCH_MS });
  if (!patch) return html`<p class="muted">They differ too much to be compared.</p>`;
  const hunks = patch.hunks.map(
    ({ newStart, lines }) =>
      html`<small>Line ${newStart}</small>${lines.filter((each) => !each.startsWith("\\")).map(line)}`,
  );
  return html`<div class="comparison" role="group" aria-label=${label} tabindex="0">${hunks}</div>`;
}

/** Draws a story's moments from top to bottom, with the time that passes between them. */

import { html, nothing, type TemplateResult } from "lit";
import { formatDuration } from "../widgets/format";
import { type IconName, icon } from "../widgets/icons";
import { withCode } from "../widgets/parts";
import type { Moment } from "./report";

const KINDS: Record<Moment["kind"], [label: string, icon: IconName]> = {
  start: ["Start", "power"],
  input: ["Input", "motion"],
  fault: ["Fault", "alert"],
  command: ["Command", "bolt"],
  outcome: ["Outcome", "close"],
};

function gapItem(milliseconds: number): TemplateResult {
  const length = milliseconds < 1000 ? `${milliseconds}ms` : formatDuration(milliseconds).replace(/ 0\w$/, "");
  return html`<li class="gap">${length} later</li>`;
}

function momentItems({ at, time, kind, text }: Moment, before: Moment | undefined): TemplateResult {
  const [label, mark] = KINDS[kind];
  return html`
    ${before && at > before.at ? gapItem(at - before.at) : nothing}
    <li class="moment ${kind}">
      ${at === before?.at ? nothing : html`<time>${time}</time>`}
      <span class="mark">${icon(mark)}</span>
      <p><small>${label}</small> <span>${withCode(text)}</span></p>
    </li>
  `;
}

export function timeline(moments: Moment[]): TemplateResult {
  return html`<ol class="moments" aria-label="Timeline">
    ${moments.map((moment, index) => momentItems(moment, moments[index - 1]))}
  </ol>`;
}

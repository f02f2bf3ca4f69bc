/** Draws a condition with its live values, verdicts and countdowns. */

import "../widgets/relative-time";
import { html, nothing, type TemplateResult } from "lit";
import type { TestNode } from "../link/protocol";
import { formatTime, formatValue } from "../widgets/format";
import { icon } from "../widgets/icons";

/** What a kind of test is called, where its own word is not enough. */
const CAPTIONS = new Map(
  Object.entries({ all: "all of", any: "any of", one: "exactly one of", expression: "", event: "" }),
);

function verdictMark(node: TestNode): TemplateResult {
  if (node.kind === "event" && node.verdict !== true) {
    return html`<span class="verdict" role="img" aria-label="event" title="event">${icon("bolt")}</span>`;
  }
  const word = String(node.verdict ?? "unknown");
  const mark = node.verdict === null ? "question" : node.verdict ? "check" : "close";
  return html`<span class="verdict is-${word}" role="img" aria-label=${word} title=${word}>${icon(mark)}</span>`;
}

export function countdown(deadline: number | null, verb: string): unknown {
  if (!deadline) return nothing;
  return html`<span class="chip countdown">
    ${icon("clock")}<span>${verb} <ll-time ahead .at=${deadline}></ll-time> · ${formatTime(deadline)}</span>
  </span>`;
}

export function testTree(node: TestNode): TemplateResult {
  // A line of a `keep` comes as an `all` with its own text.
  const caption = node.kind === "all" && node.text ? "" : (CAPTIONS.get(node.kind) ?? node.kind);
  // The text of an option may begin with its own word, as in `linger: 2m`.
  const text = caption ? node.text.replace(new RegExp(`^${node.kind}\\b:? ?`), "") : node.text;
  const values = Object.entries(node.values ?? {}).map(
    ([name, value]) =>
      html`<span class="chip reading">${name === text ? "is" : name} <b>${formatValue(value, 80)}</b></span>`,
  );
  const isSchedule = node.kind === "event" || node.kind === "between";
  return html`<li>
    <div class="test">
      ${verdictMark(node)}
      <div>
        ${caption ? html`<em>${caption}</em>` : nothing}
        ${text ? html`<code title=${node.source}>${text}</code>` : nothing}
        ${values}
        ${countdown(node.deadline, isSchedule ? "next" : "ends")}
        ${node.error ? html`<p class="bad">${node.error}</p>` : nothing}
      </div>
    </div>
    ${node.parts?.length > 0 ? html`<ul>${node.parts.map(testTree)}</ul>` : nothing}
  </li>`;
}

/** Draws a condition with its live values, verdicts and countdowns. */

import "../widgets/relative-time";
import { html, nothing, type TemplateResult } from "lit";
import type { TestNode } from "../link/protocol";
import { formatTime, formatValue } from "../widgets/format";
import { icon } from "../widgets/icons";
import { withPlaces } from "../widgets/source-link";
import { hiddenVerdict } from "../widgets/veil";

/** What a kind of test is called, where its own word is not enough. */
const CAPTIONS = new Map(
  Object.entries({ all: "all of", any: "any of", one: "exactly one of", expression: "", event: "", between: "" }),
);

/** A window is also checked at midnight, so its deadline need not be its edge. */
const DEADLINE_VERBS = new Map(
  Object.entries({ event: "next", between: "checked again", expression: "checked again" }),
);

/** The kinds whose text is as it was written. That of others may have a value in it, such as a duration. */
const WRITTEN_KINDS = ["expression", "event", "between", "rule"];

function withoutFindings(node: TestNode): TestNode {
  const text = WRITTEN_KINDS.includes(node.kind) ? node.text : "";
  return { ...node, text, verdict: null, values: {}, deadline: null, error: undefined };
}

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

export function testTree(found: TestNode, showsPrivate: boolean): TemplateResult {
  const isHidden = found.private && !showsPrivate;
  const node = isHidden ? withoutFindings(found) : found;
  // A line of a `keep` comes as an `all` with its own text.
  const caption = node.kind === "all" && node.text ? "" : (CAPTIONS.get(node.kind) ?? node.kind);
  const text = node.kind === "expression" ? node.text : node.text.replace(/^\{(.*)\}$/, "$1");
  const values = Object.entries(node.values ?? {}).map(
    ([name, value]) =>
      html`<span class="chip reading">${name === text ? "is" : name} <b>${formatValue(value, 80)}</b></span>`,
  );
  return html`<li>
    <div class="test">
      ${isHidden ? hiddenVerdict : verdictMark(node)}
      <div>
        ${caption ? html`<em>${caption}</em>` : nothing}
        ${text ? html`<code title=${node.source}>${text}</code>` : nothing}
        ${values}
        ${countdown(node.deadline, DEADLINE_VERBS.get(node.kind) ?? "ends")}
        ${node.error ? html`<p class="bad">${withPlaces(node.error)}</p>` : nothing}
      </div>
    </div>
    ${node.parts?.length > 0 ? html`<ul>${node.parts.map((part) => testTree(part, showsPrivate))}</ul>` : nothing}
  </li>`;
}

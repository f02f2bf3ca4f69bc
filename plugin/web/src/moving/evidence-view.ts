import { html, nothing, type TemplateResult } from "lit";
import { formatTime, plural } from "../widgets/format";
import { icon } from "../widgets/icons";
import type { Evidence, Line } from "./records";

const MARKS = { agrees: "check", differs: "close", "no evidence": "question" } as const;
const TONES = { agrees: "good", differs: "bad", "no evidence": "" };

export function verdictChip(title: string, { verdict }: Evidence): TemplateResult {
  return html`<span class="chip ${TONES[verdict]}">${icon(MARKS[verdict])}${title}: ${verdict}</span>`;
}

/** `3 agree, 1 differs, 2 have no evidence yet.` */
export function countVerdicts(all: Evidence[]): string {
  const count = (verdict: Evidence["verdict"]) => all.filter((each) => each.verdict === verdict).length;
  const rest = plural(count("no evidence"), "has", "have");
  return `${plural(count("agrees"), "agrees", "agree")}, ${plural(count("differs"), "differs", "differ")}, ${rest} no evidence yet.`;
}

export function lineList(label: string, lines: Line[]): unknown {
  if (lines.length === 0) return nothing;
  const item = ({ at, text }: Line) => html`<li><time>${formatTime(at)}</time> ${text}</li>`;
  return html`<ul class="lines" aria-label=${label}>${lines.map(item).reverse()}</ul>`;
}

export function evidenceSection(title: string, evidence: Evidence): TemplateResult {
  const { verdict, reason, since, same_runs, same_calls, differing, differences } = evidence;
  const counts = `${plural(same_runs, "run")} and ${plural(same_calls, "call")} the same, ${plural(differing, "difference")}`;
  const summary = verdict === "no evidence" ? reason : `${counts}${since ? `, since ${formatTime(since)}` : ""}.`;
  return html`<section aria-label=${title}>
    <h4>${title}</h4>
    <p>${summary}</p>
    ${lineList("Differences", differences)}
  </section>`;
}

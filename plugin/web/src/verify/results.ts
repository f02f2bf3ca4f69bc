/** Draws a report, with what needs attention first. */

import "./story-view";
import { html, nothing, type TemplateResult } from "lit";
import type { Problem } from "../house/checker";
import { plural } from "../widgets/format";
import { type IconName, icon } from "../widgets/icons";
import { withCode } from "../widgets/parts";
import { sourceLink } from "../widgets/source-link";
import type { Entry, Finding, Invariant, Report, Results } from "./report";

const MOST_ERRORS_SHOWN = 100;

type Group = Invariant["verdict"] | "found" | "unloaded";

const GROUPS: Record<Group, { title: string; mark: IconName; meaning: string }> = {
  unloaded: { title: "Errors", mark: "alert", meaning: "Mend these, and verify again." },
  broken: {
    title: "Broken",
    mark: "close",
    meaning: "What these invariants forbid can happen. Each timeline shows one way.",
  },
  found: {
    title: "Findings",
    mark: "alert",
    meaning: "The house can behave in these ways, which are seldom meant. Judge each for yourself.",
  },
  undecided: {
    title: "Undecided",
    mark: "question",
    meaning: "No way to break these was found, but not everything could be tried. They may still be broken.",
  },
  proved_for_restarts: {
    title: "Proved but for long outages",
    mark: "check",
    meaning:
      "These cannot be broken in the cases listed under them. Outages in which timers run out were only tried at random.",
  },
  proved: {
    title: "Proved",
    mark: "check",
    meaning: "These cannot be broken in any of the cases listed under them. The proof says nothing of other cases.",
  },
};

/** The worst first. */
const VERDICTS = ["broken", "undecided", "proved_for_restarts", "proved"] as const;

const FINDINGS: Record<Finding["kind"], string> = {
  stays_on: "Stays on",
  fight: "Rules fight",
  never_fires: "Never fires",
  guarded: "Guarded command",
};

const noInvariants = html`<section aria-label="No invariants">
  <h2 class="section-head">No invariants</h2>
  <p class="muted">
    To have something proved, say in a file of the house what must never happen, as in
    <code>invariants: {no_waste: heater and window}</code>.
  </p>
</section>`;

const noFindings = html`<section aria-label="No findings">
  <h2 class="section-head">No findings</h2>
  <p class="muted">
    It looked for devices that can stay on for ever, rules that fight over a device, rules that can never fire, and
    guarded commands, such as an unlock, that a dropout or a restart can set off. Finding none is no proof that there
    are none.
  </p>
</section>`;

function section(group: Group, cards: TemplateResult[]): unknown {
  if (cards.length === 0) return nothing;
  const { title, mark, meaning } = GROUPS[group];
  return html`<section class=${group} aria-label=${title}>
    <h2 class="section-head"><span class="mark">${icon(mark)}</span>${title}</h2>
    <p class="muted">${meaning}</p>
    ${cards}
  </section>`;
}

function card({ name, file, line, story }: Entry, body: TemplateResult, tag = ""): TemplateResult {
  return html`<article class="card" aria-label=${name}>
    <header>
      <h3>${name}</h3>
      ${tag ? html`<span class="chip">${tag}</span>` : nothing}
      ${sourceLink(`${file}:${line}`)}
    </header>
    ${body}
    ${story ? html`<ll-story .name=${name} .story=${story}></ll-story>` : nothing}
  </article>`;
}

function invariantCard(invariant: Invariant): TemplateResult {
  const lines = invariant.lines.map((line) => html`<li>${withCode(line)}</li>`);
  return card(
    invariant,
    html`<p><span class="muted">Never:</span> ${invariant.text}</p>
      ${lines.length > 0 ? html`<ul class="covered" aria-label="What was covered">${lines}</ul>` : nothing}`,
  );
}

function findingCard(finding: Finding): TemplateResult {
  return card(finding, html`<p>${withCode(finding.text)}</p>`, FINDINGS[finding.kind]);
}

function errorCard({ message, hint, file, line }: Problem): TemplateResult {
  return html`<article class="card">
    <header><p>${message}</p>${sourceLink(`${file}:${line}`)}</header>
    ${hint ? html`<p class="muted">${hint}</p>` : nothing}
  </article>`;
}

function warningsNote(diagnostics: Problem[]): unknown {
  const count = diagnostics.filter((problem) => problem.severity === "warning").length;
  if (count === 0) return nothing;
  return html`<p class="muted">The house also has <a href="#/editor">${plural(count, "warning")} in the editor</a>.</p>`;
}

function withVerdict({ invariants }: Results, verdict: Invariant["verdict"]): Invariant[] {
  return invariants.filter((invariant) => invariant.verdict === verdict);
}

/** `Invariants: 1 broken, 2 proved. No findings.` */
export function summaryOf({ verify }: Report): string {
  if (!verify) return "The house has errors, so nothing was verified.";
  const counts = VERDICTS.flatMap((verdict) => {
    const count = withVerdict(verify, verdict).length;
    return count > 0 ? `${count} ${GROUPS[verdict].title.toLowerCase()}` : [];
  });
  const invariants = counts.length > 0 ? `Invariants: ${counts.join(", ")}` : "No invariants";
  const findings = verify.findings.length > 0 ? plural(verify.findings.length, "finding") : "No findings";
  return `${invariants}. ${findings.replace(" ", "\u00a0")}.`;
}

export function results({ verify, diagnostics }: Report): unknown {
  const errors = diagnostics.filter((problem) => problem.severity === "error").slice(0, MOST_ERRORS_SHOWN);
  const errorSection = section("unloaded", errors.map(errorCard));
  if (!verify) return errorSection;
  const [broken, ...unbroken] = VERDICTS.map((each) => section(each, withVerdict(verify, each).map(invariantCard)));
  return [
    warningsNote(diagnostics),
    errorSection,
    broken,
    section("found", verify.findings.map(findingCard)),
    ...unbroken,
    verify.invariants.length === 0 ? noInvariants : nothing,
    verify.findings.length === 0 ? noFindings : nothing,
    verify.skipped > 0
      ? html`<p class="muted">The time ran out before ${verify.skipped} of the devices and rules were looked at.</p>`
      : nothing,
  ];
}

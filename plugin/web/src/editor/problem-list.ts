import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { Problem } from "../house/checker";
import { PageElement } from "../widgets/element";
import { plural } from "../widgets/format";
import { icon } from "../widgets/icons";
import { withPlaces } from "../widgets/source-link";
import { placeLink } from "./place-link";
import { checker, workspace } from "./workspace";

const MOST_SHOWN = 100;

function problemItem(problem: Problem): TemplateResult {
  return html`<li class=${problem.severity}>
    <span role="img" aria-label=${problem.severity}>${icon("alert")}</span>
    <div>
      <p>${withPlaces(problem.message)}</p>
      ${problem.hint ? html`<p class="muted">${withPlaces(problem.hint)}</p>` : nothing}
      ${placeLink(problem)}
    </div>
  </li>`;
}

function summary(): string {
  if (checker.failure) return `Not checked: ${checker.failure}`;
  if (!checker.isCurrent) return "Checking…";
  const errors = checker.errors.length;
  const warnings = checker.problems.length - errors;
  const counts = [errors > 0 && plural(errors, "error"), warnings > 0 && plural(warnings, "warning")];
  return (
    counts.filter(Boolean).join(", ") ||
    (Object.keys(workspace.edits).length > 0 ? "None found with your edits" : "None found")
  );
}

/** What the loader says of the whole house, with the unsaved edits. */
@customElement("ll-problems")
export class ProblemList extends PageElement {
  constructor() {
    super();
    this.follow(checker.changed);
  }

  protected override render(): TemplateResult {
    const tone = checker.errors.length > 0 ? "bad" : checker.problems.length > 0 ? "wary" : "good";
    return html`<section class="panel card" aria-label="Problems">
      <header>
        <h2>Problems</h2>
        <span role="status" aria-busy=${!checker.isCurrent} class=${checker.isCurrent ? tone : "muted"}>${summary()}</span>
      </header>
      <ul>${checker.problems.slice(0, MOST_SHOWN).map(problemItem)}</ul>
    </section>`;
  }
}

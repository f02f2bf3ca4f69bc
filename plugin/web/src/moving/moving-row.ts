import "./side-by-side";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { api, NoAnswer, reasonOf } from "../link/rest";
import type { Finding } from "../verify/report";
import { PageElement } from "../widgets/element";
import { plural, titleOf } from "../widgets/format";
import { withCode } from "../widgets/parts";
import { evidenceSection, lineList, verdictChip } from "./evidence-view";
import type { Evidence, ImportedItem, MovingRule } from "./records";

export interface Row {
  rule: MovingRule;
  source: string;
  item?: ImportedItem;
  backtest?: Evidence;
  findings: Finding[];
}

/** A second tap so soon after the button has changed was meant for the one before. */
const DOUBLE_TAP = 1000;

/** Who does the job at this moment. */
function situationOf({ stage, original, enabled }: MovingRule): string {
  if (!original) return "The rule runs, and sends nothing.";
  if (stage === "taking over") return "Waiting for Home Assistant to turn the automation off.";
  if (stage === "handing back") return "Waiting for Home Assistant to turn the automation on.";
  if (stage === "interrupted") return "Somebody has turned the automation on again, so the rule is back in shadow.";
  if (stage === "taken over")
    return enabled ? "The rule does the job." : "The rule is disabled, so nothing does the job.";
  if (original.state === "unavailable") return "The automation is unavailable.";
  return original.state === "on" ? "The automation does the job." : "The automation is off, so nothing does the job.";
}

function remarks(title: string, sentences: string[]): unknown {
  if (sentences.length === 0) return nothing;
  const items = sentences.map((each) => html`<li>${withCode(each.charAt(0).toUpperCase() + each.slice(1))}</li>`);
  return html`<section aria-label=${title}><h4>${title}</h4><ul class="remarks">${items}</ul></section>`;
}

/** One automation and its rule. It says `changed` when it has given an order. */
@customElement("ll-moving-row")
export class MovingRow extends PageElement {
  @property({ attribute: false }) row!: Row;
  @state() private isOpen = false;
  @state() private failure = "";
  #pressedAt = Number.NEGATIVE_INFINITY;

  protected override render(): TemplateResult {
    const { rule, item, backtest, findings } = this.row;
    const title = item?.name ?? rule.name;
    const onToggle = (event: Event) => (this.isOpen = (event.target as HTMLDetailsElement).open);
    return html`<article class="card" aria-label=${title}>
      <header>
        <div>
          <h3>${title}</h3>
          <p class=${rule.stage === "interrupted" ? "bad" : "muted"}>${situationOf(rule)}</p>
        </div>
        ${this.#buttons()}
      </header>
      <div role="alert">${this.failure ? html`<p class="bad">${this.failure}</p>` : nothing}</div>
      <p class="chips">
        <span class="chip stage ${rule.stage === "taken over" ? "live" : ""}">${titleOf(rule.stage)}</span>
        ${backtest ? verdictChip("Back-test", backtest) : nothing}
        ${rule.original ? verdictChip("Live", rule.evidence) : nothing}
        ${item?.result === "assisted" ? html`<span class="chip">Assisted</span>` : nothing}
        ${item?.differences.length ? html`<span class="chip">May differ</span>` : nothing}
        ${findings.length > 0 ? html`<span class="chip bad">${plural(findings.length, "finding")}</span>` : nothing}
      </p>
      <details @toggle=${onToggle}>
        <summary>Evidence and text</summary>
        ${this.isOpen ? this.#details() : nothing}
      </details>
    </article>`;
  }

  #buttons(): unknown {
    const { stage, original } = this.row.rule;
    if (!original) return nothing;
    const button = (label: string, verb: string) =>
      html`<button @click=${() => this.#order(label, verb)}>${label}</button>`;
    return html`<div class="actions">
      ${stage === "taking over" || stage === "taken over" ? nothing : button("Take over", "take_over")}
      ${stage === "shadow" || stage === "handing back" ? nothing : button("Hand back", "hand_back")}
    </div>`;
  }

  #details(): TemplateResult {
    const { rule, item, backtest, findings, source } = this.row;
    const withheld = rule.evidence.withheld ?? [];
    return html`${backtest ? evidenceSection("Back-test", backtest) : nothing}
      ${rule.original ? evidenceSection("Live, in shadow", rule.evidence) : nothing}
      ${withheld.length > 0 ? html`<section><h4>It would have sent</h4>${lineList("Withheld", withheld)}</section>` : nothing}
      ${remarks(
        "Verify has found",
        findings.map(({ text }) => text),
      )}
      ${remarks("It may differ", item?.differences ?? [])}
      ${remarks("Home Assistant helps, because", item?.assistance ?? [])}
      ${remarks("You could improve on it", item?.gains ?? [])}
      <ll-side-by-side .original=${item?.original ?? ""} .source=${source}></ll-side-by-side>`;
  }

  async #order(label: string, verb: string): Promise<void> {
    if (performance.now() - this.#pressedAt < DOUBLE_TAP) return;
    this.#pressedAt = performance.now();
    this.failure = "";
    try {
      await api("POST", `rule/${encodeURIComponent(this.row.rule.name)}/${verb}`, {});
    } catch (error) {
      this.failure = `${error instanceof NoAnswer ? "It may not have been possible to" : "Could not"} ${label.toLowerCase()}: ${reasonOf(error)}`;
    }
    this.dispatchEvent(new Event("changed"));
  }
}

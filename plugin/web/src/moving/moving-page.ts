import "./moving-row";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { api, ask, sendWrite } from "../link/rest";
import { topic } from "../link/topics";
import type { Finding, Report } from "../verify/report";
import { PageElement } from "../widgets/element";
import { compareNames, matcher, plural } from "../widgets/format";
import { choice, emptyState, loading, searchBox, withCode } from "../widgets/parts";
import { Task } from "../widgets/task";
import { countVerdicts } from "./evidence-view";
import type { Row } from "./moving-row";
import type { Backtest, ImportReport, Status } from "./records";

/** The evidence is no live topic, since it changes only as runs are decided on. */
const POLLING_PAUSE = 3000;

const status = new Task(() => api<Status>("GET", "moving"));
const report = new Task(() => ask<ImportReport>("moving/report"));
const backtest = new Task(() => ask<Backtest>("moving/backtest", {}));
const verifying = new Task(() => ask<Report>("verify", {}));
const importing = new Task(async () => {
  await sendWrite("api/v1/moving/import", { method: "POST" }, true);
  await api("POST", "reload", {});
  backtest.answer = verifying.answer = null;
  await Promise.all([report.run(), status.run()]);
});

const verdictsOf = ({ rule, backtest }: Row) => [rule.evidence.verdict, backtest?.verdict];
const FILTERS: Record<string, (row: Row) => boolean> = {
  All: () => true,
  Agrees: (row) => row.rule.stage === "shadow" && verdictsOf(row).includes("agrees") && !FILTERS.Differs(row),
  Differs: (row) => verdictsOf(row).includes("differs"),
  "Taken over": ({ rule }) => rule.stage !== "shadow",
};

function step(
  number: number,
  title: string,
  about: string,
  result: string,
  control: unknown = nothing,
): TemplateResult {
  return html`<li class="card" aria-label=${title}>
    <h2><span class="number">${number}</span>${title}</h2>
    <p class="muted">${about}</p>
    <p role="status">${result}</p>
    ${control}
  </li>`;
}

function importSummary(): string {
  const items = report.answer?.items.filter(({ kind }) => kind === "automation") ?? [];
  const count = (result: string) => `${items.filter((each) => each.result === result).length} ${result}`;
  if (report.failure) return `The report could not be read: ${report.failure}`;
  if (items.length === 0) return importing.answer === null ? "" : "Home Assistant has no automations.";
  return `${plural(items.length, "automation")}: ${["native", "assisted", "left"].map(count).join(", ")}.`;
}

/** A finding belongs to the last rule that begins at or before its line. */
function ownerOf({ file, line }: Finding): string | undefined {
  const starts = [...topic("rules").values.values()].flatMap(({ name, source }) => {
    const [, path, first] = /^(.*?):(\d+)/.exec(source) ?? [];
    return path === file && Number(first) <= line ? { name, first: Number(first) } : [];
  });
  return starts.sort((one, other) => other.first - one.first)[0]?.name;
}

function rowsOf({ rules }: Status): Row[] {
  const items = new Map(report.answer?.items.map((item) => [item.entity_id, item]));
  const tested = new Map(backtest.answer?.items.map((item) => [item.rule, item]));
  const findings = (verifying.answer?.verify?.findings ?? []).map((finding) => ({ finding, owner: ownerOf(finding) }));
  const rows = rules.map((rule) => ({
    rule,
    source: topic("rules").values.get(rule.name)?.source ?? "",
    item: items.get(rule.original?.id ?? ""),
    backtest: tested.get(rule.name),
    findings: findings.filter(({ owner }) => owner === rule.name).map(({ finding }) => finding),
  }));
  return rows.sort((one, other) => compareNames(one.item?.name ?? one.rule.name, other.item?.name ?? other.rule.name));
}

function listSection(title: string, items: unknown[]): unknown {
  if (items.length === 0) return nothing;
  return html`<section aria-label=${title}>
    <h2 class="section-head">${title}</h2>
    <ul class="remarks">${items.map((each) => html`<li>${each}</li>`)}</ul>
  </section>`;
}

function findingsSection(): TemplateResult {
  const found = verifying.answer?.verify;
  const skipped = found?.skipped
    ? ` The time ran out before ${found.skipped} of the devices and rules were looked at.`
    : "";
  const summary = found ? `${plural(found.findings.length, "finding")}.${skipped}` : "The house has errors.";
  return html`<section aria-label="Trouble">
    <h2 class="section-head">Trouble</h2>
    <p class="muted">Verify looks for devices that can stay on for ever, rules that fight, and the like. What it finds in an
      imported rule can most likely happen to the automation too.</p>
    <p role="status">${verifying.answer ? summary : ""}</p>
    <ul class="remarks">${found?.findings.map(({ name, text }) => html`<li><strong>${name}</strong>: ${withCode(text)}</li>`)}</ul>
    ${verifying.control("Look for trouble", "Verifying")}
  </section>`;
}

/** The page at `#/moving`. */
@customElement("ll-moving")
export class MovingPage extends PageElement {
  @state() private filter = "All";
  @state() private query = "";
  #polling: number | undefined;

  constructor() {
    super();
    for (const task of [status, report, backtest, verifying, importing]) this.follow(task.changed);
    this.follow(topic("rules"), (replaced) => {
      const rules = topic("rules").values;
      const hasMoved = [...(replaced ?? [])].some(([name, was]) => was?.shadow !== rules.get(name)?.shadow);
      if (hasMoved) status.run();
      return replaced === null || hasMoved;
    });
  }

  override connectedCallback(): void {
    super.connectedCallback();
    status.run();
    report.run();
    this.#polling = window.setInterval(() => document.hidden || status.run(), POLLING_PAUSE);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearInterval(this.#polling);
  }

  protected override render(): unknown {
    if (status.failure) return emptyState("The rules could not be read", status.failure);
    if (!status.answer) return loading;
    const rows = rowsOf(status.answer);
    const left = report.answer?.items.filter(({ result }) => result === "left") ?? [];
    return html`
      <div class="page-head"><h1>Move in</h1></div>
      ${status.answer.hub ? this.#steps(rows.filter(({ rule }) => rule.original)) : this.#noHub()}
      ${listSection("Notes", [...(report.answer?.notes ?? []), ...(backtest.answer?.notes ?? [])].map(withCode))}
      ${rows.length > 0 ? [findingsSection(), this.#list(rows)] : nothing}
      ${listSection(
        "Left in Home Assistant",
        left.map(({ name, reason }) => html`<strong>${name}</strong>: ${withCode(reason)}`),
      )}
    `;
  }

  #noHub(): TemplateResult {
    return emptyState(
      "This house has no Home Assistant",
      html`<a href="#/new/adapters/home_assistant">Connect it</a>, and come back to import its automations.`,
    );
  }

  #steps(pairs: Row[]): TemplateResult {
    const inShadow = pairs.filter(({ rule }) => rule.stage === "shadow").map(({ rule }) => rule.evidence);
    const taken = pairs.filter(({ rule }) => rule.stage === "taken over").length;
    const isEmpty = pairs.length === 0;
    return html`<ol class="steps">
      ${step(1, "Import", "Each automation becomes a rule. Nothing in Home Assistant changes.", importSummary(), importing.control(isEmpty ? "Import" : "Import again", "The import"))}
      ${step(2, "Back-test", "The rules live through the last week, and are compared with what the automations did.", backtest.answer ? countVerdicts(backtest.answer.items) : "", backtest.control("Back-test", "The back-test", isEmpty))}
      ${step(3, "Shadow", "The rules run beside the automations, and send nothing. Each run is compared.", inShadow.length > 0 ? countVerdicts(inShadow) : "")}
      ${step(4, "Take over", "One at a time, below. The automation is turned off, and you can hand back.", isEmpty ? "" : `${taken} of ${pairs.length} taken over.`)}
    </ol>`;
  }

  #list(rows: Row[]): TemplateResult {
    const matches = matcher(this.query);
    const shown = rows.filter(
      (row) => FILTERS[this.filter](row) && matches(`${row.item?.name ?? ""} ${row.rule.name}`),
    );
    return html`<section aria-label="Rules">
      <h2 class="section-head">Rules</h2>
      <div class="filters">
        ${Object.keys(FILTERS).map((name) => choice(name, name === this.filter, () => (this.filter = name)))}
        ${searchBox("Find an automation", (query) => (this.query = query))}
      </div>
      ${repeat(
        shown,
        ({ rule }) => rule.name,
        (row) => html`<ll-moving-row .row=${row} @changed=${() => status.run()}></ll-moving-row>`,
      )}
      ${shown.length === 0 ? html`<p class="muted">None of them.</p>` : nothing}
    </section>`;
  }
}

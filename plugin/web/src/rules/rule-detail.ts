import "./rule-actions";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { alertWords } from "../home/alert-list";
import { connection } from "../link/connection";
import type { Rule } from "../link/protocol";
import { api } from "../link/rest";
import { topic } from "../link/topics";
import { attempt } from "../shell/refusals";
import { linkTo } from "../shell/router";
import { PageElement } from "../widgets/element";
import { compareNames, formatTime, titleOf } from "../widgets/format";
import { icon } from "../widgets/icons";
import { emptyState, toggle } from "../widgets/parts";
import { sourceLink } from "../widgets/source-link";
import { privateMark, veil } from "../widgets/veil";
import { whyLink } from "../widgets/why-link";
import { earlierRuns, lastRunOf } from "./last-runs";
import { ruleInstance } from "./rule-instance";
import { faultsOf, packOf, titleOfRule } from "./rule-list";
import { isKeep, statusOf } from "./rule-status";

const INSTANCES_AT_A_TIME = 20;
const DONE = { run: "run", stop: "stopped", enable: "enabled", disable: "disabled" };

/** One rule, live. Its `name` is fixed for the element's life. */
@customElement("ll-rule")
export class RuleDetail extends PageElement {
  @property({ attribute: false }) name = "";
  @state() private shownInstances = INSTANCES_AT_A_TIME;

  protected override willUpdate(): void {
    if (this.hasUpdated) return;
    this.follow(topic("rules"), (replaced) => replaced?.has(this.name) ?? true);
    this.follow(topic(`rule:${this.name}`));
    this.follow(topic("alerts"));
    this.follow(earlierRuns.changed);
  }

  protected override render(): TemplateResult {
    const rule = topic("rules").values.get(this.name);
    if (!rule) return emptyState("There is no such rule", this.name);
    const veiled = (isShown: boolean, button: TemplateResult) =>
      html`<p class="veil-note">${button} ${privateMark} This rule's state, conditions and actions are private.</p>
        ${isShown ? this.#workings(rule) : html`<p class="facts">${this.#whereabouts(rule)}</p>`}`;
    return html`
      <header>
        <div>
          <h2>${titleOfRule(this.name)}</h2>
          ${isKeep(this.name) ? html`<p>The first line that holds decides its state.</p>` : nothing}
          ${rule.description ? html`<p>${rule.description}</p>` : nothing}
        </div>
        ${isKeep(this.name) ? nothing : this.#actions(rule)}
      </header>
      ${rule.private ? veil(`rule ${this.name}`, `the rule ${this.name}`, veiled) : this.#workings(rule)}
    `;
  }

  #whereabouts(rule: Rule): TemplateResult {
    return html`<code>${this.name}</code> ${sourceLink(rule.source)} ${whyLink(this.name)}`;
  }

  #workings(rule: Rule): TemplateResult {
    const instances = [...topic(`rule:${this.name}`).values].sort(([one], [other]) => compareNames(one, other));
    const hidden = instances.length - this.shownInstances;
    const unsent = rule.instances - instances.length;
    const ran = lastRunOf(rule);
    const showMore = () => (this.shownInstances += INSTANCES_AT_A_TIME);
    return html`
      <p class="facts">
        <span class="status"><span class="lamp ${statusOf(rule)}"></span>${titleOf(statusOf(rule))}</span>
        ${rule.shadow ? html`<span class="chip">In shadow: it sends nothing</span>` : nothing}
        ${ran ? html`<span>Ran <ll-time .at=${ran}></ll-time></span>` : nothing}
        ${rule.next_timer ? html`<span>Next timer: ${formatTime(rule.next_timer)}</span>` : nothing}
        ${this.#whereabouts(rule)}
      </p>
      ${faultsOf(rule).map((alert) => html`<p class="bad">${alertWords(alert)}</p>`)}
      ${instances.slice(0, this.shownInstances).map(([key, instance]) => ruleInstance(rule, key, instance))}
      ${hidden > 0 ? html`<button @click=${showMore}>Show more (${hidden} left)</button>` : nothing}
      ${hidden <= 0 && instances.length > 0 && unsent > 0 ? html`<p class="muted">${unsent} more are not shown.</p>` : nothing}
      ${rule.instances === 0 ? html`<p class="muted">Its <code>for_each</code> has no members.</p>` : nothing}
      ${isKeep(this.name) ? nothing : html`<ll-rule-actions .name=${this.name}></ll-rule-actions>`}
    `;
  }

  #actions(rule: Rule): TemplateResult {
    const ask = (verb: keyof typeof DONE) =>
      attempt(titleOfRule(this.name), DONE[verb], () =>
        api("POST", `rule/${encodeURIComponent(this.name)}/${verb}`, {}),
      );
    const pack = packOf(this.name);
    const edit = html`<a class="button" href=${pack ? linkTo("edit", "packs", pack) : linkTo("edit", "rules", this.name)}>
      ${icon("pencil")}${pack ? "Edit its pack" : "Edit"}
    </a>`;
    const mayControl = connection.may("control");
    return html`<div class="actions">
      ${connection.may("admin") ? edit : nothing}
      <button ?disabled=${!mayControl || !rule.enabled} @click=${() => ask("run")}>${icon("play")}Run</button>
      <button ?disabled=${!mayControl || (rule.waiting === 0 && !rule.private)} @click=${() => ask("stop")}>${icon("stop")}Stop</button>
      <label class="beside">
        ${toggle("Enabled", rule.enabled, (on) => ask(on ? "enable" : "disable"), !connection.may("admin"))} Enabled
      </label>
    </div>`;
  }
}

import "../widgets/relative-time";
import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { topic } from "../link/topics";
import { linkTo } from "../shell/router";
import { PageElement } from "../widgets/element";
import { titleOf } from "../widgets/format";
import { earlierRuns, lastRunOf } from "./last-runs";
import { faultsOf, titleOfRule } from "./rule-list";
import { statusOf } from "./rule-status";

/** One rule in the list. */
@customElement("ll-rule-row")
export class RuleRow extends PageElement {
  @property({ attribute: false }) name = "";
  @property({ type: Boolean }) current = false;

  constructor() {
    super();
    this.follow(topic("rules"), (replaced) => replaced?.has(this.name) ?? true);
    this.follow(topic("alerts"));
    this.follow(earlierRuns.changed);
  }

  protected override render(): unknown {
    const rule = topic("rules").values.get(this.name);
    if (!rule) return nothing;
    const status = rule.private && rule.enabled ? "private" : statusOf(rule);
    const [ran, next] = rule.private ? [] : [lastRunOf(rule), rule.next_timer];
    return html`<a class="rule-row" href=${linkTo("rules", this.name)} aria-current=${this.current || nothing}>
      <span class="lamp ${status}"></span>
      <span class="name">${titleOfRule(this.name)}</span>
      ${rule.description ? html`<small class="about">${rule.description}</small>` : nothing}
      <small>
        ${faultsOf(rule).length > 0 ? html`<span class="bad">Faulty</span> · ` : nothing}${titleOf(status)}${rule.shadow ? " · in shadow" : nothing}
        ${ran ? html` · ran <ll-time .at=${ran}></ll-time>` : nothing}
        ${next ? html` · next <ll-time ahead .at=${next}></ll-time>` : nothing}
      </small>
    </a>`;
  }
}

import "../widgets/relative-time";
import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { topic } from "../link/topics";
import { linkTo } from "../shell/router";
import { PageElement } from "../widgets/element";
import { titleOf } from "../widgets/format";
import { statusOf } from "./rule-status";

/** One rule in the list. */
@customElement("ll-rule-row")
export class RuleRow extends PageElement {
  @property({ attribute: false }) name = "";
  @property({ type: Boolean }) current = false;

  constructor() {
    super();
    this.follow(topic("rules"), (replaced) => replaced?.has(this.name) ?? true);
  }

  protected override render(): unknown {
    const rule = topic("rules").values.get(this.name);
    if (!rule) return nothing;
    const status = statusOf(rule);
    let time: unknown = nothing;
    if (rule.next_timer) time = html` · next <ll-time ahead .at=${rule.next_timer}></ll-time>`;
    else if (rule.last_fired) time = html` · fired <ll-time .at=${rule.last_fired}></ll-time>`;
    return html`<a class="rule-row" href=${linkTo("rules", this.name)} aria-current=${this.current || nothing}>
      <span class="lamp ${status}"></span>
      <span class="name">${this.name}</span>
      <small>${titleOf(status)}${rule.shadow ? " · in shadow" : nothing}${time}</small>
    </a>`;
  }
}

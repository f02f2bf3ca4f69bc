import "../widgets/relative-time";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { connection } from "../link/connection";
import type { Alert } from "../link/protocol";
import { api } from "../link/rest";
import { topic } from "../link/topics";
import { attempt } from "../shell/refusals";
import { PageElement } from "../widgets/element";
import { icon } from "../widgets/icons";

const SHOWN_AT_FIRST = 3;

function dismiss(route: string): Promise<boolean> {
  return attempt("That was not dismissed.", () => api("DELETE", route));
}

function alertItem(alert: Alert): TemplateResult {
  const button = html`<button
    class="bare" aria-label="Dismiss this alert" @click=${() => dismiss(`alert/${encodeURIComponent(alert.id)}`)}
  >${icon("close")}</button>`;
  return html`<li class=${alert.severity}>
    <span role="img" aria-label=${alert.severity}>${icon(alert.severity === "info" ? "speaker" : "alert")}</span>
    <p class=${alert.message.includes("\n") ? "lines" : ""}>${alert.message}</p>
    <small><ll-time .at=${alert.at}></ll-time>${alert.count > 1 ? ` · ${alert.count} times` : ""}</small>
    ${connection.may("control") ? button : nothing}
  </li>`;
}

/** The house's alerts, newest first. */
@customElement("ll-alerts")
export class AlertList extends PageElement {
  @state() private showsAll = false;

  constructor() {
    super();
    this.follow(topic("alerts"));
  }

  protected override render(): unknown {
    const alerts = [...topic("alerts").values.values()].sort((one, other) => other.at - one.at);
    if (alerts.length === 0) return nothing;
    const more = html`<button class="small" @click=${() => (this.showsAll = !this.showsAll)}>
      ${this.showsAll ? "Show fewer" : `Show all ${alerts.length}`}
    </button>`;
    const all = html`<button class="small" @click=${() => dismiss("alerts")}>Dismiss all</button>`;
    return html`<section aria-label="Alerts">
      <div class="section-head">
        <h2>Alerts</h2>
        ${alerts.length > SHOWN_AT_FIRST ? more : nothing}
        ${alerts.length > 1 && connection.may("control") ? all : nothing}
      </div>
      <ul class="card">${alerts.slice(0, this.showsAll ? undefined : SHOWN_AT_FIRST).map(alertItem)}</ul>
    </section>`;
  }
}

import "../widgets/relative-time";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { connection } from "../link/connection";
import type { Alert } from "../link/protocol";
import { api } from "../link/rest";
import { topic } from "../link/topics";
import { attempt } from "../shell/refusals";
import { PageElement } from "../widgets/element";
import { icon } from "../widgets/icons";
import { withPlaces } from "../widgets/source-link";
import { privateMark, veil } from "../widgets/veil";

const SHOWN_AT_FIRST = 3;

/** Newest first. Messages are what rules have said with `notify`, and faults are all else. */
export function alertsOf(kind: "faults" | "messages"): Alert[] {
  const isMessage = ({ severity }: Alert): boolean => severity === "info" || severity === "debug";
  const all = [...topic("alerts").values.values()].filter((alert) => isMessage(alert) === (kind === "messages"));
  return all.sort((one, other) => other.at - one.at);
}

export function dismissAlert(alert: Alert): Promise<boolean> {
  return attempt("That", "dismissed", () => api("DELETE", `alert/${encodeURIComponent(alert.id)}`));
}

/** The reason for a failure may quote a private value. */
export function alertWords({ id, at, message, public_message }: Alert): unknown {
  if (public_message === undefined) return withPlaces(message);
  const outline = html`${privateMark} ${withPlaces(public_message || "There is an alert about a private rule.")}`;
  return veil(
    `alert ${id} ${at}`,
    "all of this alert",
    (isShown, button) => html`${button} ${isShown ? withPlaces(message) : outline}`,
  );
}

function alertItem(alert: Alert): TemplateResult {
  const button = html`<button class="bare" aria-label="Dismiss this alert" @click=${() => dismissAlert(alert)}>
    ${icon("close")}
  </button>`;
  return html`<li class=${alert.severity}>
    <span role="img" aria-label=${alert.severity}>${icon(alert.severity === "info" ? "speaker" : "alert")}</span>
    <p class=${alert.message.includes("\n") ? "lines" : ""}>${alertWords(alert)}</p>
    <small><ll-time .at=${alert.at}></ll-time>${alert.count > 1 ? ` · ${alert.count} times` : ""}</small>
    ${connection.may("control") ? button : nothing}
  </li>`;
}

/** The house's faults, or its messages. */
@customElement("ll-alerts")
export class AlertList extends PageElement {
  @property() kind: "faults" | "messages" = "faults";
  @state() private showsAll = false;

  constructor() {
    super();
    this.follow(topic("alerts"));
  }

  protected override render(): unknown {
    const alerts = alertsOf(this.kind);
    if (alerts.length === 0) return nothing;
    const title = this.kind === "faults" ? "Alerts" : "Messages";
    const more = html`<button class="small" @click=${() => (this.showsAll = !this.showsAll)}>
      ${this.showsAll ? "Show fewer" : `Show all ${alerts.length}`}
    </button>`;
    const dismissAll = () => attempt("That", "dismissed", () => api("DELETE", `alerts?kind=${this.kind}`));
    const all = html`<button class="small" @click=${dismissAll}>Dismiss all</button>`;
    return html`<section aria-label=${title}>
      <div class="section-head">
        <h2>${title}</h2>
        ${alerts.length > SHOWN_AT_FIRST ? more : nothing}
        ${alerts.length > 1 && connection.may("control") ? all : nothing}
      </div>
      <ul class="card">${alerts.slice(0, this.showsAll ? undefined : SHOWN_AT_FIRST).map(alertItem)}</ul>
    </section>`;
  }
}

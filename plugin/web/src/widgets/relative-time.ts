import { html, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { connection } from "../link/connection";
import { PageElement } from "./element";
import { formatDuration, formatTime } from "./format";

const MINUTE = 60_000;

/** A time by the server's clock that keeps itself current: `in 1m 30s` if it is `ahead`, else `5m ago`. */
@customElement("ll-time")
export class RelativeTime extends PageElement {
  @property({ attribute: false }) at = 0;
  @property({ type: Boolean }) ahead = false;
  #tick = 0;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#tick);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  protected override render(): TemplateResult {
    const distance = (this.at - connection.now()) * (this.ahead ? 1 : -1);
    const isCounting = this.ahead && distance > 0 && distance < 61 * MINUTE;
    clearTimeout(this.#tick);
    if (this.isConnected) {
      this.#tick = setTimeout(() => this.requestUpdate(), isCounting ? distance % 1000 || 1000 : MINUTE / 4);
    }
    return html`<time title=${formatTime(this.at)}>${this.#words(distance)}</time>`;
  }

  #words(distance: number): string {
    if (this.ahead) return distance > 0 ? `in ${formatDuration(distance)}` : "now";
    return distance < MINUTE ? "just now" : `${formatDuration(distance).split(" ")[0]} ago`;
  }
}

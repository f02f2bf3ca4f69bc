import "../widgets/relative-time";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { unsavedEdits } from "../house/unsaved-edits";
import { hasStatus, reasonOf } from "../link/rest";
import { PageElement } from "../widgets/element";
import { plural } from "../widgets/format";
import { icon } from "../widgets/icons";
import { latestReport, type Report, renewReport } from "./report";
import { results, summaryOf } from "./results";

function failureOf(error: unknown): string {
  return hasStatus(error, 429)
    ? `The server is busy: ${reasonOf(error)}. Try again in a moment.`
    : `The house could not be verified: ${reasonOf(error)}`;
}

function editsNote(): unknown {
  const count = unsavedEdits.count();
  if (count === 0) return nothing;
  return html`<p class="notice">Only what is saved is verified. You have unsaved edits in ${plural(count, "file")}.</p>`;
}

/** The page at `#/verify`. */
@customElement("ll-verify")
export class VerifyPage extends PageElement {
  /** Ends the request, while there is one. */
  @state() private running: AbortController | null = null;
  @state() private failure = "";

  constructor() {
    super();
    this.follow(unsavedEdits.changed);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.running?.abort();
  }

  protected override render(): TemplateResult {
    const report = latestReport();
    return html`
      <div class="page-head">
        <h1>Verify</h1>
        <button class="primary" aria-disabled=${this.running !== null} @click=${this.#run}>
          ${icon("play")}${report ? "Verify again" : "Verify the house"}
        </button>
      </div>
      <p class="muted">
        Searches for ways in which the house can go wrong, by trying inputs, delays, dropouts and restarts on a
        simulated copy. No device is touched.
      </p>
      ${editsNote()}
      <div role="alert">${this.failure ? html`<p class="notice bad">${this.failure}</p>` : nothing}</div>
      <div class="outline">
        <p role="status">${this.running ? "Verifying… This can take a minute." : report && summaryOf(report)}</p>
        ${this.#beside(report)}
      </div>
      ${report ? keyed(report, results(report)) : nothing}
    `;
  }

  #beside(report: Report | null): unknown {
    if (this.running) return html`<progress aria-label="Verifying"></progress>`;
    return report ? html`<small>Verified <ll-time .at=${report.at}></ll-time></small>` : nothing;
  }

  async #run(): Promise<void> {
    if (this.running) return;
    this.running = new AbortController();
    this.failure = "";
    const { signal } = this.running;
    try {
      await renewReport(signal);
    } catch (error) {
      if (!signal.aborted) this.failure = failureOf(error);
    }
    this.running = null;
  }
}

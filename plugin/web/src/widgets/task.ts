import { html, nothing, type TemplateResult } from "lit";
import { connection } from "../link/connection";
import { reasonOf } from "../link/rest";
import { Signal } from "../link/signal";

/** A slow request and its latest answer. It outlives the page, so a look at the editor loses nothing. */
export class Task<Answer> {
  answer: Answer | null = null;
  failure = "";
  isRunning = false;
  readonly changed = new Signal();

  constructor(private readonly request: () => Promise<Answer>) {
    // An answer is not for whoever logs in next.
    connection.statusChanged.listen(() => {
      if (connection.status === "locked") this.answer = null;
    });
  }

  async run(): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    this.changed.emit();
    try {
      this.answer = await this.request();
      this.failure = "";
    } catch (error) {
      this.answer = null;
      this.failure = reasonOf(error);
    }
    this.isRunning = false;
    this.changed.emit();
  }

  /** The button that runs it, and how that goes. `what` begins the sentence that tells of a failure. */
  control(label: string, what: string, isDisabled = false): TemplateResult {
    return html`<button ?disabled=${isDisabled} aria-disabled=${this.isRunning} @click=${() => this.run()}>${label}</button>
      ${this.isRunning ? html`<progress aria-label=${label}></progress>` : nothing}
      <div role="alert">${this.failure && !this.isRunning ? html`<p class="bad">${what} failed: ${this.failure}</p>` : nothing}</div>`;
  }
}

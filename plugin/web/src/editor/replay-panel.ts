import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import type { Problem } from "../house/checker";
import { type Difference, differenceItem, type Replay, summaryOf } from "../house/replay";
import { ask, reasonOf } from "../link/rest";
import { PageElement } from "../widgets/element";
import { icon } from "../widgets/icons";
import { choice } from "../widgets/parts";
import { checker, workspace } from "./workspace";

const PERIODS: [title: string, since: string][] = [
  ["Hour", "1h"],
  ["Day", "1d"],
  ["Week", "7d"],
];

/** Feeds the journal to the text as it stands, saved or not, and lists the commands that would differ. */
@customElement("ll-replay")
export class ReplayPanel extends PageElement {
  @state() private since = "7d";
  @state() private differences: Difference[] = [];
  @state() private summary = "See what your edits would have done. No device is touched.";
  @state() private isRunning = false;
  /** Since the latest replay, if that gave a result. */
  #hasChanged: (() => boolean) | null = null;

  constructor() {
    super();
    this.follow(checker.changed, () => this.#hasChanged !== null);
  }

  protected override render(): TemplateResult {
    const choose = (since: string): void => {
      if (this.isRunning) return;
      this.since = since;
      if (this.#hasChanged) void this.run();
    };
    return html`<section class="panel card" aria-label="Replay">
      <header>
        <h2>Replay</h2>
        <button class="small" aria-label="Run the replay" aria-disabled=${this.isRunning} @click=${this.run}>
          ${icon("play")}Run
        </button>
      </header>
      <div class="choices">
        <span role="group" aria-label="Period">
          ${PERIODS.map(([title, since]) => choice(title, since === this.since, () => choose(since)))}
        </span>
      </div>
      <p class="muted" role="status">
        ${this.summary} ${this.#hasChanged?.() ? html`<strong>The text has changed since.</strong>` : nothing}
      </p>
      ${this.differences.length > 0 ? html`<div class="differences">${this.differences.map(differenceItem)}</div>` : nothing}
    </section>`;
  }

  async run(): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    this.differences = [];
    this.summary = "Replaying…";
    this.#hasChanged = null;
    const hasChanged = workspace.mark();
    try {
      const { replay, diagnostics } = await ask<{ replay?: Replay; diagnostics: Problem[] }>("replay", {
        files: workspace.edits,
        since: this.since,
      });
      const error = diagnostics.find((problem) => problem.severity === "error");
      this.differences = replay?.differences ?? [];
      this.summary = replay ? summaryOf(replay) : `An error is in the way: ${error?.message}`;
      this.#hasChanged = hasChanged;
    } catch (error) {
      this.summary = `It could not be run: ${reasonOf(error)}`;
    }
    this.isRunning = false;
  }
}

import type { Text } from "@codemirror/state";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { connection } from "../link/connection";
import { api, reasonOf } from "../link/rest";
import { eventItem, type JournalEvent, moment } from "../why/events";
import { PageElement } from "../widgets/element";
import { formatTime, plural } from "../widgets/format";
import { icon } from "../widgets/icons";
import { choice, withCode } from "../widgets/parts";
import { checker, type Problem } from "./checker";
import { workspace } from "./workspace";

const PERIODS: [title: string, since: string][] = [
  ["Hour", "1h"],
  ["Day", "1d"],
  ["Week", "7d"],
];

interface Difference {
  at: number;
  change: "added" | "dropped";
  text: string;
  why: JournalEvent[];
}

interface Replay {
  inputs: number;
  sent: number;
  from: number;
  to: number;
  /** Of all the differences, of which only the first are listed. */
  count: number;
  /** False if some of the edit cannot be replayed. */
  whole: boolean;
  remarks: string[];
  differences: Difference[];
}

function summaryOf({ inputs, sent, from, count, whole, remarks, differences }: Replay): string {
  const basis = `${plural(inputs, "input")} since ${formatTime(from)}, when the house sent ${plural(sent, "command")}`;
  const found = `${count === 0 ? "No difference" : plural(count, "difference")}${whole ? " in" : " in what can be replayed of"}`;
  const listed = count > differences.length ? [`The first ${differences.length} are listed.`] : [];
  return [`${found} ${basis}.`, ...listed, ...remarks].join(" ");
}

function differenceItem({ at, change, text, why }: Difference, index: number): TemplateResult {
  return html`<details class="difference ${change}" ?open=${index === 0}>
    <summary>
      <strong>${change === "added" ? "Would send" : "Would not send"}</strong> ${withCode(text)}
      ${moment(at, connection.now())}
    </summary>
    <ul class="events">${why.map((event) => eventItem(event, at, event.subject))}</ul>
    ${why.length === 0 ? html`<p class="muted">No rule had tried to send it by then.</p>` : nothing}
  </details>`;
}

/** Feeds the journal to the text as it stands, saved or not, and lists the commands that would differ. */
@customElement("ll-replay")
export class ReplayPanel extends PageElement {
  @state() private since = "7d";
  @state() private differences: Difference[] = [];
  @state() private summary = "See what your edits would have done. No device is touched.";
  @state() private isRunning = false;
  /** The text of each open file at the latest replay, if that gave a result. */
  #replayed: Map<string, Text> | null = null;

  constructor() {
    super();
    this.follow(checker.changed, () => this.#replayed !== null);
  }

  get #isStale(): boolean {
    const replayed = this.#replayed;
    if (!replayed) return false;
    return [...workspace.drafts].some(([path, draft]) => !(replayed.get(path)?.eq(draft.state.doc) ?? !draft.isEdited));
  }

  protected override render(): TemplateResult {
    const choose = (since: string): void => {
      if (this.isRunning) return;
      this.since = since;
      if (this.#replayed) void this.run();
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
        ${this.summary} ${this.#isStale ? html`<strong>The text has changed since.</strong>` : nothing}
      </p>
      ${this.differences.length > 0 ? html`<div class="differences">${this.differences.map(differenceItem)}</div>` : nothing}
    </section>`;
  }

  async run(): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    this.differences = [];
    this.summary = "Replaying…";
    this.#replayed = null;
    const texts = new Map([...workspace.drafts].map(([path, draft]) => [path, draft.state.doc]));
    try {
      const { replay, diagnostics } = await api<{ replay?: Replay; diagnostics: Problem[] }>("POST", "replay", {
        files: workspace.edits,
        since: this.since,
      });
      const error = diagnostics.find((problem) => problem.severity === "error");
      this.differences = replay?.differences ?? [];
      this.summary = replay ? summaryOf(replay) : `An error is in the way: ${error?.message}`;
      this.#replayed = texts;
    } catch (error) {
      this.summary = `It could not be run: ${reasonOf(error)}`;
    }
    this.isRunning = false;
  }
}

import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import type { Problem } from "../house/checker";
import { ask, reasonOf } from "../link/rest";
import { PageElement } from "../widgets/element";
import { icon } from "../widgets/icons";
import { withPlaces } from "../widgets/source-link";
import { placeLink } from "./place-link";
import { checker, workspace } from "./workspace";

interface ScenarioResult {
  file: string;
  line: number;
  name: string;
  failure: string;
  /** What its `show` steps gave. */
  shown: string;
}

/** A failure is written for a terminal. Here a link stands for each error's path and its excerpt of the file. */
function failureDetails({ failure, file, line }: ScenarioResult): TemplateResult[] {
  return failure.split(/^(?=.*:\d+:\d+: error: )/m).map((error) => {
    const [prefix = "", path = "", stepLine] = /^(.*?):(\d+):\d+: error: /.exec(error) ?? [];
    const lines = error.slice(prefix.length).split("\n");
    const text = lines.filter((each) => !/^ *\d* \| /.test(each)).join("\n");
    return html`<pre>${withPlaces(text.trim())}</pre>${placeLink({ file, line: path.endsWith(file) ? Number(stepLine) : line })}`;
  });
}

function resultItem(result: ScenarioResult): TemplateResult {
  const { name, failure, shown } = result;
  return html`<li class=${failure ? "error" : "passed"}>
    <span role="img" aria-label=${failure ? "failed" : "passed"}>${icon(failure ? "close" : "check")}</span>
    <div>
      <p>${name}</p>
      ${shown ? html`<pre>${shown.trim()}</pre>` : nothing}${failure ? failureDetails(result) : nothing}
    </div>
  </li>`;
}

/** Runs the house's scenarios on the text as it stands, saved or not. */
@customElement("ll-scenarios")
export class ScenarioPanel extends PageElement {
  @state() private results: ScenarioResult[] = [];
  @state() private summary = "";
  @state() private isRunning = false;
  #hasChanged: (() => boolean) | null = null;

  constructor() {
    super();
    this.follow(checker.changed, () => this.#hasChanged !== null);
  }

  protected override render(): TemplateResult {
    const failuresFirst = [...this.results].sort((one, other) => Number(!one.failure) - Number(!other.failure));
    const isStale = this.#hasChanged?.() ?? false;
    return html`<section class="panel card" aria-label="Scenarios">
      <header>
        <h2>Scenarios</h2>
        <button class="small" aria-label="Run the scenarios" aria-disabled=${this.isRunning} @click=${this.#run}>
          ${icon("play")}Run
        </button>
      </header>
      <p class="muted" role="status">${this.summary} ${isStale ? html`<strong>The text has changed since.</strong>` : nothing}</p>
      <ul class=${isStale ? "stale" : ""}>${failuresFirst.map(resultItem)}</ul>
    </section>`;
  }

  async #run(): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    this.results = [];
    this.summary = "Running…";
    this.#hasChanged = null;
    const hasChanged = workspace.mark();
    try {
      const { results, diagnostics } = await ask<{ results: ScenarioResult[]; diagnostics: Problem[] }>("test", {
        files: workspace.edits,
      });
      const error = diagnostics.find((problem) => problem.severity === "error");
      const passed = results.filter((result) => !result.failure).length;
      this.results = results;
      this.#hasChanged = hasChanged;
      if (error) this.summary = `An error is in the way: ${error.message}`;
      else if (results.length === 0) this.summary = "There are none. They go in files that end in .test.yaml.";
      else this.summary = `${passed} of ${results.length} passed.`;
    } catch (error) {
      this.summary = `They could not be run: ${reasonOf(error)}`;
    }
    this.isRunning = false;
  }
}

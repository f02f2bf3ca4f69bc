import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { reasonOf } from "../link/rest";
import { PageElement } from "../widgets/element";
import { icon } from "../widgets/icons";
import { runScenarios, type ScenarioResult } from "./checker";
import { placeLink } from "./place-link";

/** A failure is written for a terminal. Here a link to the step stands for its path and its excerpt of the file. */
function failureDetails({ failure, file, line }: ScenarioResult): TemplateResult {
  const [prefix = "", path = "", stepLine] = /^(.*?):(\d+):\d+: error: /.exec(failure) ?? [];
  const lines = failure.slice(prefix.length).split("\n");
  const text = lines.filter((each) => !/^ *\d* \| /.test(each)).join("\n");
  return html`<pre>${text.trim()}</pre>${placeLink({ file, line: path.endsWith(file) ? Number(stepLine) : line })}`;
}

function resultItem(result: ScenarioResult): TemplateResult {
  const { name, failure } = result;
  return html`<li class=${failure ? "error" : "passed"}>
    <span role="img" aria-label=${failure ? "failed" : "passed"}>${icon(failure ? "close" : "check")}</span>
    <div><p>${name}</p>${failure ? failureDetails(result) : nothing}</div>
  </li>`;
}

/** Runs the house's scenarios on the text as it stands, saved or not. */
@customElement("ll-scenarios")
export class ScenarioPanel extends PageElement {
  @state() private results: ScenarioResult[] = [];
  @state() private summary = "";
  @state() private isRunning = false;

  protected override render(): TemplateResult {
    const failuresFirst = [...this.results].sort((one, other) => Number(!one.failure) - Number(!other.failure));
    return html`<section class="panel card" aria-label="Scenarios">
      <header>
        <h2>Scenarios</h2>
        <button class="small" aria-label="Run the scenarios" aria-disabled=${this.isRunning} @click=${this.#run}>
          ${icon("play")}Run
        </button>
      </header>
      <p class="muted" role="status">${this.summary}</p>
      <ul>${failuresFirst.map(resultItem)}</ul>
    </section>`;
  }

  async #run(): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    this.results = [];
    this.summary = "Running…";
    try {
      const { results = [], diagnostics = [] } = await runScenarios();
      const error = diagnostics.find((problem) => problem.severity === "error");
      const passed = results.filter((result) => !result.failure).length;
      this.results = results;
      if (error) this.summary = `An error is in the way: ${error.message}`;
      else if (results.length === 0) this.summary = "There are none. They go in files that end in .test.yaml.";
      else this.summary = `${passed} of ${results.length} passed.`;
    } catch (error) {
      this.summary = `They could not be run: ${reasonOf(error)}`;
    }
    this.isRunning = false;
  }
}

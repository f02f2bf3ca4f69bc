import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { hasStatus, reasonOf } from "../link/rest";
import { linkTo } from "../shell/router";
import { PageElement } from "../widgets/element";
import { icon } from "../widgets/icons";
import type { Story } from "./report";
import { saveScenario } from "./scenario-file";
import { timeline } from "./timeline";

/** The file that each story has been saved as. */
const savedPaths = new WeakMap<Story, string>();

/** One way in which something goes wrong, and the means to keep it as a test. Its story is fixed for its life. */
@customElement("ll-story")
export class StoryView extends PageElement {
  @property({ attribute: false }) name = "";
  @property({ attribute: false }) story!: Story;
  @state() private isSaving = false;
  @state() private refusal = "";

  protected override render(): TemplateResult {
    const path = savedPaths.get(this.story);
    return html`
      ${timeline(this.story.timeline)}
      <details>
        <summary>The scenario's text</summary>
        <pre tabindex="0">${this.story.scenario}</pre>
      </details>
      <footer>
        ${
          path
            ? nothing
            : html`<button aria-disabled=${this.isSaving} @click=${this.#save}>${icon("plus")}Save as scenario</button>`
        }
        <p role="status">${path ? html`Saved as <code>${path}</code>. It fails until the house is mended.` : nothing}</p>
        ${path ? html`<a href=${linkTo("editor", path)}>Open it in the editor</a>` : nothing}
        <p class="bad" role="alert">${this.refusal}</p>
      </footer>
    `;
  }

  async #save(): Promise<void> {
    if (this.isSaving) return;
    this.isSaving = true;
    this.refusal = "";
    try {
      savedPaths.set(this.story, await saveScenario(this.name, this.story.scenario));
    } catch (error) {
      // A house of one file can have no scenario file but the one that is named after it.
      const advice = hasStatus(error, 403) ? ". Copy the scenario's text into the house's .test.yaml file." : "";
      this.refusal = `It was not saved: ${reasonOf(error)}${advice}`;
    }
    const hadFocus = this.querySelector("button") === document.activeElement;
    this.isSaving = false;
    await this.updateComplete;
    if (hadFocus) this.querySelector<HTMLElement>("footer a")?.focus();
  }
}

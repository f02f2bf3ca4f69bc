import { html, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { isScriptFile } from "../house/stored";
import { reasonOf } from "../link/rest";
import { PageElement } from "../widgets/element";
import { icon } from "../widgets/icons";

const EXTENSION = /\.(ya?ml|lamp)$/;

/** Asks for a file's path. It sends `close` once that is accepted, or the person gives up. */
@customElement("ll-name-form")
export class NameForm extends PageElement {
  @property() label = "";
  @property() verb = "";
  @property({ attribute: false }) initial = "";
  /** Uses the path, or throws the reason why it cannot be used. */
  @property({ attribute: false }) commit!: (path: string) => Promise<void> | void;
  @state() private refusal = "";
  @state() private isBusy = false;

  protected override render(): TemplateResult {
    return html`
      <form @submit=${this.#submit} @keydown=${(event: KeyboardEvent) => event.key === "Escape" && this.#close()}>
        <input
          aria-label=${this.label} aria-describedby="name-refusal" aria-invalid=${this.refusal !== ""}
          value=${this.initial} placeholder="garden.yaml or maths.lamp" required pattern=".*\\S.*"
          autocomplete="off" autocapitalize="off" spellcheck="false"
        />
        <button aria-disabled=${this.isBusy}>${this.verb}</button>
        <button type="button" class="bare" aria-label="Cancel" @click=${this.#close}>${icon("close")}</button>
      </form>
      <p id="name-refusal" class="bad" role="alert">${this.refusal}</p>
    `;
  }

  protected override firstUpdated(): void {
    this.#input.focus();
    this.#input.setSelectionRange(
      this.initial.lastIndexOf("/") + 1,
      this.initial.replace(/(\.test)?\.ya?ml$|\.lamp$/, "").length,
    );
  }

  get #input(): HTMLInputElement {
    return this.querySelector("input") as HTMLInputElement;
  }

  #close(): void {
    this.dispatchEvent(new Event("close"));
  }

  async #submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (this.isBusy) return;
    // The server lists `a//b.yaml` as `a/b.yaml`, and one file must not get two drafts.
    const name = this.#input.value.trim().replace(/\/+/g, "/");
    this.refusal = "";
    this.isBusy = true;
    try {
      await this.commit(EXTENSION.test(name) ? name : `${name}.${isScriptFile(this.initial) ? "lamp" : "yaml"}`);
      this.#close();
    } catch (error) {
      this.refusal = reasonOf(error);
      this.#input.focus();
    }
    this.isBusy = false;
  }
}

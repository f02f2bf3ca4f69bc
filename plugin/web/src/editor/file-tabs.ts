import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { linkTo } from "../shell/router";
import { PageElement } from "../widgets/element";
import { icon } from "../widgets/icons";
import { checker } from "./checker";
import { workspace } from "./workspace";

/** The house's files, and a way to start a new one. */
@customElement("ll-file-tabs")
export class FileTabs extends PageElement {
  @property({ attribute: false }) current = "";
  @state() private isNaming = false;

  constructor() {
    super();
    this.follow(workspace.changed);
    this.follow(checker.changed);
  }

  protected override render(): TemplateResult {
    return html`
      <nav aria-label="Files">${workspace.paths.map((path) => this.#tab(path))}</nav>
      <button class="bare" aria-label="New file" title="New file" aria-expanded=${this.isNaming} @click=${this.#ask}>
        ${icon(this.isNaming ? "close" : "plus")}
      </button>
      ${this.isNaming ? this.#nameForm() : nothing}
    `;
  }

  protected override updated(changed: Map<string, unknown>): void {
    if (changed.has("isNaming")) this.querySelector("input")?.focus();
    if (changed.has("current")) this.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  #tab(path: string): TemplateResult {
    const hasErrors = checker.errors.some((problem) => problem.file === path);
    return html`<a
      href=${linkTo("editor", path)} class=${hasErrors ? "bad" : ""} aria-current=${path === this.current || nothing}
    >${path}${workspace.drafts.get(path)?.isEdited ? html`<i role="img" aria-label="unsaved"></i>` : nothing}</a>`;
  }

  #nameForm(): TemplateResult {
    return html`<form @submit=${this.#create}>
      <input name="path" aria-label="Name of the new file" placeholder="garden.yaml" autocomplete="off" required />
      <button>Create</button>
    </form>`;
  }

  #ask(): void {
    this.isNaming = !this.isNaming;
  }

  #create(event: SubmitEvent): void {
    event.preventDefault();
    const name = String(new FormData(event.target as HTMLFormElement).get("path")).trim();
    this.isNaming = false;
    location.hash = linkTo("editor", /\.ya?ml$/.test(name) ? name : `${name}.yaml`);
  }
}

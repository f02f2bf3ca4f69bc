import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { linkTo } from "../shell/router";
import { PageElement } from "../widgets/element";
import { checker, workspace } from "./workspace";

/** The house's files. */
@customElement("ll-file-tabs")
export class FileTabs extends PageElement {
  @property({ attribute: false }) current = "";

  constructor() {
    super();
    this.follow(workspace.changed);
    this.follow(checker.changed);
  }

  protected override render(): TemplateResult {
    return html`<nav aria-label="Files">${workspace.paths.map((path) => this.#tab(path))}</nav>`;
  }

  protected override updated(changed: Map<string, unknown>): void {
    if (changed.has("current")) this.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  #tab(path: string): TemplateResult {
    const hasErrors = checker.errors.some((problem) => problem.file === path);
    return html`<a
      href=${linkTo("editor", path)} class=${hasErrors ? "bad" : ""} aria-current=${path === this.current || nothing}
    >${path}${workspace.drafts.get(path)?.isEdited ? html`<i role="img" aria-label="unsaved"></i>` : nothing}</a>`;
  }
}

import "./delete-dialog";
import "./file-tabs";
import "./name-form";
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { outcomeOf, reasonOf } from "../link/rest";
import { attempt } from "../shell/refusals";
import { linkTo, redirect, route } from "../shell/router";
import { PageElement } from "../widgets/element";
import { icon } from "../widgets/icons";
import type { Loss } from "./delete-dialog";
import type { Draft } from "./draft";
import { workspace } from "./workspace";

type Form = "create" | "rename";

/** Whether the address leads to that file. One that names no file leads to the latest. */
function isRouted(path: string): boolean {
  const [page, named] = route();
  return page === "editor" && (!named || named === path);
}

/** The tabs, and the ways to add, rename and delete a file. It sends `files-changed` when the disk may have changed. */
@customElement("ll-file-bar")
export class FileBar extends PageElement {
  @property({ attribute: false }) draft: Draft | null = null;
  @state() private form: Form | null = null;
  @state() private question: { draft: Draft; loss: Loss } | null = null;
  /** For a screen reader. Others see the tabs change. */
  @state() private news = "";

  constructor() {
    super();
    this.follow(workspace.changed);
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("draft") && this.form === "rename") this.form = null;
  }

  protected override render(): TemplateResult {
    const { draft } = this;
    const subject = draft?.path ?? "the file";
    const removal = `${draft?.isNew ? "Discard" : "Delete"} ${subject}`;
    return html`
      <ll-file-tabs .current=${draft?.path ?? ""}></ll-file-tabs>
      <button
        class="bare" name="create" aria-label="New file" title="New file"
        aria-expanded=${this.form === "create"} @click=${() => this.#toggle("create")}
      >${icon("plus")}</button>
      <button
        class="bare" name="rename" aria-label="Rename ${subject}" title="Rename ${subject}" ?disabled=${!draft}
        aria-expanded=${this.form === "rename"} @click=${() => this.#toggle("rename")}
      >${icon("pencil")}</button>
      <button
        class="bare" aria-label=${removal} title=${removal} aria-haspopup="dialog" ?disabled=${!draft}
        aria-disabled=${draft?.isSaving || nothing} @click=${this.#askToDelete}
      >${icon("bin")}</button>
      ${this.#nameForm()}${this.#deleteDialog()}
      <span role="status">${this.news}</span>
    `;
  }

  #nameForm(): unknown {
    const { draft } = this;
    if (this.form === "create") {
      return html`<ll-name-form
        label="Name of the new file" verb="Create" .commit=${this.#create} @close=${() => this.#close("create")}
      ></ll-name-form>`;
    }
    if (this.form === null || !draft) return nothing;
    return html`<ll-name-form
      label="New name of ${draft.path}" verb="Rename" .initial=${draft.path}
      .commit=${(to: string) => this.#rename(draft, to)} @close=${() => this.#close("rename")}
    ></ll-name-form>`;
  }

  #deleteDialog(): unknown {
    if (!this.question) return nothing;
    const { draft, loss } = this.question;
    return html`<ll-delete-dialog
      .loss=${loss} .commit=${() => this.#delete(draft, loss)} @close=${() => (this.question = null)}
    ></ll-delete-dialog>`;
  }

  #toggle(form: Form): void {
    this.form = this.form === form ? null : form;
  }

  #close(form: Form): void {
    if (this.form !== form) return;
    const hadFocus = this.querySelector("ll-name-form:focus-within") !== null;
    this.form = null;
    if (hadFocus) this.querySelector<HTMLElement>(`button[name=${form}]`)?.focus();
  }

  #askToDelete(): void {
    const { draft } = this;
    if (!draft || draft.isSaving) return;
    this.form = null;
    this.question = { draft, loss: { path: draft.path, etag: draft.etag, isEdited: draft.isEdited } };
  }

  async #create(path: string): Promise<void> {
    await workspace.checkIsFree(path);
    // With a line in the address, the cursor goes into the text.
    location.hash = linkTo("editor", path, 1);
  }

  async #rename(draft: Draft, to: string): Promise<void> {
    const from = draft.path;
    if (to === from) return;
    try {
      await workspace.rename(draft, to);
    } catch (error) {
      // A form that has been closed meanwhile cannot show the reason.
      if (this.isConnected && this.form === "rename" && this.draft === draft) {
        throw new Error(`${outcomeOf(from, "renamed", error).slice(0, -1)}: ${reasonOf(error)}`);
      }
      await attempt(from, "renamed", () => Promise.reject(error));
      return;
    } finally {
      this.dispatchEvent(new Event("files-changed"));
    }
    this.news = `Renamed ${from} to ${to}.`;
    if (isRouted(from) && this.draft === draft) redirect("editor", to);
  }

  async #delete(draft: Draft, { path, etag }: Loss): Promise<void> {
    if (await attempt(path, "deleted", () => workspace.delete(draft, etag))) {
      this.news = `${etag === null ? "Discarded" : "Deleted"} ${path}.`;
      if (isRouted(path)) redirect("editor");
    }
    this.dispatchEvent(new Event("files-changed"));
  }
}

import { html, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { PageElement } from "../widgets/element";

/** What is about to be lost, as it was when the question was put. */
export interface Loss {
  path: string;
  /** Null for a file that was never saved. */
  etag: string | null;
  isEdited: boolean;
}

function warning({ etag, isEdited }: Loss): string {
  if (etag === null) return "It was never saved, so whatever you typed in it will be lost.";
  return `The file will be removed from the disk${isEdited ? ", and your unsaved edits with it" : ""}. To get what was saved back, make a file of that name, and look at its earlier versions.`;
}

/** Asks before a file is deleted. It sends `close` either way. */
@customElement("ll-delete-dialog")
export class DeleteDialog extends PageElement {
  @property({ attribute: false }) loss!: Loss;
  @property({ attribute: false }) commit!: () => Promise<void>;
  @state() private isBusy = false;

  protected override render(): TemplateResult {
    const verb = this.loss.etag === null ? "Discard" : "Delete";
    return html`<dialog
      role="alertdialog" aria-labelledby="delete-title" aria-describedby="delete-warning"
      @close=${() => this.dispatchEvent(new Event("close"))}
      @cancel=${(event: Event) => this.isBusy && event.preventDefault()}
    >
      <div class="sheet">
        <h2 id="delete-title">${verb} ${this.loss.path}?</h2>
        <p id="delete-warning">${warning(this.loss)}</p>
        <div class="answers">
          <button autofocus aria-disabled=${this.isBusy} @click=${() => this.isBusy || this.#dialog.close()}>
            Keep it
          </button>
          <button class="primary" aria-disabled=${this.isBusy} @click=${this.#confirm}>${verb}</button>
        </div>
      </div>
    </dialog>`;
  }

  protected override firstUpdated(): void {
    this.#dialog.showModal();
  }

  get #dialog(): HTMLDialogElement {
    return this.querySelector("dialog") as HTMLDialogElement;
  }

  async #confirm(): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    await this.commit();
    this.#dialog.close();
  }
}

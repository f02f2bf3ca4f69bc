import { html, type TemplateResult } from "lit";
import { PageElement } from "./element";
import { icon } from "./icons";

/** A dialog that is open for as long as it is on the page. It sends `close` when the person is done with it. */
export class Modal extends PageElement {
  protected override firstUpdated(): void {
    this.querySelector("dialog")?.showModal();
  }

  protected close(): void {
    this.querySelector("dialog")?.close();
  }

  protected sheet(title: string, content: unknown): TemplateResult {
    return html`<dialog aria-label=${title} @close=${() => this.dispatchEvent(new Event("close"))}>
      <div class="sheet">
        <header>
          <div><h2>${title}</h2></div>
          <button type="button" class="bare" aria-label="Close" @click=${this.close}>${icon("close")}</button>
        </header>
        ${content}
      </div>
    </dialog>`;
  }
}

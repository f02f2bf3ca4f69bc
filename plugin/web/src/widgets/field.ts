import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { ifDefined } from "lit/directives/if-defined.js";
import { live } from "lit/directives/live.js";
import { PageElement } from "./element";

/** How long an accepted value is shown while the device has yet to report it. */
const AWAIT_REPORT_MS = 3000;

/**
 * An input for a live value. News from the server never overwrites what is being typed or dragged, and after a refusal
 * it shows the true value again.
 */
@customElement("ll-field")
export class Field extends PageElement {
  @property() type: "text" | "number" | "range" | "color" | "select" = "text";
  @property() label = "";
  @property({ attribute: false }) value = "";
  @property({ attribute: false }) options: string[] = [];
  @property({ attribute: false }) limits: { min?: number; max?: number; step?: number } = {};
  @property({ type: Boolean }) disabled = false;
  /** Writes the text, and says whether it was accepted. */
  @property({ attribute: false }) commit!: (text: string) => Promise<boolean>;

  @state() private draft: string | null = null;
  #isEditing = false;
  /** A key is being handled. On a closed list, the browser makes a change of each option that the keys pass. */
  #isStepping = false;
  #expiry = 0;

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("value") && !this.#isEditing) this.draft = null;
  }

  protected override render(): TemplateResult {
    const shown = this.draft ?? this.value;
    if (this.type === "select") {
      return html`<select aria-label=${this.label} ?disabled=${this.disabled} @change=${this.#choose} @keydown=${this.#step} @blur=${this.#leave}>
        ${this.options.includes(shown) ? nothing : html`<option disabled .selected=${live(true)}>${shown}</option>`}
        ${this.options.map((each) => html`<option value=${each} .selected=${live(each === shown)}>${each}</option>`)}
      </select>${this.#isEditing ? html`<small role="status">Enter sets it.</small>` : nothing}`;
    }
    const { min, max, step } = this.limits;
    if (this.type === "range") {
      this.style.setProperty("--filled", `${(100 * (Number(shown) - (min ?? 0))) / ((max ?? 100) - (min ?? 0))}%`);
    }
    return html`<input
      type=${this.type} aria-label=${this.label} autocomplete="off" spellcheck="false" ?disabled=${this.disabled}
      min=${ifDefined(min)} max=${ifDefined(max)} step=${step ?? (this.type === "range" ? 1 : "any")}
      .value=${live(shown)} @input=${this.#edit} @change=${this.#change} @keydown=${this.#key} @blur=${this.#leave}
      @wheel=${{ handleEvent: (event: Event) => this.#wheel(event), passive: false }} @pointercancel=${this.#scrolled}
    />`;
  }

  #edit(event: Event): void {
    clearTimeout(this.#expiry);
    this.#isEditing = true;
    this.draft = (event.target as HTMLInputElement).value;
  }

  #change(event: Event): void {
    // Going to another window also counts as a change, though what was typed may be half a number.
    if (this.#isEditing && (this.type === "color" || document.hasFocus())) void this.#send(event);
  }

  #leave(): void {
    if (this.#isEditing && document.hasFocus()) this.#abandon();
  }

  #step(event: KeyboardEvent): void {
    if (this.#isEditing && (event.key === "Enter" || event.key === "Escape")) {
      event.preventDefault();
      this.#key(event);
    }
    this.#isStepping = event.key !== "Enter";
    setTimeout(() => (this.#isStepping = false));
  }

  #choose(event: Event): void {
    if (this.#isStepping) this.#edit(event);
    else void this.#send(event);
  }

  /** Over a number that has the focus, the wheel would change it. */
  #wheel(event: Event): void {
    const input = event.target as HTMLInputElement;
    if (this.type !== "number" || !input.matches(":focus")) return;
    event.preventDefault();
    if (!this.#isEditing) input.blur();
  }

  /** A finger that came down on a slider was scrolling the page. */
  #scrolled(): void {
    if (this.type === "range") this.#abandon();
  }

  #abandon(): void {
    this.#isEditing = false;
    this.draft = null;
  }

  #key(event: KeyboardEvent): void {
    // Enter also writes an unchanged value: to a rule that waits for `written`, that is news.
    if (event.key === "Enter" && !event.isComposing && this.type !== "color") void this.#send(event);
    if (event.key === "Escape" && this.#isEditing) {
      event.preventDefault();
      this.#abandon();
    }
  }

  async #send(event: Event): Promise<void> {
    const text = (event.target as HTMLInputElement).value;
    clearTimeout(this.#expiry);
    this.#isEditing = false;
    this.draft = text;
    this.requestUpdate();
    const isAccepted = !(this.type === "number" && text === "") && (await this.commit(text));
    if (this.#isEditing || this.draft !== text) return;
    this.#expiry = setTimeout(() => this.#abandon(), isAccepted ? AWAIT_REPORT_MS : 0);
  }
}

/** The plain controls of a form. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { reasonOf } from "../link/rest";
import { PageElement } from "../widgets/element";
import { type IconName, icon } from "../widgets/icons";

export interface TextOptions {
  kind?: "text" | "number" | "code" | "yaml" | "password";
  placeholder?: string;
  suggestions?: string[];
  required?: boolean;
}

const LONGEST_LINE = 60;
let lists = 0;

/**
 * Passes on each keystroke. It shows what was typed for as long as it has the focus, however the form spells that, and
 * for as long as the form has refused it.
 */
@customElement("ll-text")
export class TextInput extends PageElement {
  @property({ attribute: false }) label = "";
  @property({ attribute: false }) value = "";
  @property({ attribute: false }) options: TextOptions = {};
  /** Throws the reason if the text cannot be taken. */
  @property({ attribute: false }) commit!: (text: string) => void;
  @state() private typed: string | null = null;
  @state() private refusal = "";
  readonly #list = `suggestions-${++lists}`;
  #hasLines = false;

  protected override render(): TemplateResult {
    const { kind = "text", placeholder = "", suggestions = [], required = false } = this.options;
    const shown = this.typed ?? this.value;
    // An input would drop the line breaks, and changing the element while typing would drop the focus.
    if (this.typed === null)
      this.#hasLines = kind === "yaml" || shown.includes("\n") || (kind === "code" && shown.length > LONGEST_LINE);
    const control = this.#hasLines
      ? html`<textarea
          class=${kind} aria-label=${this.label} rows=${Math.min(shown.split("\n").length + 1, 30)} spellcheck="false"
          autocapitalize="off" .value=${live(shown)} @input=${this.#input} @blur=${this.#leave}
        ></textarea>`
      : html`<input
          class=${kind} type=${kind === "password" ? "password" : "text"} aria-label=${this.label} placeholder=${placeholder}
          autocomplete="off" autocapitalize="off" spellcheck="false" list=${suggestions.length > 0 ? this.#list : nothing}
          ?required=${required} .value=${live(shown)} @input=${this.#input} @blur=${this.#leave}
        />`;
    return html`${control}
      ${suggestions.length > 0 ? html`<datalist id=${this.#list}>${suggestions.map((each) => html`<option value=${each}></option>`)}</datalist>` : nothing}
      ${this.refusal ? html`<small class="bad" role="alert">${this.refusal}</small>` : nothing}`;
  }

  #input(event: Event): void {
    const control = event.target as HTMLInputElement;
    this.typed = control.value;
    try {
      this.commit(control.value);
      this.refusal = "";
    } catch (error) {
      this.refusal = reasonOf(error);
    }
    control.setCustomValidity(this.refusal);
  }

  #leave(): void {
    if (!this.refusal) this.typed = null;
  }
}

export function textInput(
  label: string,
  value: string,
  commit: (text: string) => void,
  options: TextOptions = {},
): TemplateResult {
  return html`<ll-text class=${options.kind ?? "text"} .label=${label} .value=${value} .commit=${commit} .options=${options}></ll-text>`;
}

/** A value that is none of the options is shown as a further one, so that it stays. */
export function select(
  label: string,
  value: string,
  options: [value: string, title: string][],
  commit: (value: string) => void,
): TemplateResult {
  const all = options.some(([each]) => each === value) ? options : [[value, value || "Choose…"], ...options];
  return html`<select aria-label=${label} @change=${(event: Event) => commit((event.target as HTMLSelectElement).value)}>
    ${all.map(([each, title]) => html`<option value=${each} .selected=${live(each === value)}>${title}</option>`)}
  </select>`;
}

export function iconButton(label: string, name: IconName, run: () => unknown): TemplateResult {
  return html`<button type="button" class="bare" aria-label=${label} title=${label} @click=${run}>${icon(name)}</button>`;
}

export function addButton(title: string, run: () => unknown): TemplateResult {
  return html`<button type="button" class="small add" @click=${run}>${icon("plus")}${title}</button>`;
}

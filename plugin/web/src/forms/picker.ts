/** A dialog in which to choose one thing of many. It serves for entities, services and menus alike. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { topic } from "../link/topics";
import { routeChanged } from "../shell/router";
import { matcher, plural } from "../widgets/format";
import { Modal } from "../widgets/modal";
import { searchBox, withCode } from "../widgets/parts";

const LIVE_PAUSE_MS = 500;
const MOST_SHOWN = 100;
const FEWEST_FOR_SEARCH = 9;

export interface Choice {
  value: string;
  title: string;
  note?: string;
  reading?: string;
  /** Choices of one group stand together. */
  group?: string;
  searchText?: string;
}

@customElement("ll-picker")
class Picker extends Modal {
  heading = "";
  choices: () => Choice[] = () => [];
  takesOther = false;
  chosen: string | null = null;
  @state() private query = "";
  #pause = 0;

  constructor() {
    super();
    for (const name of ["entities", "variables"] as const) this.follow<unknown>(topic(name), () => this.#drawSoon());
    this.follow(routeChanged, () => {
      this.close();
      return false;
    });
  }

  protected override firstUpdated(): void {
    super.firstUpdated();
    this.querySelector<HTMLElement>("input, .options button")?.focus();
  }

  protected override render(): TemplateResult {
    const all = this.choices();
    const matches = matcher(this.query);
    const found = all.filter(({ title, note, value, searchText }) =>
      matches(`${title} ${note ?? ""} ${value} ${searchText ?? ""}`),
    );
    const typed = this.query.trim();
    const shown = found.slice(0, MOST_SHOWN);
    const other = this.takesOther && typed && !all.some(({ value }) => value === typed);
    const submit = (event: Event): void => {
      event.preventDefault();
      if (typed && shown.length > 0) this.#choose(shown[0].value);
    };
    const search = html`<form role="search" @submit=${submit}>${searchBox("Search", (query) => (this.query = query))}</form>`;
    return this.sheet(
      this.heading,
      html`${all.length >= FEWEST_FOR_SEARCH || this.takesOther ? search : nothing}
        <div class="options">
          ${shown.map((each, at) => html`${each.group && each.group !== shown[at - 1]?.group ? html`<h3>${each.group}</h3>` : nothing}${this.#option(each)}`)}
          <p class="muted" role="status">
            ${found.length > MOST_SHOWN ? `Search to see ${plural(found.length - MOST_SHOWN, "other")}.` : ""}
            ${found.length === 0 ? "Nothing found." : ""}
          </p>
          ${other ? this.#option({ value: typed, title: `Use “${typed}” as it is` }) : nothing}
        </div>`,
    );
  }

  #option({ value, title, note, reading }: Choice): TemplateResult {
    return html`<button type="button" @click=${() => this.#choose(value)}>
      <span><b>${title}</b> ${note ? html`<small>${withCode(note)}</small>` : nothing}</span>
      ${reading ? html`<span class="chip">${reading}</span>` : nothing}
    </button>`;
  }

  /** A large hub has news many times a second. */
  #drawSoon(): boolean {
    this.#pause ||= setTimeout(() => {
      this.#pause = 0;
      this.requestUpdate();
    }, LIVE_PAUSE_MS);
    return false;
  }

  #choose(value: string): void {
    this.chosen = value;
    this.close();
  }
}

/** Gives the chosen value, or null. With `takesOther`, that may be whatever was typed. `choices` is asked again as the house changes. */
export function pick(heading: string, choices: () => Choice[], { takesOther = false } = {}): Promise<string | null> {
  const picker = Object.assign(new Picker(), { heading, choices, takesOther });
  document.querySelector("main")?.append(picker);
  return new Promise((resolve) => {
    picker.addEventListener("close", () => {
      picker.remove();
      resolve(picker.chosen);
    });
  });
}

export interface Command extends Omit<Choice, "value"> {
  run: () => void;
}

export async function menu(heading: string, commands: Command[]): Promise<void> {
  const chosen = await pick(heading, () => commands.map((command, index) => ({ ...command, value: `#${index}` })));
  if (chosen !== null) commands[Number(chosen.slice(1))].run();
}

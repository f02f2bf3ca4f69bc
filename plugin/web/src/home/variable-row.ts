import "../widgets/field";
import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { connection } from "../link/connection";
import type { Variable } from "../link/protocol";
import { setVariable } from "../link/rest";
import { topic } from "../link/topics";
import { attempt } from "../shell/refusals";
import { linkTo } from "../shell/router";
import { PageElement } from "../widgets/element";
import { formatValue, shorten } from "../widgets/format";
import { icon } from "../widgets/icons";
import { toggle, withCode } from "../widgets/parts";
import { privateMark, veil } from "../widgets/veil";

/** Longer values are shown cut short, and cannot be edited here. */
const LONGEST_EDITABLE = 2000;

/** What is typed is JSON if it can be read so, and otherwise text. A variable of type `text` takes it as it is. */
function parse(text: string, variable: Variable): unknown {
  try {
    return variable.type === "text" ? text : JSON.parse(text);
  } catch {
    return text;
  }
}

/** JSON would turn a number that is too large into null. */
function checked(value: unknown): unknown {
  JSON.stringify(value, (_key, each) => {
    if (typeof each === "number" && !Number.isFinite(each)) throw new Error("That number is too large.");
    return each;
  });
  return value;
}

/** The text that `parse` turns back into the value: text has quotes only where it would pass for something else. */
function spell(variable: Variable): string {
  const { value } = variable;
  if (value === null) return "";
  const isPlain = typeof value === "string" && parse(value, variable) === value;
  return isPlain ? value : JSON.stringify(value);
}

@customElement("ll-variable")
export class VariableRow extends PageElement {
  @property({ attribute: false }) name = "";
  /** It keeps its field, even if what is typed there is true or false. */
  @state() private isTyping = false;

  constructor() {
    super();
    this.follow(topic("variables"), (replaced) => replaced?.has(this.name) ?? true);
    this.follow(connection.statusChanged);
  }

  protected override render(): unknown {
    const variable = topic("variables").values.get(this.name);
    if (!variable) return nothing;
    const note = variable.description ?? (variable.expr ? `= ${shorten(variable.expr, 200)}` : "");
    return html`<div class="variable" role="group" aria-label=${this.name}>
      <div>
        <a href=${linkTo("why", this.name)} title="Why? See its timeline"><code>${this.name}</code></a>
        <small title=${note}>${variable.description ? withCode(note) : note}</small>
      </div>
      ${variable.private ? this.#veiledValue(variable) : this.#value(variable)}
    </div>`;
  }

  #veiledValue(variable: Variable): unknown {
    return veil(
      `variable ${this.name}`,
      `the value of ${this.name}`,
      (isShown, button) => html`<span class="veiled">${isShown ? this.#value(variable) : privateMark}${button}</span>`,
    );
  }

  #value(variable: Variable): unknown {
    const text = spell(variable);
    const fitsField = text.length <= LONGEST_EDITABLE && !/[\r\n]/.test(text);
    if (!variable.writable || !connection.may("control") || !fitsField) {
      return html`<code class="value" title=${formatValue(variable.value, 1000)}>${formatValue(variable.value)}</code>`;
    }
    const write = (value: unknown) => attempt(this.name, "changed", () => setVariable(this.name, checked(value)));
    if (typeof variable.value === "boolean" && !this.isTyping) {
      const type = html`<button
        class="bare" aria-label="Type a value for ${this.name}" title="Type a value" @click=${() => (this.isTyping = true)}
      >${icon("pencil")}</button>`;
      return html`<span class="either">${variable.type === "any" ? type : nothing}${toggle(this.name, variable.value, write, false)}</span>`;
    }
    const commit = (typed: string) => write(parse(typed, variable));
    return html`<ll-field label=${this.name} .value=${text} .commit=${commit} @input=${() => (this.isTyping = true)}></ll-field>`;
  }
}

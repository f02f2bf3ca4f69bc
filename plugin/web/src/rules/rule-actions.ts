import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { api, readFailure } from "../link/rest";
import { topic } from "../link/topics";
import { PageElement } from "../widgets/element";
import { titleOf } from "../widgets/format";
import { part } from "./rule-instance";

interface Part {
  label: string;
  actions: { verb: string; text: string; parts: Part[] }[];
}

function actionList({ actions }: Part): TemplateResult {
  const inner = (each: Part) =>
    html`${each.label ? html`<p class="muted">${each.label}</p>` : nothing}${actionList(each)}`;
  const items = actions.map(
    ({ verb, text, parts }) => html`<li><em>${titleOf(verb)}</em> <code>${text}</code>${parts.map(inner)}</li>`,
  );
  return html`<ol class="outline">${items}</ol>`;
}

/** What a rule does. Its `name` is fixed for the element's life. */
@customElement("ll-rule-actions")
export class RuleActions extends PageElement {
  @property({ attribute: false }) name = "";
  @state() private parts: Part[] = [];
  @state() private failure = "";

  constructor() {
    super();
    // Each reload of the house brings a snapshot.
    this.follow(topic("rules"), (replaced) => {
      if (replaced === null) void this.#fetch();
      return false;
    });
  }

  protected override firstUpdated(): void {
    void this.#fetch();
  }

  protected override render(): unknown {
    if (this.failure) return html`<p class="bad" role="alert">${this.failure}</p>`;
    if (this.parts.length === 0) return nothing;
    return html`<section class="instance card" aria-label="Actions">
      ${this.parts.map((each) => part(titleOf(each.label), actionList(each)))}
    </section>`;
  }

  async #fetch(): Promise<void> {
    try {
      this.parts = await api<Part[]>("GET", `rule/${encodeURIComponent(this.name)}/actions`);
      this.failure = "";
    } catch (error) {
      this.failure = readFailure("Its actions", error);
    }
  }
}

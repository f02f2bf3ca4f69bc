import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { topic } from "../link/topics";
import { linkTo } from "../shell/router";
import { PageElement } from "../widgets/element";

/** Whether each adapter has its link, and if not, why. */
@customElement("ll-adapter-health")
export class AdapterHealth extends PageElement {
  /** The ids of the adapters' own entities. */
  @property({ attribute: false }) ids: string[] = [];

  constructor() {
    super();
    this.follow(topic("entities"), (replaced) => this.ids.some((id) => replaced?.has(id) ?? true));
  }

  protected override render(): unknown {
    if (this.ids.length === 0) return nothing;
    const chips = this.ids.map((id) => {
      const entity = topic("entities").values.get(id);
      const isUp = entity?.state === true;
      return html`<li>
        <a class="chip ${isUp ? "up" : "down"}" href=${linkTo("home", id)}>
          <strong>${id.split(">")[0]}</strong> ${entity?.attributes.problem || (isUp ? "connected" : "not connected")}
        </a>
      </li>`;
    });
    return html`<ul aria-label="Adapters">${chips}</ul>`;
  }
}

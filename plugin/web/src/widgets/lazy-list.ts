/** A list of any length, of which only the part near the screen is in the page. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { PageElement } from "./element";

/** A whole number of rows at every count of columns that the style sheet uses. */
const BLOCK_SIZE = 24;

type RenderItem = (key: string) => TemplateResult;

// The margin is what lets Tab and a screen reader go on past the edge of the screen.
const nearScreen = new IntersectionObserver(
  (entries) => {
    for (const entry of entries) (entry.target as LazyBlock).setNear(entry.isIntersecting);
  },
  // Without a root of its own, the margin would be ignored inside a frame. `scrollMargin` is for scrolling panels.
  { root: document, rootMargin: "800px 0px", scrollMargin: "400px 0px" } as IntersectionObserverInit,
);

/** While far away it is empty, at the height that it had or that the style sheet guesses from `--count`. */
@customElement("ll-lazy-block")
class LazyBlock extends PageElement {
  @property({ attribute: false }) keys: string[] = [];
  @property({ attribute: false }) renderItem!: RenderItem;
  @state() private isNear = false;

  override connectedCallback(): void {
    super.connectedCallback();
    nearScreen.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    nearScreen.unobserve(this);
  }

  setNear(isNear: boolean): void {
    // A page that is only out of sight keeps its blocks, and so its height.
    if (this.closest("[hidden]") || isNear === this.isNear || (!isNear && this.matches(":focus-within"))) return;
    this.style.height = isNear || this.offsetHeight === 0 ? "" : `${this.offsetHeight}px`;
    this.isNear = isNear;
  }

  protected override render(): unknown {
    if (this.style.getPropertyValue("--count") !== String(this.keys.length)) {
      this.style.setProperty("--count", String(this.keys.length));
      this.style.height = "";
    }
    this.classList.toggle("far", !this.isNear);
    return this.isNear ? repeat(this.keys, (key) => key, this.renderItem) : nothing;
  }
}

export function lazyList(keys: string[], renderItem: RenderItem): TemplateResult[] {
  return Array.from({ length: Math.ceil(keys.length / BLOCK_SIZE) }, (_, index) => {
    const block = keys.slice(index * BLOCK_SIZE, (index + 1) * BLOCK_SIZE);
    return html`<ll-lazy-block .keys=${block} .renderItem=${renderItem}></ll-lazy-block>`;
  });
}

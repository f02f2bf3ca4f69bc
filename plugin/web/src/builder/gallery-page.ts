import { html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { PackOffer } from "../house/catalogue";
import { listFiles } from "../house/stored";
import { linkTo } from "../shell/router";
import { PageElement } from "../widgets/element";
import { compareNames, titleOf } from "../widgets/format";
import { emptyState, loading, withCode } from "../widgets/parts";
import { Task } from "../widgets/task";
import { allPacks } from "./session";

const packs = new Task(async () => allPacks(await listFiles()));

function offer({ use, description }: PackOffer): TemplateResult {
  const title = titleOf(use.split("/").at(-1) ?? use);
  return html`<li class="card">
    <h2>${title}</h2>
    <p class="muted">${withCode(description.split("\n\n")[0])}</p>
    <a class="button" href=${linkTo("new", "packs", use)} aria-label="Use ${title}">Use</a>
  </li>`;
}

/** The page at `#/gallery`. */
@customElement("ll-gallery")
export class GalleryPage extends PageElement {
  constructor() {
    super();
    this.follow(packs.changed);
    void packs.run();
  }

  protected override render(): unknown {
    if (packs.failure) return emptyState("The packs could not be listed", packs.failure);
    if (!packs.answer) return loading;
    const isGame = ({ use }: PackOffer): number => Number(!use.includes("/"));
    const sorted = [...packs.answer].sort(
      (one, other) => isGame(one) - isGame(other) || compareNames(one.use, other.use),
    );
    return html`<div class="page-head">
        <div>
          <h1>Packs</h1>
          <p class="muted">Ready-made rules. Tell one which devices to use, and it does the rest.</p>
        </div>
      </div>
      <ul class="gallery">${sorted.map(offer)}</ul>`;
  }
}

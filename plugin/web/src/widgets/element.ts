import { LitElement } from "lit";

interface Source<Detail> {
  listen(listener: (detail: Detail) => void): () => void;
}

/** The base of the dashboard's elements. They render into the page itself, and so share its style sheet and labels. */
export class PageElement extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  /**
   * Listens to a signal or topic while this element is on the page, and renders again when it speaks. If there is a
   * `matters`, only when that gives true.
   */
  protected follow<Detail>(source: Source<Detail>, matters?: (detail: Detail) => boolean): void {
    let stop: (() => void) | undefined;
    this.addController({
      hostConnected: () => {
        stop = source.listen((detail) => {
          if (!matters || matters(detail)) this.requestUpdate();
        });
      },
      hostDisconnected: () => stop?.(),
    });
  }
}

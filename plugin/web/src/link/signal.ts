/** A list of listeners. One that throws is reported, and does not keep the others from hearing. */
export class Signal<Detail = void> {
  readonly #listeners = new Set<(detail: Detail) => void>();

  get hasListeners(): boolean {
    return this.#listeners.size > 0;
  }

  /** Gives the function that stops listening. */
  listen(listener: (detail: Detail) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(detail: Detail): void {
    for (const listener of [...this.#listeners]) {
      try {
        if (this.#listeners.has(listener)) listener(detail);
      } catch (error) {
        reportError(error);
      }
    }
  }
}

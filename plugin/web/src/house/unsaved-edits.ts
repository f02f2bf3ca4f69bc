/** What the rest of the dashboard may know of unsaved work, without loading the editor or the forms. */

import { Signal } from "../link/signal";

const counters: (() => number)[] = [];

export const unsavedEdits = {
  /** `counter` gives how many files or forms have some. */
  include: (counter: () => number): void => void counters.push(counter),
  count: (): number => counters.reduce((sum, counter) => sum + counter(), 0),
  changed: new Signal(),
};

addEventListener("beforeunload", (event) => {
  if (unsavedEdits.count() > 0) event.preventDefault();
});

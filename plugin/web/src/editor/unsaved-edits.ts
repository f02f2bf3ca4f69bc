/** What the rest of the dashboard may know of the editor's drafts, without loading the editor. */

import { Signal } from "../link/signal";

export const unsavedEdits = {
  /** How many files have some. The editor replaces this when it is loaded. */
  count: (): number => 0,
  changed: new Signal(),
};

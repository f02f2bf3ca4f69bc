/** When the list of completions is open. */

import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  closeCompletion,
  completionStatus,
  currentCompletions,
  selectedCompletionIndex,
  setSelectedCompletion,
} from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

/** Dragging the list's scroll bar can move the focus into it. */
function isAttended(view: EditorView): boolean {
  return view.hasFocus || view.dom.querySelector(".cm-tooltip-autocomplete:focus-within") !== null;
}

/** Whether all that is offered is the word that has been typed. Such a list only hides things, and swallows Enter. */
function hasNothingToAdd(state: EditorState): boolean {
  const offers = currentCompletions(state);
  if (offers.length === 0) return false;
  const { head } = state.selection.main;
  const word = /[\w.>]*$/.exec(state.sliceDoc(Math.max(0, head - 200), head))?.[0];
  // A field is offered without what stands before its dot.
  const endings: unknown[] = [word, word?.split(".").at(-1)];
  return offers.every((offer) => endings.includes(offer.apply ?? offer.label));
}

/**
 * On losing the focus, CodeMirror closes only a list that is showing. One that is still on its way would open
 * afterwards, and nothing would close it. So this looks at every update.
 */
const closeWhenUseless = EditorView.updateListener.of(({ view }) => {
  if (completionStatus(view.state) === null) return;
  if (!isAttended(view) || hasNothingToAdd(view.state)) closeCompletion(view);
});

function acceptChosenOrFirst(view: EditorView): boolean {
  if (currentCompletions(view.state).length === 0) return false;
  if (selectedCompletionIndex(view.state) === null) view.dispatch({ effects: setSelectedCompletion(0) });
  return acceptCompletion(view);
}

/** It must come before any other use of Tab. */
export function completionList(source: CompletionSource): Extension {
  return [
    // With nothing chosen at first, Enter ends the line and leaves what was typed alone.
    autocompletion({ override: [source], icons: false, selectOnOpen: false, interactionDelay: 0 }),
    keymap.of([{ key: "Tab", run: acceptChosenOrFirst }]),
    closeWhenUseless,
  ];
}

import { EditorView } from "@codemirror/view";

/** Left to itself, Chromium replaces a selection with an element that has a style, which the page's policy forbids. */
export const plainInsertion = EditorView.domEventHandlers({
  beforeinput({ inputType, data, isComposing }, view) {
    const { readOnly, selection } = view.state;
    if (inputType !== "insertText" || data === null || isComposing || readOnly || selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { scrollIntoView: true, userEvent: "input.type" });
    return true;
  },
});

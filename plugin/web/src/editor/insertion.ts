import { EditorView } from "@codemirror/view";

/**
 * Makes an insertion of several lines, or over a selection, directly in the text. Left to the browser, as dictation
 * and phone keyboards leave it, the page's elements are rearranged, and reading them back can damage other lines.
 */
export const plainInsertion = EditorView.domEventHandlers({
  beforeinput({ inputType, data, isComposing }, view) {
    if (inputType !== "insertText" || data === null || isComposing || view.state.readOnly) return false;
    if (view.state.selection.main.empty && !/[\r\n]/.test(data)) return false;
    view.dispatch(view.state.replaceSelection(data), { scrollIntoView: true, userEvent: "input.type" });
    return true;
  },
});

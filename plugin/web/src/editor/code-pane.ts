import { closeCompletion } from "@codemirror/autocomplete";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import type { Problem } from "../house/checker";
import type { Draft } from "./draft";
import { editorRoot } from "./look";
import { offsetOf, toDiagnostic } from "./marks";
import { checker } from "./workspace";

/** CodeMirror, showing one draft at a time with the loader's problems marked in it. */
export class CodePane {
  readonly #view: EditorView;
  #draft: Draft | null = null;
  #marked: Problem[] | null = null;

  constructor(host: Element) {
    this.#view = new EditorView({
      ...editorRoot(host),
      dispatchTransactions: (transactions, view) => {
        // The draft comes first, since a listener to the view may dispatch the next transaction.
        for (const transaction of transactions) this.#draft?.apply(transaction);
        view.update(transactions);
        if (transactions.some((transaction) => transaction.docChanged)) checker.checkSoon();
      },
    });
  }

  /** Catches up with the draft and the checker. */
  show(draft: Draft): void {
    const view = this.#view;
    if (draft.state !== view.state) {
      const isSameFile = draft === this.#draft;
      const { scrollTop } = view.scrollDOM;
      // CodeMirror would go on to place an open list, in a text that it was not made for. No draft is to hear of this.
      this.#draft = null;
      closeCompletion(view);
      this.#draft = draft;
      this.#marked = null;
      view.setState(draft.state);
      // A draft's state includes the list that was open when it was last shown.
      closeCompletion(view);
      if (isSameFile) view.scrollDOM.scrollTop = scrollTop;
      else view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }) });
    }
    // While a check is out of date, the old marks move along with the text.
    if (!checker.isCurrent || checker.problems === this.#marked) return;
    this.#marked = checker.problems;
    const here = checker.problems.filter((problem) => problem.file === draft.path);
    const diagnostics = here.map((problem) => toDiagnostic(view.state.doc, problem));
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }

  goTo(line: number, column?: number): void {
    const anchor = offsetOf(this.#view.state.doc, line, column);
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }
}

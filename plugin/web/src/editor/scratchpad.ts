import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { html, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { ask, RequestError, reasonOf } from "../link/rest";
import { topic } from "../link/topics";
import { PageElement } from "../widgets/element";
import { shorten } from "../widgets/format";
import { withPlaces } from "../widgets/source-link";
import { veiledWords } from "../widgets/veil";
import { completionList } from "./completion-list";
import { completeExpression } from "./expression-completion";
import { plainInsertion } from "./insertion";
import { editorRoot, look } from "./look";

const SHORTEST_INTERVAL_MS = 300;
/** An expression may read the time. */
const CLOCK_INTERVAL_MS = 5000;
const LONGEST_ANSWER = 10_000;

/** Kept across visits to the page. */
let expression = "";

interface Answer {
  /** The expression that it is to. */
  question: string;
  text: string;
  isError?: boolean;
  isPrivate?: boolean;
}

function spell(value: unknown): string {
  const line = JSON.stringify(value ?? null);
  return shorten(line.length > 60 ? JSON.stringify(value, null, 2) : line, LONGEST_ANSWER);
}

async function answerTo(question: string): Promise<Answer> {
  if (question.trim() === "") return { question, text: "" };
  try {
    const reply = await ask<{ value: unknown; word: string | null; private: boolean }>("eval", { expr: question });
    return { question, text: reply.word ?? spell(reply.value), isPrivate: reply.private };
  } catch (error) {
    const isPrivate = error instanceof RequestError && error.isPrivate;
    return { question, text: reasonOf(error), isError: true, isPrivate };
  }
}

/** Evaluates an expression on the running house, again whenever it or the house changes. */
@customElement("ll-scratchpad")
export class Scratchpad extends PageElement {
  @state() private answer: Answer = { question: "", text: "" };
  #view: EditorView | null = null;
  #clock = 0;
  #isBusy = false;
  #isStale = false;

  constructor() {
    super();
    const evaluate = (): boolean => {
      void this.#evaluate();
      return false;
    };
    this.follow(topic("entities"), evaluate);
    this.follow(topic("variables"), evaluate);
    this.follow(topic("rules"), evaluate);
  }

  protected override render(): TemplateResult {
    const { question, text, isError, isPrivate } = this.answer;
    const words = isError ? withPlaces(text) : text;
    const output = isPrivate ? veiledWords(`answer ${question}`, "the answer", words) : words;
    return html`<section class="panel card" aria-label="Scratchpad">
      <header><h2>Scratchpad</h2></header>
      <div class="expression"></div>
      <output class=${isError ? "bad" : ""}>${output}</output>
    </section>`;
  }

  protected override firstUpdated(): void {
    this.#view = new EditorView({
      ...editorRoot(this.querySelector(".expression") as Element),
      doc: expression,
      extensions: [
        look,
        history(),
        plainInsertion,
        placeholder("An expression, on live state"),
        completionList(completeExpression),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Expression" }),
        EditorView.updateListener.of((update) => {
          expression = update.state.doc.toString();
          if (update.docChanged) void this.#evaluate();
        }),
      ],
    });
    void this.#evaluate();
    this.#clock = setInterval(() => document.hidden || this.#evaluate(), CLOCK_INTERVAL_MS);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearInterval(this.#clock);
    this.#view?.destroy();
  }

  async #evaluate(): Promise<void> {
    this.#isStale = true;
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (this.#isStale && this.isConnected) {
      await new Promise((resolve) => setTimeout(resolve, SHORTEST_INTERVAL_MS));
      this.#isStale = false;
      this.answer = await answerTo(expression);
    }
    this.#isBusy = false;
  }
}

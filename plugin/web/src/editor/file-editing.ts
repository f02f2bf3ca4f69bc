/** The behaviour of the editor on one file. */

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, indentService } from "@codemirror/language";
import { nextDiagnostic } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { scriptLanguage } from "../script/language";
import { completionList } from "./completion-list";
import { completeScript } from "./expression-completion";
import { plainInsertion } from "./insertion";
import { look } from "./look";
import type { Surroundings } from "./vocabulary";
import { completeYaml } from "./yaml-completion";

/** A new line starts under the one before, or further in after a key whose value is yet to come. */
const yamlIndentation = indentService.of((context, position) => {
  const before = context.state.sliceDoc(context.state.doc.lineAt(position).from, position);
  if (before.trim() === "") return undefined;
  const opensBlock = /^[^#]*:( +[|>][-+]?)? *$/.test(before);
  return opensBlock ? before.search(/[^ -]/) + 2 : before.search(/\S/);
});

/** `kind` is the schema's definition for the top of the file. */
export function yamlSupport(kind: string, surroundings: Surroundings): Extension {
  return [yaml(), yamlIndentation, completionList(completeYaml(kind, surroundings))];
}

export function scriptSupport(surroundings: Surroundings): Extension {
  return [scriptLanguage, completionList(completeScript(surroundings))];
}

/** `support` is that for the file's language. */
export function fileEditing(path: string, support: Extension, isReadOnly: boolean): Extension {
  return [
    support,
    look,
    lineNumbers(),
    history(),
    plainInsertion,
    search({ top: true }),
    bracketMatching(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    keymap.of([{ key: "F8", run: nextDiagnostic }, indentWithTab, ...defaultKeymap, ...searchKeymap, ...historyKeymap]),
    EditorState.readOnly.of(isReadOnly),
    EditorView.contentAttributes.of({
      tabindex: "0",
      "aria-label": `Text of ${path}`,
      "aria-description": "Tab indents. To leave, press Escape and then Tab.",
    }),
  ];
}

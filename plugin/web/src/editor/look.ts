/** CodeMirror in the dashboard's colours. */

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const wash = (colour: string, percent: number): string => `color-mix(in srgb, var(${colour}) ${percent}%, transparent)`;

const theme = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-content": { padding: "8px 0", caretColor: "var(--accent)" },
  ".cm-line": { padding: "0 10px" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-gutters": { border: "none", background: "var(--surface)", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { paddingLeft: "14px" },
  ".cm-activeLine": { background: wash("--flame", 9) },
  ".cm-activeLineGutter": { background: "none", color: "var(--accent)" },
  "::selection": { background: wash("--flame", 35) },
  ".cm-searchMatch": { background: wash("--flame", 30) },
  "&.cm-focused .cm-matchingBracket": { background: wash("--flame", 30) },
  ".cm-lintRange-error": { background: wash("--bad", 14), textDecoration: "underline wavy var(--bad)" },
  ".cm-lintRange-warning": { background: "none", textDecoration: "underline wavy var(--accent)" },
  ".cm-tooltip": {
    border: "1px solid var(--line)",
    borderRadius: "8px",
    background: "var(--surface)",
    boxShadow: "0 8px 28px #0004",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { padding: "4px", fontFamily: "var(--mono)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 8px", borderRadius: "5px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": { background: wash("--flame", 28), color: "inherit" },
  ".cm-completionMatchedText": { color: "var(--accent)", fontWeight: "bold", textDecoration: "none" },
  ".cm-completionDetail": { float: "right", marginLeft: "2em", color: "var(--muted)", fontStyle: "normal" },
  ".cm-tooltip.cm-completionInfo": { padding: "6px 10px", whiteSpace: "normal" },
  ".cm-diagnostic": { maxWidth: "60ch", padding: "6px 10px" },
  ".cm-panels": { borderColor: "var(--line)", background: "var(--raised)", color: "var(--text)" },
  ".cm-textfield, .cm-button": {
    border: "1px solid var(--edge)",
    borderRadius: "6px",
    background: "var(--surface)",
    color: "var(--text)",
    fontSize: "90%",
  },
  ".cm-panel.cm-search [name=close]": { color: "var(--text)" },
});

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--code-key)" },
  { tag: [tags.string, tags.attributeValue], color: "var(--code-text)" },
  { tag: [tags.typeName, tags.labelName, tags.keyword, tags.meta], color: "var(--code-mark)" },
  { tag: tags.className, color: "var(--code-type)" },
  { tag: tags.number, color: "var(--code-number)" },
  { tag: tags.function(tags.definition(tags.variableName)), color: "var(--code-key)", fontWeight: "bold" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: tags.punctuation, color: "var(--muted)" },
]);

export const look = [theme, syntaxHighlighting(colours)];

/**
 * The root for an editor in `host`. In a shadow root CodeMirror uses a constructed style sheet; elsewhere it adds a
 * `<style>`, which the Content-Security-Policy forbids.
 */
export function editorRoot(host: Element): { root: ShadowRoot; parent: ShadowRoot } {
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  return { root, parent: root };
}

import { html, nothing, type TemplateResult } from "lit";
import { editorText } from "../house/file-text";
import type { Stored } from "../house/stored";
import { comparison } from "../widgets/comparison";
import type { Draft } from "./draft";

/** What has happened to a draft's file elsewhere, or why it cannot be saved. */
export function fileNotice(draft: Draft, take: (theirs: Stored) => void, saveOver: (theirs: Stored) => void): unknown {
  const theirs = draft.conflict;
  if (theirs) {
    const isGone = theirs.etag === null;
    return html`<div class="notice">
      <p>This file was ${isGone ? "deleted" : "changed"} elsewhere${draft.isEdited ? " while you were editing it" : ""}.</p>
      <button class="small" @click=${() => take(theirs)}>${isGone ? "Let it go" : "Take that version"}</button>
      <button class="small" @click=${() => saveOver(theirs)}>${isGone ? "Save it again" : "Save mine over it"}</button>
      ${isGone ? nothing : differences(draft, theirs)}
    </div>`;
  }
  if (draft.isFaithful) return nothing;
  return html`<div class="notice">
    <p>This file is neither UTF-8 nor UTF-16, so saving it here would damage it. Convert it in another editor.</p>
  </div>`;
}

function differences(draft: Draft, theirs: Stored): TemplateResult {
  return html`<details>
    <summary>Compare: that version has the lines with −, and yours those with +</summary>
    ${comparison("The two versions", editorText(theirs.file.raw), draft.state.doc.toString())}
  </details>`;
}

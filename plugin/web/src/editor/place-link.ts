import { html, nothing } from "lit";
import { linkTo } from "../shell/router";
import { workspace } from "./workspace";

/** A link that puts the cursor there, unless the place is outside the house's files. */
export function placeLink({ file, line, column = 1 }: { file: string; line: number; column?: number }): unknown {
  if (!file) return nothing;
  return workspace.paths.includes(file)
    ? html`<a class="source" href=${linkTo("editor", file, line, column)}>${file}:${line}</a>`
    : html`<span class="source">${file}:${line}</span>`;
}

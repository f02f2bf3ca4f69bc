import { html, nothing } from "lit";
import { connection } from "../link/connection";
import { linkTo } from "../shell/router";

/** A place such as `house.yaml:12`. For an admin it leads to the editor, unless it is in a pack outside the house. */
export function sourceLink(source: string | null | undefined): unknown {
  const [, file, line] = /^(.*?):(\d+)(?::\d+)?$/.exec(source ?? "") ?? [];
  if (!file) return nothing;
  const short = `${file.split("/").slice(-2).join("/")}:${line}`;
  const isInHouse = !file.startsWith("/") && !file.startsWith("..");
  return isInHouse && connection.may("admin")
    ? html`<a class="source" href=${linkTo("editor", file, line)}>${short}</a>`
    : html`<span class="source">${short}</span>`;
}

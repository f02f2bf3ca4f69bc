import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { until } from "lit/directives/until.js";
import { readFailure, send } from "../link/rest";
import { PageElement } from "../widgets/element";
import { sourceLink } from "../widgets/source-link";

/** The entry of a YAML map that begins on this line, without the indentation that all of it has. */
export function entryAt(text: string, line: number): string {
  const lines = text.split(/\r?\n/).slice(line - 1);
  const depthOf = (each: string) => each.search(/\S/);
  const depth = depthOf(lines[0] ?? "");
  const end = lines.findIndex((each, at) => at > 0 && depthOf(each) >= 0 && depthOf(each) <= depth);
  const own = end < 0 ? lines : lines.slice(0, end);
  return own
    .map((each) => each.slice(depth))
    .join("\n")
    .trimEnd();
}

async function ruleText(source: string): Promise<string> {
  const [, file, line] = /^(.*?):(\d+)(?::\d+)?$/.exec(source) ?? [];
  try {
    return entryAt(await (await send(`api/v1/file?path=${encodeURIComponent(file)}`)).text(), Number(line));
  } catch (error) {
    return readFailure("The rule", error);
  }
}

/** An automation as it was imported, and its rule as it is now. */
@customElement("ll-side-by-side")
export class SideBySide extends PageElement {
  @property({ attribute: false }) original = "";
  /** Where the rule is, such as `imported/automations.yaml:12`. */
  @property({ attribute: false }) source = "";

  protected override render(): TemplateResult {
    const pane = (title: string, text: unknown, link: unknown = nothing) =>
      html`<section aria-label=${title}><h4>${title} ${link}</h4><pre tabindex="0">${text}</pre></section>`;
    return html`${this.original ? pane("The automation, as imported", this.original) : nothing}
    ${this.source ? pane("The rule", until(ruleText(this.source), "Loading…"), sourceLink(this.source)) : nothing}`;
  }
}

import { html, type TemplateResult } from "lit";
import { linkTo } from "../shell/router";
import { icon } from "./icons";

/** Leads to the timeline of an entity, a variable or a rule. */
export function whyLink(name: string): TemplateResult {
  return html`<a class="why-link" href=${linkTo("why", name)}>${icon("clock")}Why? See its timeline</a>`;
}

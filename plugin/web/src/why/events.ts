/** Draws the journal's events, each with its chain of causes. The timeline and the editor's replay share it. */

import { html, nothing, type TemplateResult } from "lit";
import { linkTo } from "../shell/router";
import { inHouseTime } from "../widgets/format";
import { type IconName, icon } from "../widgets/icons";
import { withCode } from "../widgets/parts";
import { sourceLink } from "../widgets/source-link";

export interface Line {
  at: number;
  text: string;
  source: string | null;
}

export interface JournalEvent extends Line {
  subject: string;
  kind: "changed" | "commanded" | "failed" | "fired" | "blocked" | "counting";
  /** From the nearest cause back to the first. */
  because: Line[];
  so: Line[];
}

const ICONS: Record<JournalEvent["kind"], IconName> = {
  changed: "check",
  commanded: "bolt",
  failed: "alert",
  fired: "play",
  blocked: "close",
  counting: "clock",
};

const DATE: Intl.DateTimeFormatOptions = { weekday: "short", day: "numeric", month: "short" };
const CLOCK: Intl.DateTimeFormatOptions = { hour: "numeric", minute: "2-digit", second: "2-digit" };

export function dayOf(time: number): string {
  return inHouseTime(time, { weekday: "long", day: "numeric", month: "long" });
}

/** To the second, with the date unless that is also the date of `context`. */
export function moment(time: number, context: number): TemplateResult {
  const words = inHouseTime(time, dayOf(time) === dayOf(context) ? CLOCK : { ...DATE, ...CLOCK });
  return html`<time datetime=${new Date(time).toISOString()}>${words}</time>`;
}

function chain(word: string, lines: Line[], start: number): TemplateResult[] {
  return lines.map((line, index) => {
    const isSameSecond = Math.floor(line.at / 1000) === Math.floor((lines[index - 1]?.at ?? start) / 1000);
    return html`<li>
      <em>${word}</em> ${isSameSecond ? nothing : html`at ${moment(line.at, start)}`} ${withCode(line.text)}
      ${sourceLink(line.source)}
    </li>`;
  });
}

/** `context` is a time whose date goes without saying. An event of any subject but `own` links to its timeline. */
export function eventItem(event: JournalEvent, context: number, own = ""): TemplateResult {
  const { at, kind, subject } = event;
  const links = [...chain("because", event.because, at), ...chain("so", event.so, at)];
  return html`<li class="event ${kind}">
    <span class="mark" role="img" aria-label=${kind}>${icon(ICONS[kind] ?? "question")}</span>
    <div>
      <p class="headline">${withCode(event.text)}</p>
      <p class="whence">
        ${moment(at, context)} ${sourceLink(event.source)}
        ${subject === own ? nothing : html`<a href=${linkTo("why", subject)}>Timeline of ${subject}</a>`}
      </p>
      ${links.length > 0 ? html`<ul class="chain">${links}</ul>` : nothing}
    </div>
  </li>`;
}

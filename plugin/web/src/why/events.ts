/** Draws the journal's events, each with its chain of causes. The timeline and the editor's replay share it. */

import { html, nothing, type TemplateResult } from "lit";
import { linkTo } from "../shell/router";
import { inHouseTime } from "../widgets/format";
import { type IconName, icon } from "../widgets/icons";
import { withCode } from "../widgets/parts";
import { sourceLink, withPlaces } from "../widgets/source-link";
import { privateMark, veil } from "../widgets/veil";

export interface Line {
  at: number;
  text: string;
  source: string | null;
  private: boolean;
}

export interface JournalEvent extends Line {
  subject: string;
  kind: "changed" | "commanded" | "failed" | "fired" | "blocked" | "counting";
  /** From the nearest cause back to the first. */
  because: Line[];
  so: Line[];
}

const ICONS: Record<JournalEvent["kind"] | "private", IconName> = {
  changed: "check",
  commanded: "bolt",
  failed: "alert",
  fired: "play",
  blocked: "close",
  counting: "clock",
  private: "lock",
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

function wordsOf(line: Line): unknown[] {
  return withCode(line.text).map((piece) => (typeof piece === "string" ? withPlaces(piece) : piece));
}

function chain(word: string, lines: Line[], start: number): TemplateResult[] {
  return lines.map((line, index) => {
    const isSameSecond = Math.floor(line.at / 1000) === Math.floor((lines[index - 1]?.at ?? start) / 1000);
    return html`<li>
      <em>${word}</em> ${isSameSecond ? nothing : html`at ${moment(line.at, start)}`} ${wordsOf(line)}
      ${sourceLink(line.source)}
    </li>`;
  });
}

/** As the server tells it to those who are not admins: the causes end at the first that is private. */
function withoutPrivateLinks(event: JournalEvent): JournalEvent {
  const end = event.because.findIndex((line) => line.private);
  const because = end < 0 ? event.because : event.because.slice(0, end);
  return { ...event, because, so: event.so.filter((line) => !line.private) };
}

function headingOf(event: JournalEvent, context: number, own: string): TemplateResult {
  const { at, subject } = event;
  return html`<p class="headline">${wordsOf(event)}</p>
    <p class="whence">
      ${moment(at, context)} ${sourceLink(event.source)}
      ${subject === own ? nothing : html`<a href=${linkTo("why", subject)}>Timeline of ${subject}</a>`}
    </p>`;
}

function linksOf({ at, because, so }: JournalEvent): unknown {
  const links = [...chain("because", because, at), ...chain("so", so, at)];
  return links.length > 0 ? html`<ul class="chain">${links}</ul>` : nothing;
}

/**
 * `context` is a time whose date goes without saying. An event of any subject but `own` links to its timeline. With
 * `showsOwn`, that subject is private and has been asked for, though its causes and results have not.
 */
export function eventItem(event: JournalEvent, context: number, own = "", showsOwn = false): TemplateResult {
  const isHidden = event.private && !(showsOwn && event.subject === own);
  const kind = isHidden ? "private" : event.kind;
  const key = `event ${event.at} ${event.text}`;
  const heading = headingOf(event, context, own);
  const veiledWhole = (isShown: boolean, button: TemplateResult) =>
    html`<p class="veil-note">${button} ${privateMark} ${isShown ? nothing : moment(event.at, context)}</p>
      ${isShown ? [heading, linksOf(event)] : nothing}`;
  const veiledLinks = (isShown: boolean, button: TemplateResult) =>
    html`<p class="veil-note">${button} ${privateMark} Causes or results</p>
      ${linksOf(isShown ? event : withoutPrivateLinks(event))}`;
  const hasPrivateLinks = [...event.because, ...event.so].some((line) => line.private);
  const links = hasPrivateLinks ? veil(key, "all of this event", veiledLinks) : linksOf(event);
  return html`<li class="event ${kind}">
    <span class="mark" role="img" aria-label=${kind}>${icon(ICONS[kind] ?? "question")}</span>
    <div>${isHidden ? veil(key, "all of this event", veiledWhole) : [heading, links]}</div>
  </li>`;
}

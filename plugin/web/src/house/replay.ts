/** What a replay has found, as the editor and the forms show it. */

import { html, nothing, type TemplateResult } from "lit";
import { connection } from "../link/connection";
import { eventItem, type JournalEvent, moment } from "../why/events";
import { formatTime, plural } from "../widgets/format";
import { withCode } from "../widgets/parts";

export interface Difference {
  at: number;
  change: "added" | "dropped";
  text: string;
  why: JournalEvent[];
}

export interface Replay {
  inputs: number;
  sent: number;
  from: number;
  to: number;
  /** Of all the differences, of which only the first are listed. */
  count: number;
  /** False if some of the edit cannot be replayed. */
  whole: boolean;
  remarks: string[];
  differences: Difference[];
}

export function summaryOf({ inputs, sent, from, count, whole, remarks, differences }: Replay): string {
  const basis = `${plural(inputs, "input")} since ${formatTime(from)}, when the house sent ${plural(sent, "command")}`;
  const found = `${count === 0 ? "No difference" : plural(count, "difference")}${whole ? " in" : " in what can be replayed of"}`;
  const listed = count > differences.length ? [`The first ${differences.length} are listed.`] : [];
  return [`${found} ${basis}.`, ...listed, ...remarks].join(" ");
}

export function differenceItem({ at, change, text, why }: Difference, index: number): TemplateResult {
  return html`<details class="difference ${change}" ?open=${index === 0}>
    <summary>
      <strong>${change === "added" ? "Would send" : "Would not send"}</strong> ${withCode(text)}
      ${moment(at, connection.now())}
    </summary>
    <ul class="events">${why.map((event) => eventItem(event, at, event.subject))}</ul>
    ${why.length === 0 ? html`<p class="muted">No rule had tried to send it by then.</p>` : nothing}
  </details>`;
}

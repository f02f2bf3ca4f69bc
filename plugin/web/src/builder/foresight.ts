/** What an edit will do at once, and what it would have done last week. */

import { html, nothing, type TemplateResult } from "lit";
import type { Problem } from "../house/checker";
import { differenceItem, type Replay, summaryOf } from "../house/replay";
import { connection } from "../link/connection";
import { ask, reasonOf } from "../link/rest";
import { moment } from "../why/events";
import { formatTime, plural } from "../widgets/format";
import { withCode } from "../widgets/parts";
import { veiledWords } from "../widgets/veil";

const MOST_LISTED = 20;

interface Report {
  diagnostics: Problem[];
  preview?: string[];
  /** The indices of the clauses that tell of something private. */
  private_preview?: number[];
  replay?: Replay;
  hindsight?: { obstacle?: string; from: number; runs: number; count: number; acts: { at: number; text: string }[] };
}

type Files = Record<string, string>;

/** `errors` are why the house would not take the edit. */
export async function atOnce(
  files: Files,
  signal: AbortSignal,
): Promise<{ errors: Problem[]; content: TemplateResult }> {
  const { diagnostics, preview = [], private_preview = [] } = await ask<Report>("preview", { files }, signal);
  const item = (clause: string, at: number) =>
    html`<li>${private_preview.includes(at) ? veiledWords(`clause ${clause}`, "this step", withCode(clause)) : withCode(clause)}</li>`;
  const more = preview.length > MOST_LISTED ? html`<li>and ${preview.length - MOST_LISTED} more</li>` : nothing;
  return {
    errors: diagnostics.filter(({ severity }) => severity === "error"),
    content:
      preview.length === 0
        ? html`<p>Nothing.</p>`
        : html`<p class="muted">Tried on a copy of the house as it is now:</p>
            <ul class="remarks">${preview.slice(0, MOST_LISTED).map(item)}${more}</ul>`,
  };
}

/** Null if it would only say what it lacks, and the hub has told. */
async function byJournal(files: Files, hubHasTold: boolean, signal: AbortSignal): Promise<TemplateResult | null> {
  const { replay } = await ask<Report>("replay", { files, since: "7d" }, signal);
  if (!replay) throw new Error("the house has an error");
  if (hubHasTold && !replay.whole) return null;
  return html`<p>By the journal: ${summaryOf(replay)}</p>
    <div class="differences">${replay.differences.slice(0, MOST_LISTED).map(differenceItem)}</div>`;
}

async function byHub(files: Files, rule: string, signal: AbortSignal): Promise<TemplateResult> {
  const { hindsight } = await ask<Report>("hindsight", { files, rule, since: "7d" }, signal);
  if (!hindsight) throw new Error("the house has an error");
  const { obstacle, from, runs, count, acts } = hindsight;
  if (obstacle) throw new Error(obstacle);
  const latest = acts.slice(-MOST_LISTED).reverse();
  return html`<p>
      By Home Assistant's history since ${formatTime(from)}, it would have run ${plural(runs, "time")}.
      ${count > latest.length ? `These are the latest of ${plural(count, "action")}.` : ""}
    </p>
    <ul class="remarks">${latest.map(({ at, text }) => html`<li>${moment(at, connection.now())} <code>${text}</code></li>`)}</ul>`;
}

/** One answer from each source that the house has. `rule` is given if Home Assistant should be asked about it. */
export async function lastWeek(
  files: Files,
  rule: string | null,
  signal: AbortSignal,
  show: (answer: TemplateResult) => void,
): Promise<void> {
  const attempt = async (source: string, answer: Promise<TemplateResult | null>): Promise<boolean> => {
    try {
      const content = await answer;
      if (content) show(content);
      return true;
    } catch (error) {
      show(html`<p class="muted">${source} cannot tell: ${withCode(reasonOf(error))}</p>`);
      return false;
    }
  };
  const hubHasTold = rule !== null && (await attempt("Home Assistant's history", byHub(files, rule, signal)));
  await attempt("The journal", byJournal(files, hubHasTold, signal));
}

/** The objective, and how each player is doing. */

import { html, setText } from "../../kit.js";
import { colourOf, shownName } from "./world.js";

/** @import {Score, Standings} from "./world.js" */

/** @type {Record<string, string>} */
export const OBJECTIVES = {
  none: "No objective",
  visit_all: "Visit all cells",
  tag: "Tag",
  hunt_yetis: "Hunt Yetis",
  avoid_yetis: "Avoid Yetis",
};
const MOST_ROWS = 6;

/** @param {Score} score @param {number} now */
function timerOf({ started, finished }, now) {
  const tenths = Math.floor(Math.max((finished ?? now) - (started ?? now), 0) / 100);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** How far the objective has come, for this player. @param {Standings} standings @param {Score | undefined} own */
function summarise({ objective, goal, killed, players }, own) {
  if (objective === "hunt_yetis") {
    return { text: goal ? `${killed} of ${goal} Yetis` : "No Yeti is within reach", done: killed };
  }
  if (objective === "tag") {
    const it = players.find(({ state }) => state === "TagIt");
    return { text: !it ? "" : it === own ? "You are IT!" : `${shownName(it.name)} is IT` };
  }
  if (!own) return { text: players.length === 1 ? "1 player" : `${players.length} players` };
  if (objective === "avoid_yetis") return { text: own.finished === null ? "Keep away!" : "Caught!" };
  if (objective === "visit_all") return { text: `${own.count} of ${goal} cells`, done: own.count };
  return { text: own.count === 1 ? "1 cell visited" : `${own.count} cells visited` };
}

export class Scoreboard {
  element = html("section", { class: "card scoreboard", "aria-label": "Objective", hidden: true });
  /** @type {{timer: HTMLElement, score: Score}[]} */
  #timers = [];

  /** @param {Standings | null} standings Null while the game has no players. @param {number} [ownNumber] */
  show(standings, ownNumber) {
    this.element.hidden = !standings;
    if (!standings) return;
    const { objective, goal, players } = standings;
    const own = players.find(({ number }) => number === ownNumber);
    const { text, done } = summarise(standings, own);
    const ranked = [...players].sort((one, other) => other.count - one.count);
    const shown = ranked.filter((score, rank) => rank < MOST_ROWS || score === own);
    this.#timers = [];
    this.element.dataset.state = own?.state ?? "";
    this.element.replaceChildren(
      html("h2", {}, OBJECTIVES[objective]),
      html("p", {}, own?.state === "Done" && goal ? `Done! ${text}` : text),
      goal && done !== undefined ? html("progress", { max: goal, value: done, "aria-label": "Progress" }) : "",
      html("ol", {}, ...shown.map((score) => this.#makeRow(score, objective, score === own))),
      shown.length < players.length ? html("small", {}, `and ${players.length - shown.length} more`) : "",
    );
  }

  /** @param {number} now */
  tick(now) {
    for (const { timer, score } of this.#timers) setText(timer, timerOf(score, now));
  }

  /** @param {Score} score @param {string} objective @param {boolean} isOwn */
  #makeRow(score, objective, isOwn) {
    const swatch = html("i");
    swatch.style.background = colourOf(score.number);
    const timer = html("time");
    if (objective !== "none") this.#timers.push({ timer, score });
    const count = html("b", {}, objective === "avoid_yetis" ? "" : String(score.count));
    return html("li", { class: isOwn ? "own" : "" }, swatch, html("span", {}, shownName(score.name)), count, timer);
  }
}

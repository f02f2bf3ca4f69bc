/** The objective, and how each player is doing. */

import { make } from "./dom.js";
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
function summarise({ objective, goal, players }, own) {
  if (objective === "hunt_yetis") {
    const done = players.reduce((sum, { count }) => sum + count, 0);
    return { text: goal ? `${done} of ${goal} Yetis` : "This map has no Yetis", done };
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
  element = make("section", { className: "card scoreboard", ariaLabel: "Objective", hidden: true });
  /** @type {{timer: HTMLElement, score: Score}[]} */
  #timers = [];

  /** @param {Standings} standings @param {number} ownNumber */
  show(standings, ownNumber) {
    const { objective, goal, players } = standings;
    const own = players.find(({ number }) => number === ownNumber);
    const { text, done } = summarise(standings, own);
    const ranked = [...players].sort((one, other) => other.count - one.count);
    const shown = ranked.filter((score, rank) => rank < MOST_ROWS || score === own);
    this.#timers = [];
    this.element.hidden = false;
    this.element.dataset.state = own?.state ?? "";
    this.element.replaceChildren(
      make("h2", {}, OBJECTIVES[objective]),
      make("p", {}, own?.state === "Done" ? `Done! ${text}` : text),
      goal && done !== undefined ? make("progress", { max: goal, value: done, ariaLabel: "Progress" }) : "",
      make("ol", {}, ...shown.map((score) => this.#makeRow(score, objective, score === own))),
      shown.length < players.length ? make("small", {}, `and ${players.length - shown.length} more`) : "",
    );
  }

  /** @param {number} now */
  tick(now) {
    for (const { timer, score } of this.#timers) {
      const text = timerOf(score, now);
      if (timer.textContent !== text) timer.textContent = text;
    }
  }

  /** @param {Score} score @param {string} objective @param {boolean} isOwn */
  #makeRow(score, objective, isOwn) {
    const swatch = make("i");
    swatch.style.background = colourOf(score.number);
    const timer = make("time");
    if (objective !== "none") this.#timers.push({ timer, score });
    const count = make("b", {}, objective === "avoid_yetis" ? "" : String(score.count));
    return make("li", { className: isOwn ? "own" : "" }, swatch, make("span", {}, shownName(score.name)), count, timer);
  }
}

/** Lights Out as a house at dusk, whose windows are the cells. It only draws the `puzzle` feed and sends commands. */

import { ask, button, html, ignoreSecondTaps, reasonOf, setText, WATCH_ONLY } from "../../kit.js";
import { createHouse } from "./house.js";

/**
 * @typedef {object} Puzzle
 * @property {number} rows
 * @property {number} columns
 * @property {"classic" | "merlin"} pattern
 * @property {boolean[]} lights
 * @property {"idle" | "playing" | "won"} status
 * @property {number} moves
 * @property {number[]} solution
 * @property {boolean} practising
 * @property {boolean} can_undo
 */

const WORDS = {
  classic: {
    title: "Lights Out",
    rules: "Each window switches itself and its neighbours. Put them all out, and the house can sleep.",
    won: "Good night!",
  },
  merlin: {
    title: "Magic Square",
    rules: "A corner switches its quarter, an edge its side, and the centre a cross. Light all but the centre.",
    won: "Magic!",
  },
};

/** @param {Puzzle} puzzle */
function progress({ status, lights, moves, practising }) {
  if (status === "idle") return "Ready when you are.";
  if (status === "won") return `Won in ${moves} ${moves === 1 ? "move" : "moves"}.`;
  const lit = lights.filter(Boolean).length;
  return `${practising ? "Practice: " : ""}${lit} ${lit === 1 ? "window is" : "windows are"} lit.`;
}

/**
 * @param {HTMLElement} element
 * @param {import("lamplighter").PackClient} client
 */
export default function mount(element, client) {
  const mayPlay = client.permission !== "read";
  const title = html("h1");
  const rules = html("p", { class: "rules" });
  const moves = html("strong");
  const status = html("p", { class: "status", role: "status" });
  const refusal = html("p", { class: "refusal", role: "alert" });
  const cheer = html("p", { class: "cheer" });
  let isUnderWay = false;

  // Commands go one after another, so that quick presses arrive, and are undone, in their order.
  let sent = Promise.resolve();
  /** @param {string | number} command */
  function send(command) {
    if (!mayPlay) return;
    setText(refusal, "");
    sent = sent.then(() => client.set("command", command)).catch((error) => setText(refusal, reasonOf(error)));
  }

  /**
   * It is never `disabled`, which would drop the keyboard's focus just as the last undo is made.
   * @param {string} label
   * @param {() => unknown} act
   */
  function control(label, act) {
    const made = button(label, () => made.ariaDisabled === "true" || act());
    return made;
  }

  const start = control("Start", async () => {
    if (!isUnderWay || (await ask(element, "Give up this puzzle for a new one?", "New puzzle"))) send("start");
  });
  const hint = control("Hint", () => send("hint"));
  const undo = control("Undo", () => send("undo"));
  for (const each of [hint, undo]) each.toggleAttribute("data-runs");
  const house = createHouse(send);

  element.className = "lights-out";
  element.hidden = true;
  element.append(
    html("header", {}, title, rules),
    html(
      "div",
      { class: "scene" },
      html("div", { class: "stars" }),
      html("div", { class: "moon" }),
      html("div", { class: "street" }, house.element),
      cheer,
    ),
    html(
      "div",
      { class: "panel" },
      html("p", { class: "moves" }, html("span", {}, "Moves"), " ", moves),
      status,
      html("div", { class: "buttons" }, start, hint, undo),
      mayPlay ? refusal : html("p", { class: "watching" }, WATCH_ONLY),
    ),
  );
  ignoreSecondTaps(element);

  client.feed("puzzle", (/** @type {Puzzle} */ puzzle) => {
    const words = WORDS[puzzle.pattern];
    const hasPuzzle = puzzle.status === "playing" && !puzzle.practising;
    isUnderWay = hasPuzzle && puzzle.moves > 0;
    element.hidden = false;
    element.dataset.status = puzzle.status;
    setText(title, words.title);
    setText(rules, words.rules);
    setText(cheer, puzzle.status === "won" ? words.won : "");
    setText(moves, String(puzzle.moves));
    setText(status, progress(puzzle));
    // The game has moved on, or the connection is back.
    setText(refusal, "");
    setText(start, hasPuzzle || puzzle.status === "won" ? "Start another" : "Start");
    start.classList.toggle("primary", !hasPuzzle);
    start.ariaDisabled = String(!mayPlay);
    hint.ariaDisabled = String(!mayPlay || puzzle.status !== "playing");
    undo.ariaDisabled = String(!mayPlay || !puzzle.can_undo);
    house.show(puzzle);
  });
}

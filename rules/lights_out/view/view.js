/** Lights Out as a house at dusk, whose windows are the cells. It only draws the `puzzle` feed and sends commands. */

import { createHouse } from "./house.js";
import { make } from "./make.js";

/**
 * @typedef {object} Puzzle
 * @property {number} rows
 * @property {number} columns
 * @property {"classic" | "merlin"} pattern
 * @property {boolean[]} lights
 * @property {"idle" | "playing" | "won"} status
 * @property {number} moves
 * @property {number[]} solution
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
function progress({ status, lights, moves }) {
  if (status === "idle") return "Ready when you are.";
  if (status === "won") return `Won in ${moves} ${moves === 1 ? "move" : "moves"}.`;
  const lit = lights.filter(Boolean).length;
  return lit === 1 ? "1 window is lit." : `${lit} windows are lit.`;
}

/**
 * @param {HTMLElement} element
 * @param {import("lamplighter").PackClient} client
 */
export default function mount(element, client) {
  const mayPlay = client.permission !== "read";
  const title = make("h1");
  const rules = make("p", "rules");
  const moves = make("strong");
  const status = make("p", "status");
  const refusal = make("p", "refusal");
  status.setAttribute("role", "status");
  refusal.setAttribute("role", "alert");

  // Commands go one after another, so that quick presses arrive, and are undone, in their order.
  let sent = Promise.resolve();
  /** @param {string | number} command */
  function send(command) {
    refusal.textContent = mayPlay ? "" : "You can watch this game, but not play it.";
    if (!mayPlay) return;
    sent = sent
      .then(() => client.set("command", command))
      .catch((error) => {
        refusal.textContent = error.message;
      });
  }

  /**
   * It is never `disabled`, which would drop the keyboard's focus just as the last undo is made.
   * @param {string} label
   * @param {string} command
   */
  function button(label, command) {
    const made = make("button", "", label);
    made.addEventListener("click", () => made.ariaDisabled === "true" || send(command));
    return made;
  }

  const start = button("Start", "start");
  const hint = button("Hint", "hint");
  const undo = button("Undo", "undo");
  const house = createHouse(send);
  const counter = make("p", "moves", make("span", "", "Moves"), " ", moves);
  const panel = make("div", "panel", counter, status, make("div", "buttons", start, hint, undo), refusal);
  const street = make("div", "street", house.element);
  const cheer = make("p", "cheer");
  const scene = make("div", "scene", make("div", "stars"), make("div", "moon"), street, cheer);
  element.className = "lights-out";
  element.hidden = true;
  element.append(make("header", "", title, rules), scene, panel);

  client.feed("puzzle", (/** @type {Puzzle} */ puzzle) => {
    const isPlaying = puzzle.status === "playing";
    element.hidden = false;
    element.dataset.status = puzzle.status;
    title.textContent = WORDS[puzzle.pattern].title;
    rules.textContent = WORDS[puzzle.pattern].rules;
    cheer.textContent = puzzle.status === "won" ? WORDS[puzzle.pattern].won : "";
    moves.textContent = String(puzzle.moves);
    status.textContent = progress(puzzle);
    start.textContent = { idle: "Start", playing: "Start again", won: "Start another" }[puzzle.status];
    start.classList.toggle("primary", !isPlaying);
    start.ariaDisabled = String(!mayPlay);
    hint.ariaDisabled = String(!mayPlay || !isPlaying);
    undo.ariaDisabled = String(!mayPlay || !puzzle.can_undo);
    house.show(puzzle);
  });
}

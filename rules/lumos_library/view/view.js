/** The page of the library game. It draws the pack's feeds, and writes the player's input to `command`. */

import { ask, html, ignoreSecondTaps, reasonOf, WATCH_ONLY } from "../../kit.js";
import { commandButton } from "./buttons.js";
import { followFeeds } from "./feeds.js";
import { Input } from "./input.js";
import { showFloors, showHeader, showNotice, showStudents } from "./panels.js";
import { Stage } from "./stage.js";
import { showTalk } from "./talk.js";

const REFUSAL_MS = 2500;
const START_OVER = "Start this room over? Its torches are taken back, and its students return to their own chairs.";

function controls() {
  const arrows = ["left", "up", "down", "right"].map((way) =>
    commandButton(way, { class: way, "aria-label": `Walk ${way}` }),
  );
  /** @param {string} keys @param {string} effect */
  const help = (keys, effect) => html("span", {}, html("kbd", {}, keys), effect);
  return html(
    "div",
    { class: "controls" },
    html("div", { class: "pad", "data-repeats": true }, ...arrows),
    html(
      "p",
      { class: "keys" },
      help("← ↑ ↓ →", "walk"),
      help("Space", "place a torch"),
      help("Click", "take one back"),
    ),
    commandButton("place", { class: "primary put" }, "Place torch"),
    commandButton("restart", { class: "restart" }, "Start over"),
  );
}

/** Whether to start over would lose anything. @param {import("./feeds.js").Game} game */
const isBegun = ({ torches, students }) => torches.length > 0 || students.some(({ agrees }) => agrees !== null);

/** @param {HTMLElement} element @param {import("lamplighter").PackClient} client */
export default function mount(element, client) {
  const mayPlay = client.permission !== "read";
  const stage = new Stage();
  const header = html("header");
  const talk = html("div", { class: "talk", "aria-live": "polite" });
  const board = html("div", { class: "board", tabindex: 0, role: "application" }, stage.canvas, talk);
  const notice = html("div", { class: "notice", role: "status" });
  const students = html("section", { class: "students" });
  const floors = html("nav", { class: "floors", "aria-label": "Rooms" });
  const below = mayPlay ? controls() : html("p", { class: "watching" }, WATCH_ONLY);
  const root = html(
    "div",
    { class: "library", hidden: true },
    html("div", { class: "play" }, header, html("div", { class: "hall" }, board), notice, below),
    html("aside", {}, students, floors),
  );
  element.append(root);
  ignoreSecondTaps(element);

  let refusal = "";
  let forgetRefusal = 0;
  /** @param {string} reason */
  const showRefusal = (reason) => {
    refusal = reason;
    clearTimeout(forgetRefusal);
    if (reason) forgetRefusal = setTimeout(() => showRefusal(""), REFUSAL_MS);
    if (input.feeds) showNotice(notice, input.feeds, refusal);
  };

  /** Asks first if there is anything to lose. Another client may change the room meanwhile, so it is named. */
  async function startOver() {
    const game = input.feeds?.game;
    if (!game || (isBegun(game) && !(await ask(element, START_OVER, "Start over")))) return;
    await client.set("command", `room ${game.number}`);
  }

  const input = new Input(async (command) => {
    const sent = command === "restart" ? startOver() : client.set("command", command);
    const reason = await sent.then(() => "", reasonOf);
    showRefusal(reason);
    return !reason;
  });
  const leaving = new AbortController();
  if (mayPlay) input.listen(root, board, stage, leaving.signal);

  followFeeds(client, (feeds) => {
    const { scene, game } = feeds;
    input.follow(feeds);
    board.style.setProperty("--columns", String(scene.map[0].length));
    board.style.setProperty("--rows", String(scene.map.length));
    board.ariaLabel = `The room. The librarian is at column ${game.librarian.x}, row ${game.librarian.y}.`;
    if (root.hidden) {
      root.hidden = false;
      board.focus({ preventScroll: true });
    }
    stage.show(feeds);
    showHeader(header, feeds);
    showTalk(talk, feeds);
    showNotice(notice, feeds, refusal);
    showStudents(students, feeds);
    showFloors(floors, feeds);
    if (!mayPlay) for (const button of root.querySelectorAll("button")) button.ariaDisabled = "true";
  });

  return () => {
    leaving.abort();
    stage.close();
    clearTimeout(forgetRefusal);
  };
}

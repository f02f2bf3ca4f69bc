/** The page of the library game. It draws the pack's feeds, and writes the player's input to `command`. */

import { commandButton, make } from "./dom.js";
import { followFeeds } from "./feeds.js";
import { Input } from "./input.js";
import { showFloors, showHeader, showNotice, showStudents } from "./panels.js";
import { Stage } from "./stage.js";
import { showTalk } from "./talk.js";

const REFUSAL_MS = 2500;

function controls() {
  const arrows = ["left", "up", "down", "right"].map((way) => commandButton(`button.${way}`, way, "", `Walk ${way}`));
  /** @param {string} keys @param {string} effect */
  const help = (keys, effect) => make("span", {}, make("kbd", {}, keys), effect);
  return make(
    "div.controls",
    {},
    make("div.pad", {}, ...arrows),
    make("p.keys", {}, help("← ↑ ↓ →", "walk"), help("Space", "place a torch"), help("Click", "take one back")),
    commandButton("button.primary.put", "place", "Place torch"),
    commandButton("button.restart", "restart", "Start over"),
  );
}

/** @param {HTMLElement} element @param {import("lamplighter").PackClient} client */
export default function mount(element, client) {
  const stage = new Stage();
  const header = make("header");
  const talk = make("div.talk", { "aria-live": "polite" });
  const board = make("div.board", { tabindex: "0", role: "application" }, stage.canvas, talk);
  const notice = make("div.notice", { role: "status" });
  const students = make("section.students");
  const floors = make("nav.floors", { "aria-label": "Rooms" });
  const root = make(
    "div.library",
    { hidden: "" },
    make("div.play", {}, header, make("div.hall", {}, board), notice, controls()),
    make("aside", {}, students, floors),
  );
  element.append(root);

  let refusal = "";
  let forgetRefusal = 0;
  /** @param {string} reason */
  const showRefusal = (reason) => {
    refusal = reason;
    clearTimeout(forgetRefusal);
    if (reason) forgetRefusal = setTimeout(() => showRefusal(""), REFUSAL_MS);
    if (input.feeds) showNotice(notice, input.feeds, refusal);
  };

  const input = new Input(async (command) => {
    const reason = await client.set("command", command).then(
      () => "",
      (error) => error.message,
    );
    showRefusal(reason);
    return !reason;
  });
  const leaving = new AbortController();
  input.listen(root, board, stage, leaving.signal);

  followFeeds(client, (feeds) => {
    const { scene, game } = feeds;
    input.feeds = feeds;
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
  });

  return () => {
    leaving.abort();
    stage.close();
    clearTimeout(forgetRefusal);
  };
}

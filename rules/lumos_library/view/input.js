/** Turns keys, clicks and taps into commands. Whether they are legal is for the server to say. */

import { isSameCell, roomAfter, symbolAt } from "./feeds.js";

/** @typedef {import("./feeds.js").Feeds} Feeds @typedef {import("./feeds.js").Cell} Cell */

/** @type {Record<string, string>} */
const KEYS = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  " ": "place",
  Backspace: "remove",
  Delete: "remove",
};
/** What needs all keys for itself. */
const TAKES_KEYS = "input, textarea, select, dialog";
/** A held arrow key takes a step this often. */
const PACE_MS = 110;

/** @param {import("./feeds.js").Scene} scene @param {Cell} cell */
const isFloor = (scene, { x, y }) => ".@".includes(symbolAt(scene, x, y));

/** @param {string} key @param {Feeds} feeds */
function commandForKey(key, feeds) {
  const { game } = feeds;
  const chair = game.chairs[Number(key) - 1];
  if (chair) return `seat ${game.talking_to} ${chair.x} ${chair.y}`;
  const onward = key === "Enter" && game.result && roomAfter(feeds);
  return onward ? `visit ${onward.number}` : KEYS[key];
}

/** @param {Cell} cell @param {Feeds} feeds @param {string} previous The command before. */
function commandForCell(cell, { scene, game }, previous) {
  const walk = `walk ${cell.x} ${cell.y}`;
  const student = game.students.find((each) => isSameCell(each, cell));
  if (game.torches.some((torch) => isSameCell(torch, cell))) return `remove ${cell.x} ${cell.y}`;
  if (student) return student.agrees === null ? walk : `ask ${student.letter}`;
  // A second click need not wait for the walk to end. It names its cell, since others can move the librarian too.
  if (isSameCell(game.librarian, cell) || previous === walk) return `go ${cell.x} ${cell.y}, place`;
  return isFloor(scene, cell) ? walk : null;
}

export class Input {
  /** @type {Feeds | null} */
  feeds = null;
  #send;
  #sending = Promise.resolve();
  #unanswered = 0;
  #last = { command: "", at: 0 };

  /** @param {(command: string) => Promise<boolean>} send Says whether the command was accepted. */
  constructor(send) {
    this.#send = send;
  }

  /** A walk is forgotten once it has ended, there or elsewhere, or its room has been left. @param {Feeds} feeds */
  follow(feeds) {
    const { librarian, number, walking } = feeds.game;
    const hasArrived = this.#last.command === `walk ${librarian.x} ${librarian.y}`;
    const hasStopped = this.feeds?.game.walking && !walking && !this.#unanswered;
    if (hasArrived || hasStopped || number !== this.feeds?.game.number) this.#last.command = "";
    this.feeds = feeds;
  }

  /**
   * @param {HTMLElement} root Holds the buttons.
   * @param {HTMLElement} board Takes the focus.
   * @param {import("./stage.js").Stage} stage
   * @param {AbortSignal} signal Ends the listening.
   */
  listen(root, board, stage, signal) {
    document.addEventListener("keydown", (event) => this.#press(event, board), { signal });
    // A button of the dashboard that was clicked would otherwise keep the focus, and with it Space and Enter.
    document.addEventListener(
      "click",
      (event) => {
        const path = event.composedPath();
        const isOnControl = path.some((each) => each instanceof Element && each.matches("button, a"));
        if (event.detail > 0 && isOnControl && !path.includes(root)) board.focus({ preventScroll: true });
      },
      { signal },
    );
    root.addEventListener("click", ({ target }) => {
      const command = target instanceof Element && target.closest("[data-command]")?.getAttribute("data-command");
      if (!command) return;
      board.focus({ preventScroll: true });
      this.#queue(command);
      if (command.startsWith("visit")) board.scrollIntoView({ block: "nearest" });
    });

    /** @param {MouseEvent} event */
    const commandUnder = (event) => {
      const cell = stage.cellAt(event);
      return cell && this.feeds && commandForCell(cell, this.feeds, this.#last.command);
    };
    /** The free floor that the latest click was on, if it was. @type {Cell | null} */
    let floor = null;
    stage.canvas.addEventListener("click", (event) => {
      const command = commandUnder(event);
      if (command) this.#queue(command);
      const cell = stage.cellAt(event);
      floor = cell && this.feeds && isFloor(this.feeds.scene, cell) && command?.startsWith("walk") ? cell : null;
    });
    // A double click on one free cell is one thing: to put a torch there. Any other's second half is dropped, also if
    // it slips to the next cell. This listener comes before the one that drops it.
    document.addEventListener(
      "pointerdown",
      (event) => {
        const cell = stage.cellAt(event);
        stage.canvas.toggleAttribute("data-repeats", Boolean(cell && floor && isSameCell(cell, floor)));
        floor = null;
      },
      { signal, capture: true },
    );
    stage.canvas.addEventListener("pointermove", (event) => {
      const isLive = event.pointerType === "mouse" && commandUnder(event);
      stage.canvas.style.cursor = isLive ? "pointer" : "";
      stage.point(isLive ? stage.cellAt(event) : null);
    });
    stage.canvas.addEventListener("pointerleave", () => stage.point(null));
  }

  /** @param {KeyboardEvent} event @param {HTMLElement} board */
  #press(event, board) {
    const taker = [" ", "Enter"].includes(event.key) ? `${TAKES_KEYS}, button, a` : TAKES_KEYS;
    const isTaken = event.composedPath().some((each) => each instanceof Element && each.matches(taker));
    if (isTaken || event.ctrlKey || event.altKey || event.metaKey) return;
    const command = this.feeds && commandForKey(event.key, this.feeds);
    if (!command) return;
    event.preventDefault();
    board.focus({ preventScroll: true });
    const isDue = event.key.startsWith("Arrow") && !this.#unanswered && performance.now() - this.#last.at > PACE_MS;
    if (!event.repeat || isDue) this.#queue(command);
  }

  /** Commands go one at a time, so that they arrive in order. @param {string} command */
  #queue(command) {
    this.#last = { command, at: performance.now() };
    this.#unanswered++;
    this.#sending = this.#sending.then(async () => {
      if (!(await this.#send(command))) this.#last.command = "";
      this.#unanswered--;
    });
  }
}

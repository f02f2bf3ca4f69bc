/** Turns keys, clicks and taps into commands. Whether they are legal is for the server to say. */

import { isSameCell, symbolAt } from "./feeds.js";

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
/** A held arrow key takes a step this often. */
const PACE_MS = 110;

/** @param {string} key @param {import("./feeds.js").Game} game */
function commandForKey(key, game) {
  const chair = game.chairs[Number(key) - 1];
  if (chair) return `seat ${game.talking_to} ${chair.x} ${chair.y}`;
  return key === "Enter" && game.result ? "next" : KEYS[key];
}

/** @param {Cell} cell @param {Feeds} feeds @param {string} previous The command before. */
function commandForCell(cell, { scene, game }, previous) {
  const walk = `walk ${cell.x} ${cell.y}`;
  const student = game.students.find((each) => isSameCell(each, cell));
  if (game.torches.some((torch) => isSameCell(torch, cell))) return `remove ${cell.x} ${cell.y}`;
  if (student) return student.agrees === null ? walk : `ask ${student.letter}`;
  // A second click need not wait for the walk to end.
  if (isSameCell(game.librarian, cell) || previous === walk) return "place";
  return ".@".includes(symbolAt(scene, cell.x, cell.y)) ? walk : null;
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

  /**
   * @param {HTMLElement} root Holds the buttons.
   * @param {HTMLElement} board Takes the focus.
   * @param {import("./stage.js").Stage} stage
   * @param {AbortSignal} signal Ends the listening.
   */
  listen(root, board, stage, signal) {
    document.addEventListener("keydown", (event) => this.#press(event, root), { signal });
    root.addEventListener("click", ({ target }) => {
      const command = target instanceof Element && target.closest("[data-command]")?.getAttribute("data-command");
      if (!command) return;
      this.#queue(command);
      board.focus({ preventScroll: true });
      if (command.startsWith("room")) board.scrollIntoView({ block: "nearest" });
    });

    /** @param {MouseEvent} event */
    const commandUnder = (event) => {
      const cell = stage.cellAt(event);
      return cell && this.feeds && commandForCell(cell, this.feeds, this.#last.command);
    };
    stage.canvas.addEventListener("click", (event) => {
      const command = commandUnder(event);
      if (command) this.#queue(command);
    });
    stage.canvas.addEventListener("pointermove", (event) => {
      const isLive = event.pointerType === "mouse" && commandUnder(event);
      stage.canvas.style.cursor = isLive ? "pointer" : "";
      stage.point(isLive ? stage.cellAt(event) : null);
    });
    stage.canvas.addEventListener("pointerleave", () => stage.point(null));
  }

  /** @param {KeyboardEvent} event @param {HTMLElement} root */
  #press(event, root) {
    const path = event.composedPath();
    const isOurs = path.includes(root) || path[0] === document.body;
    const isForButton = path[0] instanceof HTMLButtonElement && [" ", "Enter"].includes(event.key);
    if (!isOurs || isForButton || event.ctrlKey || event.altKey || event.metaKey) return;
    const command = this.feeds && commandForKey(event.key, this.feeds.game);
    if (!command) return;
    event.preventDefault();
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

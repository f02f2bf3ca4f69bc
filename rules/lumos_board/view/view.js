/** The board game's page. It shows the feed `table` and sends moves; the pack holds every rule of the game. */

import { button, html, ignoreSecondTaps, refill, setText, WATCH_ONLY } from "../../kit.js";
import { Board } from "./board.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { makeExits } from "./exits.js";
import { keepingFocus } from "./focus.js";
import { makeLobby } from "./lobby.js";
import { drawPiece } from "./pieces.js";
import { playReveal } from "./reveal.js";
import { drawChart, drawPastGame, drawSeats } from "./scores.js";
import { makeSender } from "./sender.js";
import { describe, howToPlay } from "./words.js";

/** @import {PackClient} from "lamplighter" */
/** @import {Setup, Table} from "./types.js" */

class Page {
  /** @type {Table | null} The game that is on the server's board. */
  #current = null;
  /** @type {Table | null} The last finished game before that. */
  #result = null;
  /** @type {Table | null} The one of the two that is shown. */
  #table = null;
  /** @type {Draft | null} */
  #draft = null;
  /** What the board shows. While this stays the same, a drag or an animation goes on undisturbed. */
  #scene = "";
  /** The turn and seat for which the player has lifted the curtain. */
  #uncovered = "";
  /** The last turn in which this screen had several seats. Its curtain is needed even if all but one then leave. */
  #sharedIn = -1;
  /** The seat whose sector is at the bottom, or -1 for an onlooker. */
  #home = -1;
  #refusal = "";
  #isBeamInFlight = false;
  #stopReveal = () => {};

  #title = html("h1", { tabindex: -1 });
  #clock = html("span", { class: "clock", role: "timer" });
  #advice = html("p", { class: "advice", role: "status" });
  #problem = html("p", { class: "problem", role: "alert" });
  #seats = html("ol", { class: "seats", "aria-label": "Seats" });
  #chart = html("div");
  #past = html("div");
  #watchOnly = html("p", { class: "note" }, WATCH_ONLY);
  #controls = html("div", { class: "controls" });
  #curtain = html("div", { class: "curtain" });
  #next = button("Next turn", () => this.#send("next"), { class: "primary" });
  #back = button("I'm back", () => this.#send("back"), { class: "primary" });
  #again = button("Play again", () => this.#playAgain(), { class: "primary" });
  #ticker = setInterval(() => this.#showClock(), 250);
  #client;
  #setup;
  #board;
  #editor;
  #lobby;
  #exits;
  #send;

  /** @param {HTMLElement} view @param {PackClient} client @param {Setup} setup */
  constructor(view, client, setup) {
    this.#client = client;
    this.#setup = setup;
    this.#send = makeSender(client, setup.path, { scene: () => this.#scene, complain: this.#complain });
    this.#board = new Board(setup);
    this.#editor = new Editor(this.#board, setup);
    this.#lobby = makeLobby(view, client, this.#send);
    this.#exits = makeExits(view, this.#send);
    const buttons = [this.#next, this.#back, this.#again, this.#exits.standIns];
    this.#controls.append(this.#lobby.element, this.#editor.element, ...buttons);
    const side = [this.#watchOnly, this.#controls, this.#seats, this.#chart, this.#past, howToPlay(setup)];
    this.element = html(
      "div",
      { class: "lumos" },
      html("header", {}, this.#title, this.#advice),
      this.#clock,
      html("div", { class: "stage" }, this.#board.element, this.#curtain, this.#problem),
      html("div", { class: "side" }, ...side, this.#exits.element),
    );
  }

  close() {
    clearInterval(this.#ticker);
    this.#stopReveal();
    this.#draft?.close();
  }

  /** Forgets what went wrong while the server was away. */
  resume() {
    this.#complain("");
    this.#draft?.resume();
  }

  /** @param {Table} current @param {Table | null} result */
  show(current, result) {
    this.#current = current;
    this.#result = result;
    this.#update(() => this.#showTable(result && this.#staysWith(result, current) ? result : current));
  }

  /**
   * A player keeps the end of their game until they move on, or sit in the next.
   * @param {Table} result @param {Table} current
   */
  #staysWith(result, current) {
    const { storage } = this.#client;
    const ended = String(result.reveal?.at);
    if (storage.get("left") === ended) return false;
    if (current.phase === "lobby" || !current.seats.some((seat) => seat.yours)) {
      return this.#mayPlay && result.seats.some((seat) => seat.yours);
    }
    storage.set("left", ended);
    return false;
  }

  #playAgain() {
    this.#client.storage.set("left", String(this.#table?.reveal?.at));
    if (this.#table === this.#current) this.#send("new");
    else this.#showAgain();
  }

  #showAgain() {
    if (this.#current) this.show(this.#current, this.#result);
  }

  get #mayPlay() {
    return this.#client.permission !== "read";
  }

  /**
   * Draws the page, after a change if one is given. If that takes away the focused control, the heading gets the
   * focus, since a second Enter does nothing there.
   *
   * @param {() => void} [change]
   */
  #update(change) {
    const draw = () => {
      change?.();
      this.#refresh();
    };
    keepingFocus(this.element, draw, () => this.#title);
  }

  /** @param {Table} table */
  #showTable(table) {
    this.#table = table;
    const { phase, turn, hand, seats, reveal } = table;
    if (hand) this.#home = hand.seat;
    else if (!seats[this.#home]?.yours) this.#home = seats.findIndex((seat) => seat.yours);
    this.#board.draw(table, this.#home);

    if (seats.filter((seat) => seat.yours).length > 1) this.#sharedIn = turn;
    else if (phase !== "placing") this.#sharedIn = -1;
    const isCovered = hand !== null && this.#sharedIn === turn && this.#uncovered !== `${turn} ${hand.seat}`;
    const isEditing = hand !== null && !isCovered && !seats[hand.seat].ready && this.#mayPlay;
    const scene = JSON.stringify([phase, turn, reveal?.at, hand?.seat, isCovered, isEditing || hand?.pieces]);
    if (scene !== this.#scene) {
      this.#scene = scene;
      this.#setScene(table, isCovered, isEditing);
    }
    if (hand) this.#draft?.follow(hand.pieces);
  }

  /** @param {Table} table @param {boolean} isCovered @param {boolean} isEditing */
  #setScene(table, isCovered, isEditing) {
    const { hand, reveal, lit } = table;
    const [client, setup, board] = [this.#client, this.#setup, this.#board];
    this.#stopReveal();
    this.#draft?.close();
    this.#draft = null;
    this.#refusal = "";
    this.#isBeamInFlight = reveal !== null;
    this.#curtain.hidden = !isCovered;
    if (isCovered || !hand) this.#uncovered = "";
    board.light.replaceChildren();
    board.pieces.replaceChildren();
    board.point(null);
    board.showArcs(lit, []);

    if (reveal) {
      this.#stopReveal = playReveal({ board, setup, reveal, lit }, Math.max(0, client.now() - reveal.at), () => {
        this.#isBeamInFlight = false;
        this.#refresh();
      });
    } else if (hand && isCovered) {
      const { name } = table.seats[hand.seat];
      const lift = () => {
        this.#uncovered = `${table.turn} ${hand.seat}`;
        this.#showAgain();
      };
      this.#curtain.replaceChildren(
        html("p", {}, `Pass the screen to ${name}`),
        button(`I am ${name}`, lift, { class: "primary" }),
      );
    } else if (hand && isEditing) {
      const link = { client, setup, changed: () => this.#update(), complain: this.#complain };
      this.#draft = new Draft(hand, table.turn, link);
    } else if (hand) {
      board.pieces.append(...hand.pieces.map((piece) => drawPiece(piece, hand.seat, setup)));
    }
  }

  #refresh() {
    const table = this.#table;
    if (!table) return;
    const { phase, seats } = table;
    const [setup, isBeamInFlight] = [this.#setup, this.#isBeamInFlight];
    const { title, advice } = describe(table, setup, isBeamInFlight);
    setText(this.#title, title);
    setText(this.#advice, advice);
    setText(this.#problem, this.#draft?.trial?.problem ?? this.#refusal);
    this.#showClock();
    this.#lobby.show(table);
    this.#editor.show(this.#draft, table);
    this.#exits.show(table);
    this.#watchOnly.hidden = this.#mayPlay;
    this.#controls.hidden = this.#exits.element.hidden = !this.#mayPlay;

    const own = seats.filter((seat) => seat.yours);
    const isPlaying = phase === "placing" || phase === "revealed";
    const hasEnded = phase === "over" && !isBeamInFlight;
    this.#back.hidden = !(isPlaying && own.some((seat) => seat.away));
    this.#next.hidden = !(phase === "revealed" && own.length > 0 && this.#back.hidden);
    this.#next.disabled = own.every((seat) => seat.ready);
    this.#again.hidden = !hasEnded;
    this.element.classList.toggle("ended", hasEnded);
    this.element.style.setProperty("--colour", setup.colours[table.outcome?.winners[0] ?? Math.max(0, this.#home)]);

    const remove = this.#mayPlay ? this.#lobby.remove : undefined;
    const facts = [phase, seats, isBeamInFlight, this.#mayPlay];
    refill(this.#seats, facts, () => drawSeats(table, { setup, isBeamInFlight, remove }));
    refill(this.#chart, hasEnded && table.score_sheet, () => (hasEnded ? [drawChart(table, setup)] : []));
    const past = phase === "over" ? null : this.#result;
    refill(this.#past, past?.reveal?.at ?? null, () => (past ? [drawPastGame(past, setup)] : []));
  }

  #showClock() {
    const deadline = this.#table?.deadline;
    const seconds = Math.max(0, Math.ceil(((deadline ?? 0) - this.#client.now()) / 1000));
    setText(this.#clock, deadline ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}` : "");
    this.#clock.classList.toggle("urgent", this.#draft !== null && seconds <= 15);
  }

  /** @param {string} reason */
  #complain = (reason) => {
    this.#refusal = reason;
    this.#refresh();
  };
}

/** @param {HTMLElement} element @param {PackClient} client */
export default function mount(element, client) {
  /** @type {Page | undefined} */
  let page;
  /** @type {Table | undefined} */
  let table;
  /** @type {Table | null} */
  let result = null;
  let shownSetup = "";
  let isDue = false;

  /** Waits for the other feeds of the same update, so that a result never vanishes between two of them. */
  function show() {
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      if (table) page?.show(table, result);
    });
  }

  ignoreSecondTaps(element);
  client.feed("board", (/** @type {Setup} */ setup) => {
    // The same setup comes again after an outage.
    if (JSON.stringify(setup) === shownSetup) return page?.resume();
    shownSetup = JSON.stringify(setup);
    page?.close();
    page = new Page(element, client, setup);
    element.replaceChildren(html("div", { class: "frame" }, page.element));
    show();
  });
  client.feed("table", (/** @type {Table} */ latest) => {
    table = latest;
    show();
  });
  client.feed("result", (/** @type {Table | null} */ latest) => {
    result = latest;
    show();
  });
  return () => page?.close();
}

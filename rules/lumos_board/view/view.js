/** The board game's page. It shows the feed `table` and sends moves; every rule of the game is in the pack's YAML. */

import { Board } from "./board.js";
import { button, html, setText } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { makeLobby } from "./lobby.js";
import { drawPiece } from "./pieces.js";
import { playReveal } from "./reveal.js";
import { drawChart, drawSeats } from "./scores.js";
import { describe, howToPlay } from "./words.js";

/** @import {PackClient} from "lamplighter" */
/** @import {Send, Setup, Table} from "./types.js" */

class Page {
  /** @type {Table | null} */
  #table = null;
  /** @type {Draft | null} */
  #draft = null;
  /** What the board shows. While this stays the same, a drag or an animation goes on undisturbed. */
  #scene = "";
  /** The turn and seat for which the player has lifted the curtain. */
  #uncovered = "";
  /** The seat whose sector is at the bottom, or -1 for an onlooker. */
  #home = -1;
  #refusal = "";
  #drawnSeats = "";
  #isBeamInFlight = false;
  #stopReveal = () => {};

  #title = html("h1");
  #clock = html("span", { class: "clock", role: "timer" });
  #advice = html("p", { class: "advice", role: "status" });
  #problem = html("p", { class: "problem", role: "alert" });
  #seats = html("ol", { class: "seats", "aria-label": "Seats" });
  #chart = html("div");
  #curtain = html("div", { class: "curtain" });
  #next = button("Next turn", () => this.#send("next"), { class: "primary" });
  #back = button("I'm back", () => this.#send("back"), { class: "primary" });
  #again = button("Play again", () => this.#send("new"), { class: "primary" });
  #leave = button("Leave my seat to a bot", () => this.#confirm("leave", "Leave this game?"), { class: "quiet" });
  #end = button("End this game", () => this.#confirm("new", "End this game?"), { class: "quiet" });
  #ticker = setInterval(() => this.#showClock(), 250);
  #client;
  #setup;
  #board;
  #editor;
  #lobby;

  /** @param {PackClient} client @param {Setup} setup */
  constructor(client, setup) {
    this.#client = client;
    this.#setup = setup;
    this.#board = new Board(setup);
    this.#editor = new Editor(this.#board, setup);
    this.#lobby = makeLobby(client, this.#send);
    const controls = [this.#lobby.element, this.#editor.element, this.#next, this.#back, this.#again];
    const mayPlay = client.permission !== "read";
    this.element = html(
      "div",
      { class: "lumos" },
      html("header", {}, this.#title, this.#clock, this.#advice),
      html("div", { class: "stage" }, this.#board.element, this.#curtain, this.#problem),
      html(
        "div",
        { class: "side" },
        mayPlay && html("div", { class: "controls" }, ...controls),
        this.#seats,
        this.#chart,
        howToPlay(setup),
        mayPlay && html("div", { class: "row" }, this.#leave, this.#end),
      ),
    );
  }

  close() {
    clearInterval(this.#ticker);
    this.#stopReveal();
    this.#draft?.close();
  }

  /** @param {Table} table */
  show(table) {
    this.#table = table;
    const { phase, turn, hand, seats, reveal } = table;
    if (hand) this.#home = hand.seat;
    else if (!seats[this.#home]?.yours) this.#home = seats.findIndex((seat) => seat.yours);
    this.#board.draw(table, this.#home);

    const isShared = seats.filter((seat) => seat.yours).length > 1;
    const isCovered = hand !== null && isShared && this.#uncovered !== `${turn} ${hand.seat}`;
    const isEditing = hand !== null && !isCovered && !seats[hand.seat].ready && this.#client.permission !== "read";
    const scene = JSON.stringify([phase, turn, reveal?.at, hand?.seat, isCovered, isEditing || hand?.pieces]);
    if (scene !== this.#scene) {
      this.#scene = scene;
      this.#setScene(table, isCovered, isEditing);
    }
    if (hand) this.#draft?.follow(hand.pieces);
    this.#refresh();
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
    if (table.phase === "lobby") this.#uncovered = "";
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
        this.show(this.#table ?? table);
      };
      this.#curtain.replaceChildren(
        html("p", {}, `Pass the screen to ${name}`),
        button(`I am ${name}`, lift, { class: "primary" }),
      );
    } else if (hand && isEditing) {
      const link = { client, setup, changed: () => this.#refresh(), complain: this.#complain };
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

    const own = seats.filter((seat) => seat.yours);
    const isPlaying = phase === "placing" || phase === "revealed";
    const hasEnded = phase === "over" && !isBeamInFlight;
    this.#back.hidden = !(isPlaying && own.some((seat) => seat.away));
    this.#next.hidden = !(phase === "revealed" && own.length > 0 && this.#back.hidden);
    this.#next.disabled = own.every((seat) => seat.ready);
    this.#again.hidden = !hasEnded;
    this.#end.hidden = !isPlaying || seats.some((seat) => !seat.bot && !seat.yours && !seat.away);
    this.#leave.hidden = !(isPlaying && own.length > 0);
    this.element.classList.toggle("ended", hasEnded);
    this.element.style.setProperty("--colour", setup.colours[table.outcome?.winners[0] ?? Math.max(0, this.#home)]);

    const drawnSeats = JSON.stringify([phase, seats, isBeamInFlight]);
    if (drawnSeats === this.#drawnSeats) return;
    this.#drawnSeats = drawnSeats;
    this.#seats.replaceChildren(...drawSeats(table, { setup, send: this.#send, isBeamInFlight }));
    this.#chart.replaceChildren(...(hasEnded ? [drawChart(table, setup)] : []));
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

  /** @type {Send} */
  #send = (move, body = {}) => {
    this.#complain("");
    return this.#client
      .request(`${this.#setup.path}/${move}`, { body })
      .catch((error) => this.#complain(error.message));
  };

  /** @param {string} move @param {string} question */
  #confirm(move, question) {
    if (confirm(question)) this.#send(move, { seat: this.#table?.hand?.seat });
  }
}

/** @param {HTMLElement} element @param {PackClient} client */
export default function mount(element, client) {
  /** @type {Page | undefined} */
  let page;
  /** @type {Table | undefined} */
  let table;
  let shownSetup = "";

  client.feed("board", (/** @type {Setup} */ setup) => {
    if (JSON.stringify(setup) === shownSetup) return;
    shownSetup = JSON.stringify(setup);
    page?.close();
    page = new Page(client, setup);
    element.replaceChildren(html("div", { class: "frame" }, page.element));
    if (table) page.show(table);
  });
  client.feed("table", (/** @type {Table} */ latest) => {
    table = latest;
    page?.show(table);
  });
  return () => page?.close();
}

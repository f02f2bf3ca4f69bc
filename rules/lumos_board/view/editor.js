/** Lets the player arrange a draft with mouse, touch or keyboard, and draws it with its test beam. */

import { button, html, setText, svg } from "../../kit.js";
import { keepingFocus } from "./focus.js";
import { Knob } from "./knob.js";
import { Light } from "./light.js";
import { UNIT } from "./paths.js";
import { drawPiece, shapeOf, transformOf } from "./pieces.js";
import { reachedBy } from "./reach.js";

/** @import {Board} from "./board.js" */
/** @import {Draft} from "./draft.js" */
/** @import {Kind, Piece, Point, Setup, Table, Trial} from "./types.js" */

const NAMES = { mirror: "Mirror", lens: "Lens", prism: "Prism" };
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** A piece that is dropped further out than this goes back to the tray. */
const OFF_THE_BOARD = 1.1;
/** Pixels that a pointer may slip during a tap. */
const SLIP = 5;

/** @param {Point} from @param {Point} to */
function bearing(from, to) {
  return (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
}

export class Editor {
  /** @type {Draft | null} */
  #draft = null;
  /** @type {Trial | null} */
  #drawnTrial = null;
  /** @type {AbortController | null} Ends the gesture that is under way. */
  #gesture = null;
  #drawnKinds = "";
  #selected = -1;
  #board;
  #setup;
  #tray;
  #forPiece;
  #knob = new Knob();
  /** @type {SVGGElement[]} */
  #pieces = [];
  /** @type {HTMLInputElement} */
  #aim = html("input", { type: "range", step: 0.5, input: () => this.#draft?.aim(this.#aim.valueAsNumber) });
  #outlook = html("p", { class: "outlook" });

  /** @param {Board} board @param {Setup} setup */
  constructor(board, setup) {
    this.#board = board;
    this.#setup = setup;
    const kinds = /** @type {Kind[]} */ (Object.keys(setup.kit)).filter((kind) => setup.kit[kind] > 0);
    this.#tray = kinds.map((kind) => this.#slot(kind));
    this.#forPiece = [
      button("↺", () => this.#turnBy(-5), { "aria-label": "Turn anticlockwise", "data-repeats": true }),
      button("↻", () => this.#turnBy(5), { "aria-label": "Turn clockwise", "data-repeats": true }),
      button("Put back", () => this.#putBack()),
    ];
    this.element = html(
      "div",
      { class: "editor" },
      html("div", { class: "tray" }, ...this.#tray.map((slot) => slot.element)),
      html("div", { class: "row for-piece" }, ...this.#forPiece),
      html("label", { class: "aim" }, "Test beam", this.#aim),
      this.#outlook,
      button("Ready", () => this.#draft?.ready(), { class: "primary" }),
    );
    board.element.addEventListener("pointerdown", (event) => this.#press(event));
    // The browser would give the focus to the piece that it thinks was meant.
    board.element.addEventListener("mousedown", (event) => this.#draft && event.preventDefault());
    // Otherwise Chromium takes a quick drag for a fling, and swallows the next tap.
    for (const element of [board.element, ...this.#tray.map((slot) => slot.element)]) {
      element.addEventListener("touchmove", (event) => this.#draft && event.preventDefault(), { passive: false });
    }
  }

  /** Shows a draft, or with null lets go of the board. @param {Draft | null} draft @param {Table} table */
  show(draft, table) {
    if (draft !== this.#draft) {
      this.#gesture?.abort();
      this.#draft = draft;
      this.#drawnKinds = "none yet";
      this.#drawnTrial = null;
      this.#selected = -1;
      this.#board.showForecast(null, table);
      this.#drawOutlook(
        table.seats.map(() => 0),
        table,
      );
    }
    this.element.hidden = !draft;
    this.#board.element.classList.toggle("editing", Boolean(draft));
    if (!draft) return;
    keepingFocus(
      this.element,
      () => {
        this.#drawPieces(draft);
        this.#drawTray(draft);
      },
      () => this.#pieces[this.#selected],
    );
    Object.assign(this.#aim, { min: draft.sector.from, max: draft.sector.to, value: draft.direction });
    if (draft.trial && draft.trial !== this.#drawnTrial) this.#drawTrial(draft.trial, table);
  }

  /** @param {Draft} draft */
  #drawTray(draft) {
    for (const { kind, element, count } of this.#tray) {
      const left = Math.max(0, this.#setup.kit[kind] - draft.pieces.filter((piece) => piece.kind === kind).length);
      element.disabled = left === 0;
      setText(count, `${left} left`);
    }
  }

  /** @param {Draft} draft */
  #drawPieces(draft) {
    const kinds = String(draft.pieces.map((piece) => piece.kind));
    if (kinds !== this.#drawnKinds) {
      this.#drawnKinds = kinds;
      this.#pieces = draft.pieces.map((piece, place) => this.#movable(piece, place, draft.seat));
      this.#board.pieces.replaceChildren(...this.#pieces, this.#knob.element);
    }
    draft.pieces.forEach((piece, place) => {
      const element = this.#pieces[place];
      element.setAttribute("transform", transformOf(piece));
      element.classList.toggle("illegal", place === this.#selected && Boolean(draft.trial?.problem));
    });
    const selected = draft.pieces[this.#selected];
    for (const control of this.#forPiece) control.disabled = !selected;
    const isHeld = this.#gesture?.signal.aborted === false;
    this.#knob.show(selected, { size: this.#setup.piece_size, pixel: this.#board.pixel, isHeld });
  }

  /** @param {Trial} trial @param {Table} table */
  #drawTrial(trial, table) {
    this.#drawnTrial = trial;
    new Light(this.#board.light, trial.trails, this.#setup);
    this.#board.point(trial.direction);
    this.#board.showForecast(trial, table);
    this.#drawOutlook(trial.gains, table);
  }

  /** @param {number[]} gains @param {Table} table */
  #drawOutlook(gains, table) {
    const chips = gains.map((gain, seat) =>
      html(
        "span",
        { class: seat === this.#draft?.seat ? "gain own" : "gain", "--colour": this.#setup.colours[seat] },
        `${table.seats[seat].name} ${gain < 0 ? "−" : "+"}${Math.abs(gain).toFixed(1)}`,
      ),
    );
    this.#outlook.replaceChildren(html("small", {}, "If the beam comes your way, on average:"), ...chips);
  }

  /** @param {Kind} kind */
  #slot(kind) {
    const reach = this.#setup.piece_size * UNIT * 0.66;
    const icon = svg(
      "svg",
      { viewBox: `${-reach} ${-reach} ${2 * reach} ${2 * reach}`, "aria-hidden": true },
      svg(
        "g",
        { transform: kind === "prism" ? "translate(0 30) rotate(90)" : "rotate(35)" },
        ...shapeOf(kind, this.#setup),
      ),
    );
    const count = html("small");
    const element = html("button", { type: "button", class: "slot" }, icon, NAMES[kind], count);
    let wasDragged = false;
    element.addEventListener("click", (event) => {
      if (!this.#draft || (wasDragged && event.detail > 0)) return;
      this.#selected = this.#draft.pieces.length;
      this.#draft.add(kind);
    });
    element.addEventListener("pointerdown", (event) => {
      const draft = this.#draft;
      wasDragged = false;
      if (!draft || element.disabled) return;
      const place = draft.pieces.length;
      this.#dragPiece(event, place, (point) => {
        wasDragged = true;
        return { kind, ...point, angle: Math.round(bearing({ x: 0, y: 0 }, point)) };
      });
    });
    return { kind, element, count };
  }

  /** @param {Piece} piece @param {number} place @param {number} seat */
  #movable(piece, place, seat) {
    const element = drawPiece(piece, seat, this.#setup);
    element.setAttribute("tabindex", "0");
    element.setAttribute("role", "button");
    element.setAttribute("data-repeats", "");
    element.setAttribute("aria-label", `Your ${piece.kind}. Arrow keys move it, Q and E turn it, Delete puts it back.`);
    element.addEventListener("focus", () => this.#select(place));
    element.addEventListener("keydown", (event) => this.#obeyKey(event, place));
    return element;
  }

  /** A press turns the selected piece by its knob, moves a piece, or aims the test beam. @param {PointerEvent} press */
  #press(press) {
    if (!this.#draft || !press.isPrimary) return;
    const reached = reachedBy(
      { point: this.#board.locate(press), isTouch: press.pointerType === "touch", pixel: this.#board.pixel },
      { pieces: this.#draft.pieces, size: this.#setup.piece_size, knob: this.#knob.spot },
    );
    if (reached === null) return this.#aimAt(press);
    if (reached !== "knob") this.#select(reached);
    this.#pieces[this.#selected].focus({ preventScroll: true });
    this.#grab(press, (held, from, to) =>
      reached === "knob"
        ? { ...held, angle: Math.round(held.angle + bearing(held, to) - bearing(held, from)) }
        : shifted(held, to.x - from.x, to.y - from.y),
    );
  }

  /**
   * Starts a drag of the selected piece.
   *
   * @param {PointerEvent} press
   * @param {(held: Piece, from: Point, to: Point) => Piece} moved
   */
  #grab(press, moved) {
    const held = this.#draft?.pieces[this.#selected];
    if (!held) return;
    const from = this.#board.locate(press);
    this.#dragPiece(press, this.#selected, (to) => moved(held, from, to));
  }

  /** @param {number} place */
  #select(place) {
    this.#selected = place;
    if (this.#draft) this.#drawPieces(this.#draft);
  }

  /** @param {PointerEvent} press @param {number} place @param {(point: Point) => Piece} pieceAt */
  #dragPiece(press, place, pieceAt) {
    const draft = this.#draft;
    if (!draft) return;
    const before = draft.pieces;
    let hasMoved = false;
    this.#track(
      press,
      (event) => {
        hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLIP;
        if (!hasMoved) return;
        this.#selected = place;
        draft.drag(Object.assign([...before], { [place]: pieceAt(this.#board.locate(event)) }));
      },
      () => {
        if (!hasMoved) return;
        if (Math.hypot(draft.pieces[place].x, draft.pieces[place].y) > OFF_THE_BOARD) this.#putBack();
        else draft.drop();
      },
    );
  }

  /** A press on the bare floor of one's own sector aims the test beam. @param {PointerEvent} press */
  #aimAt(press) {
    const draft = this.#draft;
    if (!draft) return;
    const middle = (draft.sector.from + draft.sector.to) / 2;
    /** @param {PointerEvent} event */
    const direction = (event) =>
      middle + ((bearing({ x: 0, y: 0 }, this.#board.locate(event)) - middle + 900) % 360) - 180;
    this.#select(-1);
    if (direction(press) < draft.sector.from || direction(press) > draft.sector.to) return;
    draft.aim(direction(press));
    this.#track(press, (event) => draft.aim(direction(event)));
  }

  /** @param {PointerEvent} press @param {(event: PointerEvent) => void} move @param {() => void} [release] */
  #track(press, move, release) {
    if (!press.isPrimary || press.button !== 0) return;
    this.#gesture?.abort();
    const gesture = new AbortController();
    this.#gesture = gesture;
    const { signal } = gesture;
    const end = () => {
      gesture.abort();
      release?.();
    };
    addEventListener("pointermove", (event) => event.pointerId === press.pointerId && move(event), { signal });
    addEventListener("pointerup", end, { signal });
    addEventListener("pointercancel", end, { signal });
  }

  /** @param {KeyboardEvent} event @param {number} place The piece that has the focus. */
  #obeyKey(event, place) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    this.#select(place);
    const arrow = ARROWS[event.key];
    const size = event.shiftKey ? 1 : 5;
    const key = event.key.toLowerCase();
    if (arrow) {
      const step = this.#board.fromScreen(arrow[0] * size * 0.004, arrow[1] * size * 0.004);
      this.#change((piece) => shifted(piece, step.x, step.y));
    } else if (key === "q" || key === "e") this.#turnBy(key === "q" ? -size : size);
    else if (key === "delete" || key === "backspace") this.#putBack();
    else return;
    event.preventDefault();
  }

  /** @param {number} degrees */
  #turnBy(degrees) {
    this.#change((piece) => ({ ...piece, angle: piece.angle + degrees }));
  }

  /** @param {(piece: Piece) => Piece} changed */
  #change(changed) {
    this.#draft?.put(this.#draft.pieces.map((piece, place) => (place === this.#selected ? changed(piece) : piece)));
  }

  /** The focus follows the piece to the tray. */
  #putBack() {
    const gone = this.#draft?.pieces[this.#selected];
    if (!gone) return;
    this.#selected = -1;
    this.#draft?.put(this.#draft.pieces.filter((piece) => piece !== gone));
    this.#tray.find((slot) => slot.kind === gone.kind)?.element.focus({ preventScroll: true });
  }
}

/** @param {Piece} piece @param {number} x @param {number} y @returns {Piece} */
function shifted(piece, x, y) {
  return { ...piece, x: Math.round((piece.x + x) * UNIT) / UNIT, y: Math.round((piece.y + y) * UNIT) / UNIT };
}

/** Lets the player arrange a draft with mouse, touch or keyboard, and draws it with its test beam. */

import { button, html, setText, svg, UNIT } from "./dom.js";
import { Light } from "./light.js";
import { drawPiece, shapeOf, transformOf } from "./pieces.js";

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
  #knob;
  /** @type {HTMLInputElement} */
  #aim = html("input", { type: "range", step: 0.5, input: () => this.#draft?.aim(this.#aim.valueAsNumber) });
  #outlook = html("p", { class: "outlook" });

  /** @param {Board} board @param {Setup} setup */
  constructor(board, setup) {
    this.#board = board;
    this.#setup = setup;
    this.#knob = this.#makeKnob();
    const kinds = /** @type {Kind[]} */ (Object.keys(setup.kit)).filter((kind) => setup.kit[kind] > 0);
    this.#tray = kinds.map((kind) => this.#slot(kind));
    this.#forPiece = [
      button("↺", () => this.#turnBy(-5), { "aria-label": "Turn anticlockwise" }),
      button("↻", () => this.#turnBy(5), { "aria-label": "Turn clockwise" }),
      button("Put back", () => this.#putBack()),
    ];
    this.element = html(
      "div",
      { class: "editor" },
      html("div", { class: "tray" }, ...this.#tray.map((slot) => slot.element)),
      html("div", { class: "row" }, ...this.#forPiece),
      html("label", { class: "aim" }, "Test beam", this.#aim),
      this.#outlook,
      button("Ready", () => this.#draft?.ready(), { class: "primary" }),
    );
    board.element.addEventListener("pointerdown", (event) => this.#aimAt(event));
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
    this.#drawPieces(draft);
    for (const { kind, element, count } of this.#tray) {
      const left = this.#setup.kit[kind] - draft.pieces.filter((piece) => piece.kind === kind).length;
      element.disabled = left === 0;
      setText(count, `${left} left`);
    }
    Object.assign(this.#aim, { min: draft.sector.from, max: draft.sector.to, value: draft.direction });
    if (draft.trial && draft.trial !== this.#drawnTrial) this.#drawTrial(draft.trial, table);
  }

  /** @param {Draft} draft */
  #drawPieces(draft) {
    const layer = this.#board.pieces;
    const kinds = String(draft.pieces.map((piece) => piece.kind));
    if (kinds !== this.#drawnKinds) {
      this.#drawnKinds = kinds;
      layer.replaceChildren(...draft.pieces.map((piece, place) => this.#movable(piece, place, draft.seat)), this.#knob);
    }
    draft.pieces.forEach((piece, place) => {
      const element = layer.children[place];
      element.setAttribute("transform", transformOf(piece));
      element.classList.toggle("illegal", place === this.#selected && Boolean(draft.trial?.problem));
    });
    const selected = draft.pieces[this.#selected];
    for (const control of this.#forPiece) control.disabled = !selected;
    this.#knob.classList.toggle("shown", Boolean(selected));
    if (selected) this.#knob.setAttribute("transform", transformOf(selected));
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
    element.setAttribute("aria-label", `Your ${piece.kind}. Arrow keys move it, Q and E turn it, Delete puts it back.`);
    element.addEventListener("focus", () => this.#select(place));
    element.addEventListener("keydown", (event) => this.#obeyKey(event));
    element.addEventListener("pointerdown", (event) => {
      this.#select(place);
      this.#grab(event, (held, from, to) => shifted(held, to.x - from.x, to.y - from.y));
    });
    return element;
  }

  /** The handle that turns the selected piece. It lies above all pieces, so that none can cover it. */
  #makeKnob() {
    const arm = this.#setup.piece_size * UNIT * 0.5 + 80;
    /** @param {PointerEvent} event */
    const pointerdown = (event) =>
      this.#grab(event, (held, from, to) => ({
        ...held,
        angle: Math.round(held.angle + bearing(held, to) - bearing(held, from)),
      }));
    return svg(
      "g",
      { class: "knob", pointerdown },
      svg("circle", { class: "orbit", r: arm }),
      svg("circle", { class: "grip", cy: arm, r: 24 }),
      svg("circle", { class: "button", cy: arm, r: 38 }),
      svg("path", { class: "arrow", d: `M16 ${arm + 8}a18 18 0 1 1 -1 -17m2 -14v15h-15` }),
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
    press.stopPropagation();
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

  /** @param {KeyboardEvent} event */
  #obeyKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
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

  #putBack() {
    const gone = this.#selected;
    this.#selected = -1;
    this.#draft?.put(this.#draft.pieces.filter((_, place) => place !== gone));
  }
}

/** @param {Piece} piece @param {number} x @param {number} y @returns {Piece} */
function shifted(piece, x, y) {
  return { ...piece, x: Math.round((piece.x + x) * UNIT) / UNIT, y: Math.round((piece.y + y) * UNIT) / UNIT };
}

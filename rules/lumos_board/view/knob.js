/** The handle that turns the selected piece. */

import { svg } from "../../kit.js";
import { UNIT } from "./paths.js";
import { transformOf } from "./pieces.js";

/** @import {Piece, Point} from "./types.js" */

/** In SVG units, before the knob is scaled. */
const RADIUS = 38;
/** In pixels, so that it suits a finger on a board of any size. */
const ON_SCREEN = { radius: 14, gap: 12 };

export class Knob {
  /** @type {(Point & {radius: number}) | null} Where it is on the board, if it is shown. */
  spot = null;
  /** Which end of the piece it lies beyond: 1 or -1. */
  #side = 1;
  #orbit = svg("circle", { class: "orbit" });
  #handle = svg(
    "g",
    {},
    svg("circle", { class: "button", r: RADIUS }),
    svg("path", { class: "arrow", d: "M16 8a18 18 0 1 1 -1 -17m2 -14v15h-15" }),
  );
  element = svg("g", { class: "knob", "data-repeats": true }, this.#orbit, this.#handle);

  /**
   * Lies beyond one end of a piece. Unless a pointer is down, it changes ends rather than leave the board.
   *
   * @param {Piece | undefined} piece
   * @param {{size: number, pixel: number, isHeld: boolean}} scene `pixel` is the length of one on the board.
   */
  show(piece, { size, pixel, isHeld }) {
    this.element.classList.toggle("shown", Boolean(piece));
    this.spot = null;
    if (!piece) return;
    const radius = ON_SCREEN.radius * pixel;
    const arm = size / 2 + ON_SCREEN.gap * pixel + radius;
    const radians = (piece.angle * Math.PI) / 180;
    /** @param {number} side */
    const at = (side) => ({ x: piece.x - side * arm * Math.sin(radians), y: piece.y + side * arm * Math.cos(radians) });
    /** @param {number} side */
    const fromCentre = (side) => Math.hypot(at(side).x, at(side).y);
    if (!isHeld && fromCentre(this.#side) > Math.max(1, fromCentre(-this.#side) + pixel)) this.#side *= -1;
    this.spot = { ...at(this.#side), radius };
    this.element.setAttribute("transform", transformOf(piece));
    this.#orbit.setAttribute("r", String(arm * UNIT));
    this.#handle.setAttribute(
      "transform",
      `translate(0 ${this.#side * arm * UNIT}) scale(${(radius * UNIT) / RADIUS})`,
    );
  }
}

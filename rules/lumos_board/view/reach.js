/**
 * Decides what a press on the board takes hold of. The event's target cannot: pieces lie closer together than a finger
 * is wide, and a browser moves a touch to whatever it thinks was meant.
 */

/** @import {Piece, Point} from "./types.js" */

/** How far off a press may be, in pixels. */
const REACH = { touch: 22, other: 8 };

/** @param {Point} from @param {Point} to */
function distance(from, to) {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

/**
 * To a piece's outline, roughly, and less than 0 inside a prism.
 * @param {Point} point @param {Piece} piece @param {number} size
 */
function distanceToPiece(point, piece, size) {
  /** @param {number} turned */
  const ahead = (turned) => {
    const radians = ((piece.angle + turned) * Math.PI) / 180;
    return (point.x - piece.x) * Math.cos(radians) + (point.y - piece.y) * Math.sin(radians);
  };
  if (piece.kind === "prism") return Math.max(...[0, 120, 240].map(ahead)) - size / Math.sqrt(12);
  return Math.hypot(ahead(0), Math.max(0, Math.abs(ahead(90)) - size / 2));
}

/**
 * Gives the knob, a piece's place in the list, or null for the bare floor.
 *
 * @param {{point: Point, isTouch: boolean, pixel: number}} press `pixel` is the length of one on the board.
 * @param {{pieces: Piece[], size: number, knob: (Point & {radius: number}) | null}} scene
 * @returns {"knob" | number | null}
 */
export function reachedBy({ point, isTouch, pixel }, { pieces, size, knob }) {
  const toKnob = knob ? distance(point, knob) - knob.radius : Infinity;
  const toPieces = pieces.map((piece) => distanceToPiece(point, piece, size));
  const nearest = Math.min(toKnob, ...toPieces);
  if (nearest > pixel * (isTouch ? REACH.touch : REACH.other)) return null;
  // The knob is drawn above the pieces.
  return toKnob <= 0 || toKnob === nearest ? "knob" : toPieces.indexOf(nearest);
}

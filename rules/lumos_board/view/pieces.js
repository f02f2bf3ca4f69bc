/** Draws mirrors, lenses and prisms. */

import { svg } from "../../kit.js";
import { UNIT } from "./paths.js";

/** @import {Kind, Piece, Setup} from "./types.js" */

/** A piece of this kind at the origin, facing right. @param {Kind} kind @param {Setup} setup */
export function shapeOf(kind, setup) {
  const half = (setup.piece_size * UNIT) / 2;
  const inradius = half / Math.sqrt(3);
  const outline = {
    mirror: `M-9 ${-half}h18V${half}h-18z`,
    lens: `M0 ${-half}Q52 0 0 ${half}Q-52 0 0 ${-half}z`,
    prism: `M${inradius} ${-half}V${half}L${-2 * inradius} 0z`,
  }[kind];
  const glint = {
    mirror: "",
    lens: `M-5 ${-half * 0.6}Q-19 0 -8 ${half * 0.3}`,
    prism: `M${inradius * 0.6} ${-half * 0.6}L${-1.2 * inradius} 0`,
  }[kind];
  const studs = kind === "prism" ? [inradius, inradius, -2 * inradius] : [0, 0];
  return [
    svg("path", { class: "grip", d: outline }),
    svg("path", { class: `body ${kind}`, d: outline }),
    svg("path", { class: "glint", d: glint }),
    ...studs.map((cx, corner) => svg("circle", { class: "stud", cx, cy: [-half, half, 0][corner], r: 12 })),
  ];
}

/** @param {Piece} piece */
export function transformOf({ x, y, angle }) {
  return `translate(${x * UNIT} ${y * UNIT}) rotate(${angle})`;
}

/** @param {Piece} piece @param {number} seat @param {Setup} setup */
export function drawPiece(piece, seat, setup) {
  const attributes = { class: "piece", transform: transformOf(piece), "--colour": setup.colours[seat] };
  return svg("g", attributes, ...shapeOf(piece.kind, setup));
}

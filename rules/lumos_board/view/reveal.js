/** Plays a reveal: the pieces appear, the pointer spins and stops, and the beam runs to the rim. */

import { Light } from "./light.js";
import { drawPiece } from "./pieces.js";

/** @import {Board} from "./board.js" */
/** @import {Reveal, Setup} from "./types.js" */

const SPIN_MS = 1400;
const LONGEST_FLIGHT_MS = 2200;
const RADII_PER_MS = 0.0013;

/**
 * Calls `done` at the end, but never before returning. The result stops the play.
 *
 * @param {{board: Board, setup: Setup, reveal: Reveal, lit: boolean[]}} scene `lit` is the arcs after the beam.
 * @param {number} age Milliseconds since the reveal. Whoever comes late sees only the rest of it.
 * @param {() => void} done
 */
export function playReveal({ board, setup, reveal, lit }, age, done) {
  board.pieces.replaceChildren(...reveal.pieces.map((piece) => drawPiece(piece, piece.seat ?? 0, setup)));
  const light = new Light(board.light, reveal.trails, setup);
  const flight = Math.min(LONGEST_FLIGHT_MS, light.reach / RADII_PER_MS);
  const changes = [...reveal.set, ...reveal.reset];
  const began = matchMedia("(prefers-reduced-motion: reduce)").matches ? -Infinity : performance.now() - age;

  function draw() {
    const elapsed = performance.now() - began;
    const flown = Math.max(0, elapsed - SPIN_MS) / flight;
    board.point(reveal.direction - 900 * Math.max(0, 1 - elapsed / SPIN_MS) ** 2.5);
    // The beam gathers speed, so that one ray with many bounces does not rush the start.
    const reached = light.travel(flown >= 1 ? Infinity : (light.reach * (flown + flown ** 3)) / 2);
    board.showArcs(
      lit.map((isLit, arc) => (changes.includes(arc) && !reached.includes(arc) ? !isLit : isLit)),
      changes.filter((arc) => reached.includes(arc)),
    );
    frame = requestAnimationFrame(flown >= 1 ? done : draw);
  }

  let frame = 0;
  draw();
  return () => cancelAnimationFrame(frame);
}

/** What the page says about the game. */

import { html } from "../../kit.js";

/** @import {Reveal, Setup, Table} from "./types.js" */

const LIST = new Intl.ListFormat("en-GB");

/** @param {number} count */
function arcs(count) {
  return count === 1 ? "1 arc" : `${count}\u00a0arcs`;
}

/** @param {number} count */
function turns(count) {
  return count === 1 ? "1 turn" : `${count} turns`;
}

/** @param {Reveal} reveal */
function whatTheBeamDid({ set, reset }) {
  const deeds = [set.length > 0 && `set ${arcs(set.length)}`, reset.length > 0 && `put out ${arcs(reset.length)}`];
  return `The beam ${deeds.filter(Boolean).join(" and ") || "changed nothing"}.`;
}

/** Who has won a game that is over, and how. @param {Table} table */
export function ending({ outcome, seats, turn }) {
  const winners = (outcome?.winners ?? []).map((seat) => seats[seat]);
  const names = LIST.format(winners.map((seat) => seat.name));
  const score = arcs(winners[0].score);
  if (winners.length > 1) return { title: "A draw", advice: `${names} reached ${score} in the same turn.` };
  const advice = {
    "all arcs": `Every lock is open after ${turns(turn)}, and ${names} walks free.`,
    "most arcs": `That was the last turn, and ${names} has the most light: ${score}.`,
    "first there": `It ends level, but ${names} was the first to reach ${score}.`,
  }[outcome?.by ?? ""];
  return { title: `${names} wins`, advice: advice ?? "" };
}

/**
 * @param {Table} table
 * @param {Setup} setup
 * @param {boolean} isBeamInFlight
 * @returns {{title: string, advice: string}}
 */
export function describe(table, setup, isBeamInFlight) {
  const { phase, seats, hand, reveal } = table;
  // If `turns` is lowered during a game, one more turn is played to its end.
  const last = Math.max(setup.turns, phase === "revealed" ? table.turn + 1 : table.turn);
  const title = `Turn ${table.turn} of ${last}`;
  if (phase === "lobby") return { title: "Lumos", advice: "Bend the light onto your locks. For two to six wizards." };
  if (isBeamInFlight) return { title, advice: "Lumos!" };
  if (phase === "over") return ending(table);
  if (reveal) return { title, advice: whatTheBeamDid(reveal) };
  if (hand && seats[hand.seat].away) return { title, advice: "You were away, so a bot stands in for you." };
  if (hand && !seats[hand.seat].ready) {
    const advice = hand.pieces.length === 0 ? "drag pieces into your sector." : "steer the light to your keyholes.";
    return { title, advice: `${seats[hand.seat].name}, ${advice}` };
  }
  return { title, advice: `Waiting for ${LIST.format(seats.filter((seat) => !seat.ready).map((seat) => seat.name))}.` };
}

/** @param {Setup} setup */
export function howToPlay(setup) {
  const points = [
    "The arcs with keyholes are your locks. Light them all to win.",
    "Each turn the centre fires one beam, in any direction.",
    "Light that a piece has deflected sets an arc, whoever owns it. Direct light puts it out.",
    "Place your pieces in your own sector, in secret: none in the dark centre, and only one on the grey ring.",
    "Drag a piece to move it, and its knob to turn it. Touch the floor to aim the test beam.",
    "Solid bars at the rim show what your pieces are likely to set, and hollow ones what may go out.",
    `After ${turns(setup.turns)}, the most set arcs win.`,
  ];
  const list = html("ul", {}, ...points.map((point) => html("li", {}, point)));
  return html("details", { class: "help" }, html("summary", {}, "How to play"), list);
}

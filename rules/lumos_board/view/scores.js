/** Draws the seats with their scores, and the course of a finished game. */

import { button, html, svg } from "../../kit.js";
import { ending } from "./words.js";

/** @import {Seat, Setup, Table} from "./types.js" */

/** @param {Seat} seat @param {Table["phase"]} phase */
function noteOn(seat, phase) {
  const who = seat.bot ? `${seat.bot} bot` : seat.away ? "away" : seat.yours ? "you" : "";
  const doing = phase !== "placing" ? "" : seat.ready ? "ready" : "placing…";
  return [who, doing].filter(Boolean).join(" · ");
}

/**
 * @param {Table} table
 * @param {{setup: Setup, isBeamInFlight?: boolean, remove?: (seat: Seat) => unknown}} scene A beam that has not landed
 *   has not scored. Without `remove`, a lobby's seats have no button for that.
 */
export function drawSeats({ phase, seats, score_sheet }, { setup, isBeamInFlight, remove }) {
  const mayRemovePeople = seats.length === 6 || seats.some((seat) => seat.yours);
  const goal = 60 / seats.length;
  return seats.map((seat, number) => {
    const before = score_sheet.at(-2)?.[number] ?? 0;
    const score = isBeamInFlight ? before : seat.score;
    const gain = phase === "placing" ? 0 : score - before;
    const row = html(
      "li",
      { "--colour": setup.colours[number] },
      html("b", {}, seat.name),
      html("small", {}, noteOn(seat, phase)),
    );
    if (phase !== "lobby") {
      const pips = Array.from({ length: goal }, (_, pip) => html("i", { class: pip < score && "lit" }));
      row.append(
        html("em", { class: gain < 0 ? "down" : "up" }, gain === 0 ? "" : `${gain < 0 ? "−" : "+"}${Math.abs(gain)}`),
        html("span", { class: "score" }, `${score}`, html("small", {}, `/${goal}`)),
        html("span", { class: "pips" }, ...pips),
      );
    } else if (remove && (mayRemovePeople || seat.bot)) {
      row.append(button("×", () => remove(seat), { "aria-label": `Remove ${seat.name}` }));
    }
    return row;
  });
}

/** @param {Table} table @param {Setup} setup */
export function drawChart({ seats, score_sheet }, setup) {
  const top = Math.max(1, ...score_sheet.flat());
  const lines = seats.map((_, seat) => {
    const points = score_sheet.map((row, turn) => [
      ((turn + 1) * 300) / score_sheet.length,
      90 - (row[seat] * 90) / top,
    ]);
    return svg("polyline", { points: `0,90 ${points.join(" ")}`, "--colour": setup.colours[seat] });
  });
  const label = "Each seat's score, turn by turn";
  return svg("svg", { class: "chart", viewBox: "-10 -10 320 110", role: "img", "aria-label": label }, ...lines);
}

/** A finished game, folded away. @param {Table} result @param {Setup} setup */
export function drawPastGame(result, setup) {
  const { title, advice } = ending(result);
  return html(
    "details",
    { class: "past" },
    html("summary", {}, `Last game: ${title}`),
    html("p", {}, advice),
    html("ol", { class: "seats", "aria-label": "The last game's scores" }, ...drawSeats(result, { setup })),
    drawChart(result, setup),
  );
}

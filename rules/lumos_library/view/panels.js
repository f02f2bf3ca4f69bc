/** The text round the board: the room's title, the tally, the result, and the floors to choose a room from. */

import { html, refill } from "../../kit.js";
import { commandButton } from "./buttons.js";
import { roomAfter } from "./feeds.js";
import { subjectOf } from "./talk.js";

/** @typedef {import("./feeds.js").Feeds} Feeds */

/** @param {number} count */
const torches = (count) => `${count} ${count === 1 ? "torch" : "torches"}`;

/** @param {number} count Of three; a fourth is for getting under the optimum. */
function stars(count) {
  const marks = Array.from({ length: Math.max(3, count) }, (_, index) => html("i", { class: index < count && "won" }));
  return html(
    "span",
    { class: "stars", role: "img", "aria-label": `${count} ${count === 1 ? "star" : "stars"}` },
    ...marks,
  );
}

/** @param {HTMLElement} header @param {Feeds} feeds */
export function showHeader(header, { scene, game }) {
  const used = game.torches.length;
  refill(header, [scene, game.number, game.optimum, used], () => {
    const flames = Array.from({ length: Math.max(used, game.optimum) }, (_, index) =>
      html("i", { class: index >= game.optimum ? "over" : index < used && "used" }),
    );
    const place = html(
      "p",
      { class: "place", "data-time": scene.time },
      `Floor ${scene.floor} · Room ${game.number} · ${scene.time}`,
    );
    return [
      html("div", {}, place, html("h1", {}, scene.name)),
      html(
        "div",
        { class: "tally" },
        html("span", { class: "flames" }, ...flames),
        html("p", {}, html("b", {}, torches(used)), `, optimum ${game.optimum}`),
      ),
    ];
  });
}

/** @param {import("./feeds.js").Result} result @param {number} optimum @param {string} closing */
function verdict({ torches: used, score }, optimum, closing) {
  const praise = used < optimum ? "That is under the optimum!" : "That is the optimum.";
  const remark = used > optimum ? `It can be done with ${torches(optimum)}.` : praise;
  return html("p", {}, html("b", {}, `Everyone can read. ${score} points.`), ` ${remark} ${closing}`);
}

/** @param {import("./feeds.js").Game} game */
function answer({ students, talking_to, chairs }) {
  const student = students.find(({ letter }) => letter === talking_to);
  if (!student) return null;
  if (!student.agrees) return `${student.letter} will not move.`;
  return `${student.letter} will move${chairs.length ? ". Pick a numbered chair." : ", but no other table has room."}`;
}

/**
 * The first there is of a refusal, a student's answer, the result and the hint.
 * @param {HTMLElement} notice @param {Feeds} feeds @param {string} refusal
 */
export function showNotice(notice, feeds, refusal) {
  const { scene, game, floors } = feeds;
  const onward = roomAfter(feeds);
  const isLast = game.number === floors.rooms.length;
  const { result, optimum } = game;
  const news = refusal || answer(game);
  notice.classList.toggle("won", Boolean(result));
  refill(notice, [scene.hint, result, optimum, news, onward?.number, isLast], () => {
    const words = news && html("p", { class: refusal !== "" && "refusal" }, news);
    if (!result) return [words || html("p", {}, scene.hint ?? "Give every student enough light to read by.")];
    const farewell = onward ? "This is the last room." : "This is the last room, and the whole library is lit!";
    const shown = [stars(result.stars), words || verdict(result, optimum, isLast ? farewell : "")];
    if (!onward) return shown;
    const label = isLast ? `Back to room ${onward.number}` : "Next room";
    return [...shown, commandButton(`visit ${onward.number}`, { class: "primary" }, label)];
  });
}

/** @param {HTMLElement} section @param {Feeds} feeds */
export function showStudents(section, { game: { students, threshold } }) {
  refill(section, students, () => {
    const meters = students.map(({ letter, light, preview, lit }) => {
      return html(
        "div",
        {
          class: lit ? "meter lit" : "meter",
          role: "meter",
          title: `${subjectOf(letter)}: ${light} of ${threshold}`,
          "aria-label": `Student ${letter}`,
          "aria-valuenow": String(Math.min(light, threshold)),
          "aria-valuemax": String(threshold),
          "--light": `${(100 * light) / threshold}%`,
          "--promised": `${(100 * (light + preview)) / threshold}%`,
        },
        html("b", {}, letter),
        String(light),
      );
    });
    const reading = `${students.filter(({ lit }) => lit).length} of ${students.length} reading`;
    return [
      html("h2", {}, `Each needs ${threshold}`, html("small", {}, reading)),
      html("div", { class: "meters" }, ...meters),
    ];
  });
}

/**
 * The library from outside: a window for each room, which glows once it has been lit.
 * @param {HTMLElement} nav @param {Feeds} feeds
 */
export function showFloors(nav, { floors: { rooms, total }, game }) {
  refill(nav, [rooms, game.number], () => {
    const storeys = [...new Set(rooms.map(({ floor }) => floor))].map((floor) => {
      const windows = rooms
        .filter((room) => room.floor === floor)
        .map(({ number, name, best }) => {
          const record = best ? `: best ${best.score} points, with ${torches(best.torches)}` : "";
          const label = `Room ${number}, ${name}${record}`;
          const attributes = {
            class: best ? "window lit" : "window",
            title: label,
            "aria-label": label,
            "aria-current": number === game.number,
          };
          return commandButton(`visit ${number}`, attributes, String(number), stars(best?.stars ?? 0));
        });
      return html("div", { class: "storey", role: "group", "aria-label": `Floor ${floor}` }, ...windows);
    });
    return [
      html("p", { class: "roof" }, html("b", {}, String(total)), " points"),
      html("div", { class: "storeys" }, ...storeys),
    ];
  });
}

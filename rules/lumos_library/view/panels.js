/** The text round the board: the room's title, the tally, the result, and the floors to choose a room from. */

import { commandButton, make, refill } from "./dom.js";
import { subjectOf } from "./talk.js";

/** @typedef {import("./feeds.js").Feeds} Feeds */

/** @param {number} count */
const torches = (count) => `${count} ${count === 1 ? "torch" : "torches"}`;

/** @param {number} count Of three; a fourth is for getting under the optimum. */
function stars(count) {
  const marks = Array.from({ length: Math.max(3, count) }, (_, index) => make(index < count ? "i.won" : "i"));
  return make("span.stars", { role: "img", "aria-label": `${count} ${count === 1 ? "star" : "stars"}` }, ...marks);
}

/** @param {HTMLElement} header @param {Feeds} feeds */
export function showHeader(header, { scene, game }) {
  const used = game.torches.length;
  refill(header, [scene, game.number, game.optimum, used], () => {
    const flames = Array.from({ length: Math.max(used, game.optimum) }, (_, index) =>
      make(index >= game.optimum ? "i.over" : index < used ? "i.used" : "i"),
    );
    const place = make(
      "p.place",
      { "data-time": scene.time },
      `Floor ${scene.floor} · Room ${game.number} · ${scene.time}`,
    );
    return [
      make("div", {}, place, make("h1", {}, scene.name)),
      make(
        "div.tally",
        {},
        make("span.flames", {}, ...flames),
        make("p", {}, make("b", {}, torches(used)), `, optimum ${game.optimum}`),
      ),
    ];
  });
}

/** @param {import("./feeds.js").Result} result @param {number} optimum */
function verdict({ torches: used, score }, optimum) {
  const praise = used < optimum ? "That is under the optimum!" : "That is the optimum.";
  const remark = used > optimum ? `It can be done with ${torches(optimum)}.` : praise;
  return make("p", {}, make("b", {}, `Everyone can read. ${score} points.`), " ", remark);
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
export function showNotice(notice, { scene, game }, refusal) {
  const { result, optimum } = game;
  const news = refusal || answer(game);
  notice.classList.toggle("won", Boolean(result));
  refill(notice, [scene.hint, result, optimum, news], () => {
    const words = news && make(refusal ? "p.refusal" : "p", {}, news);
    if (!result) return [words || make("p", {}, scene.hint ?? "Give every student enough light to read by.")];
    return [
      stars(result.stars),
      words || verdict(result, optimum),
      commandButton("button.primary", "next", "Next room"),
    ];
  });
}

/** @param {HTMLElement} section @param {Feeds} feeds */
export function showStudents(section, { game: { students, threshold } }) {
  refill(section, students, () => {
    const meters = students.map(({ letter, light, preview, lit }) => {
      const meter = make(
        lit ? "div.meter.lit" : "div.meter",
        {
          role: "meter",
          title: `${subjectOf(letter)}: ${light} of ${threshold}`,
          "aria-label": `Student ${letter}`,
          "aria-valuenow": String(Math.min(light, threshold)),
          "aria-valuemax": String(threshold),
        },
        make("b", {}, letter),
        String(light),
      );
      meter.style.setProperty("--light", `${(100 * light) / threshold}%`);
      meter.style.setProperty("--promised", `${(100 * (light + preview)) / threshold}%`);
      return meter;
    });
    const reading = `${students.filter(({ lit }) => lit).length} of ${students.length} reading`;
    return [make("h2", {}, `Each needs ${threshold}`, make("small", {}, reading)), make("div.meters", {}, ...meters)];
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
          const button = commandButton(
            best ? "button.window.lit" : "button.window",
            `room ${number}`,
            `${number}`,
            label,
          );
          button.title = label;
          button.append(stars(best?.stars ?? 0));
          if (number === game.number) button.setAttribute("aria-current", "true");
          return button;
        });
      return make("div.storey", { role: "group", "aria-label": `Floor ${floor}` }, ...windows);
    });
    return [make("p.roof", {}, make("b", {}, String(total)), " points"), make("div.storeys", {}, ...storeys)];
  });
}

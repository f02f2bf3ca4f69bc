/** What lies over the canvas while a student is being asked: their answer, and a button on each chair they may take. */

import { html, refill } from "../../kit.js";
import { commandButton } from "./buttons.js";

const SUBJECTS =
  `Astronomy Botany Chemistry Drama Economics French Geology History Italian Journalism Kinetics Law Music
  Navigation Optics Poetry Quantum Rhetoric Sculpture Topology Urdu Virology Welsh Xylography Yiddish Zoology`.split(
    /\s+/,
  );
const YES = ["Gladly. Which chair?", "I could do with a change. Where to?", "Anywhere brighter, please."];
const NO = [
  "Not now. The exam is tomorrow.",
  "I have always sat here.",
  "And carry all these books?",
  "Sorry, my notes are in order at last.",
  "Shh!",
];

/** @param {string} letter */
export const subjectOf = (letter) => SUBJECTS[letter.charCodeAt(0) - 65];

/** Where a bubble can be, from its speaker. The last is above the whole room, where no chair is. */
const SIDES = ["above right", "above left", "below right", "below left", "aloft"];

/** @param {DOMRect} one @param {DOMRect} other */
const overlap = (one, other) =>
  one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;

/** @param {DOMRect} inner @param {DOMRect} outer */
const isInside = (inner, outer) =>
  inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom;

/**
 * Puts a bubble on the first side where it is within the room, and meets no chair's button.
 * @param {HTMLElement} bubble @param {HTMLElement} layer @param {string} first The side to try first.
 */
function findSide(bubble, layer, first) {
  const room = layer.getBoundingClientRect();
  const chairs = [...layer.querySelectorAll(".chair")].map((chair) => chair.getBoundingClientRect());
  for (const side of [first, ...SIDES]) {
    bubble.dataset.side = side;
    const box = bubble.getBoundingClientRect();
    if (isInside(box, room) && !chairs.some((chair) => overlap(box, chair))) return;
  }
}

/** @param {HTMLElement} layer @param {import("./feeds.js").Feeds} feeds */
export function showTalk(layer, { scene, game }) {
  const student = game.students.find(({ letter }) => letter === game.talking_to);
  refill(layer, [game.number, game.talking_to, game.chairs], () => {
    if (!student) return [];
    const lines = student.agrees ? YES : NO;
    const line = lines[(student.letter.charCodeAt(0) + game.number) % lines.length];
    const bubble = html(
      "p",
      { class: student.agrees ? "bubble yes" : "bubble", "--x": student.x, "--y": student.y },
      html("b", {}, `${student.letter} · ${subjectOf(student.letter)}`),
      line,
    );
    const chairs = game.chairs.map(({ x, y }, index) => {
      const label = `Chair ${index + 1}, at column ${x}, row ${y}`;
      const attributes = { class: "chair", "aria-label": label, "--x": x, "--y": y };
      return commandButton(`seat ${student.letter} ${x} ${y}`, attributes, String(index + 1));
    });
    return [bubble, ...chairs];
  });

  const bubble = layer.querySelector("p");
  if (!student || !bubble) return;
  // Away from the librarian, and towards the middle of the room.
  const rise = game.librarian.y < student.y ? "below" : "above";
  findSide(bubble, layer, `${rise} ${student.x > scene.map[0].length / 2 ? "left" : "right"}`);
}

/** What lies over the canvas while a student is being asked: their answer, and a button on each chair they may take. */

import { commandButton, make, refill } from "./dom.js";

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

/** @param {HTMLElement} element @param {import("./feeds.js").Cell} cell */
function putAt(element, { x, y }) {
  element.style.setProperty("--x", String(x));
  element.style.setProperty("--y", String(y));
  return element;
}

/** @param {HTMLElement} layer @param {import("./feeds.js").Feeds} feeds */
export function showTalk(layer, { scene, game }) {
  const student = game.students.find(({ letter }) => letter === game.talking_to);
  refill(layer, [game.number, game.talking_to, game.chairs], () => {
    if (!student) return [];
    const lines = student.agrees ? YES : NO;
    const line = lines[(student.letter.charCodeAt(0) + game.number) % lines.length];
    const bubble = make("p.bubble", {}, make("b", {}, subjectOf(student.letter)), line);
    bubble.classList.toggle("yes", student.agrees === true);
    bubble.classList.toggle("below", student.y <= 2 || (game.librarian.y < student.y && student.y > 3));
    bubble.classList.toggle("leftwards", student.x > scene.map[0].length / 2);
    const chairs = game.chairs.map((chair, index) => {
      const label = `Chair ${index + 1}, at column ${chair.x}, row ${chair.y}`;
      const command = `seat ${student.letter} ${chair.x} ${chair.y}`;
      return putAt(commandButton("button.chair", command, String(index + 1), label), chair);
    });
    return [putAt(bubble, student), ...chairs];
  });
}

/**
 * The shapes of the pack's feeds, as the records in reports.lamp and score.lamp declare them.
 *
 * @typedef {{x: number, y: number}} Cell Column and row, from 1.
 * @typedef {"morning" | "noon" | "evening" | "night"} Time
 * @typedef {{name: string, floor: number, time: Time, hint: string | null, map: string[]}} Scene
 * @typedef {Cell & {letter: string, light: number, preview: number, lit: boolean, agrees: boolean | null}} Student
 * @typedef {{torches: number, score: number, stars: number}} Result
 *
 * @typedef {object} Game
 * @property {number} number
 * @property {number} optimum
 * @property {number} threshold
 * @property {Result | null} result
 * @property {Cell} librarian
 * @property {boolean} walking
 * @property {Cell[]} torches
 * @property {Student[]} students
 * @property {string | null} talking_to
 * @property {Cell[]} chairs Where the student who is being talked to may go.
 *
 * @typedef {{number: number, name: string, floor: number, time: Time, best: Result | null}} RoomEntry
 * @typedef {{rooms: RoomEntry[], total: number}} Floors
 *
 * @typedef {object} Feeds The three lights have `SPOTS` by `SPOTS` values for each cell, row by row.
 * @property {Scene} scene
 * @property {Game} game
 * @property {Floors} floors
 * @property {number[]} daylight
 * @property {number[]} torchlight
 * @property {number[]} carried_light
 */

export const SPOTS = 3;

const NAMES = ["scene", "game", "floors", "daylight", "torchlight", "carried_light"];

/**
 * Calls `listener` once for each update of the server, when every feed has taken its part of it.
 * @param {import("lamplighter").PackClient} client
 * @param {(feeds: Feeds) => void} listener
 */
export function followFeeds(client, listener) {
  /** @type {Record<string, unknown>} */
  const latest = {};
  let isDue = false;
  for (const name of NAMES) {
    client.feed(name, (value) => {
      latest[name] = value;
      if (isDue) return;
      isDue = true;
      queueMicrotask(() => {
        isDue = false;
        if (NAMES.every((each) => latest[each])) listener(/** @type {Feeds} */ ({ ...latest }));
      });
    });
  }
}

/**
 * Where to go on to: the next room, or after the last one the first that is still dark, if any is.
 * @param {Feeds} feeds
 * @returns {RoomEntry | undefined}
 */
export const roomAfter = ({ floors: { rooms }, game }) => rooms[game.number] ?? rooms.find(({ best }) => !best);

/** @param {Cell} one @param {Cell} other */
export const isSameCell = (one, other) => one.x === other.x && one.y === other.y;

/** @param {Scene} scene @param {number} x @param {number} y */
export const symbolAt = (scene, x, y) => scene.map[y - 1]?.[x - 1] ?? " ";

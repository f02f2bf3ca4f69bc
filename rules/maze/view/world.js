/** The shapes of the pack's feeds, and where a body is between two of their updates. */

/**
 * @typedef {{map: string, speed: number, max_frequency: number, objective: string,
 *   wall: string, floor: string, ceiling: string}} Settings
 * @typedef {{path: string, defaults: Settings, textures: string[], forget_after: number}} Setup
 * @typedef {{game: string, player: {name: string, game: string, number: number} | null, settings: Settings}} World
 * @typedef {{x: number, z: number, angle: number}} Pose
 * @typedef {[since: number, until: number, x: number, z: number, turn: number]} Leg
 * @typedef {Pose & {number: number, leg: Leg | null}} Body
 * @typedef {{robots: Body[], yetis: Body[]}} Bodies
 * @typedef {{name: string, number: number, state: string, count: number,
 *   started: number | null, finished: number | null}} Score
 * @typedef {{objective: string, goal: number | null, killed: number, players: Score[], visited: string[]}} Standings
 * @typedef {Pose & {height: number, pitch: number}} Eye
 * @typedef {Pose & {number: number, isWalking: boolean}} Figure
 * @typedef {Figure & {name: string, isIt: boolean, isOwn: boolean}} RobotFigure
 * @typedef {{eye: Eye, isFlying: boolean, robots: RobotFigure[], yetis: Figure[], lit: boolean[],
 *   visited: Set<string>}} Frame
 */

export const OBSERVER = "Observer";
export const RADIANS = Math.PI / 180;

/** Bodies are drawn this many milliseconds in the past, so that the next leg is known when one ends. */
const DELAY = 50;
const SMOOTHING = 40;

export class Maze {
  /** @param {string} text */
  constructor(text) {
    this.rows = text
      .replaceAll("\r", "")
      .trimEnd()
      .split("\n")
      .map((row) => [...row.trimEnd()]);
    this.width = Math.max(1, ...this.rows.map((row) => row.length));
    this.depth = this.rows.length;
    this.cells = this.rows.flatMap((row, z) => row.flatMap((letter, x) => (letter === " " ? [] : [{ x, z, letter }])));
    this.lights = this.cells.filter((cell) => cell.letter === "L");
  }

  /** @param {number} x @param {number} z */
  isOpen(x, z) {
    return (this.rows[z]?.[x] ?? " ") !== " ";
  }
}

/** @param {number} number A player's. */
export function colourOf(number) {
  return `hsl(${(number * 137 + 50) % 360}, 75%, 58%)`;
}

/** @param {string} name */
export function shownName(name) {
  return name || "Unnamed";
}

/** Says who would lose their progress, or nothing. @param {string[]} names */
export function whoLoses(names) {
  if (names.length === 0) return "";
  const shown = names.length > 5 ? [...names.slice(0, 4), `${names.length - 4} others`] : names;
  return `The progress of ${new Intl.ListFormat("en-GB").format(shown.map(shownName))} will be lost.`;
}

/** @param {Body} body @param {number} time @returns {Pose} */
function poseAt(body, time) {
  if (!body.leg) return body;
  const [since, until, x, z, turn] = body.leg;
  const part = Math.min(Math.max((time - since) / (until - since), 0), 1);
  return { x: body.x + (x - body.x) * part, z: body.z + (z - body.z) * part, angle: body.angle + turn * part };
}

/** Follows the robots or the Yetis. */
export class Crowd {
  /** @type {Map<number, {states: {since: number, body: Body}[], shown: Pose}>} */
  #tracks = new Map();

  /** @param {Body[]} bodies @param {number} now */
  update(bodies, now) {
    const before = this.#tracks;
    this.#tracks = new Map();
    for (const body of bodies) {
      const track = before.get(body.number) ?? { states: [], shown: poseAt(body, now) };
      track.states.push({ since: Math.min(body.leg?.[0] ?? now, now), body });
      track.states.splice(0, track.states.length - 8);
      this.#tracks.set(body.number, track);
    }
  }

  /** @param {number} now @param {number} elapsed Since the last frame. @returns {Figure[]} */
  figures(now, elapsed) {
    const time = now - DELAY;
    return [...this.#tracks].map(([number, track]) => {
      while (track.states.length > 1 && track.states[1].since <= time) track.states.shift();
      const { shown } = track;
      const goal = poseAt(track.states[0].body, time);
      const gap = Math.hypot(goal.x - shown.x, goal.z - shown.z);
      const part = gap > 0.9 ? 1 : 1 - Math.exp(-elapsed / SMOOTHING);
      const turn = ((((goal.angle - shown.angle) % 360) + 540) % 360) - 180;
      track.shown = {
        x: shown.x + (goal.x - shown.x) * part,
        z: shown.z + (goal.z - shown.z) * part,
        angle: shown.angle + turn * part,
      };
      return { ...track.shown, number, isWalking: gap > 0.002 };
    });
  }
}

/**
 * What the pack's feeds and routes give. Lengths are in radii of the board, and angles in degrees clockwise.
 *
 * @typedef {"mirror" | "lens" | "prism"} Kind
 * @typedef {{x: number, y: number}} Point
 * @typedef {{kind: Kind, x: number, y: number, angle: number, seat?: number}} Piece
 * @typedef {{from: number, to: number}} Sector
 * @typedef {{colour: string, points: [number, number][], deflected: boolean, arc: number | null}} Trail
 * @typedef {{direction: number, trails: Trail[], set: number[], reset: number[]}} Beam
 * @typedef {Beam & {turn: number, at: number, pieces: Piece[]}} Reveal
 * @typedef {Beam & {chances: number[], gains: number[], problem: string | null}} Trial
 * @typedef {{seat: number, sector: Sector, pieces: Piece[]}} Hand
 *
 * @typedef {object} Seat
 * @property {string} name
 * @property {string | null} bot
 * @property {boolean} ready
 * @property {number} score
 * @property {boolean} away
 * @property {boolean} silent
 * @property {boolean} yours
 *
 * @typedef {object} Setup The feed `board`.
 * @property {string} path
 * @property {number} turns
 * @property {Record<Kind, number>} kit
 * @property {string[]} colours
 * @property {number} piece_size
 * @property {number} beam_width
 * @property {number} dark_radius
 * @property {number} grey_radius
 *
 * @typedef {object} Table The feeds `table` and `result`.
 * @property {"lobby" | "placing" | "revealed" | "over"} phase
 * @property {number} turn
 * @property {number | null} deadline
 * @property {number[]} owners
 * @property {boolean[]} lit
 * @property {Seat[]} seats
 * @property {Hand | null} hand
 * @property {Reveal | null} reveal
 * @property {number[][]} score_sheet
 * @property {{winners: number[], by: string} | null} outcome
 *
 * @typedef {(move: string, body?: object) => Promise<boolean>} Send Makes a move, or shows why not and gives false.
 */

export {};

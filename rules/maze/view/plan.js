/** Draws the maze from above: the mini-map, the view without WebGL, and the editor's preview. */

import { colourOf, RADIANS, shownName } from "./world.js";

/** @import {Frame, Maze} from "./world.js" */

/** @type {Record<string, string>} */
const MARKS = { a: "#e03c31", b: "#ffd23e", c: "#3f9a55", d: "#7a4b27" };

/**
 * Fits the maze into a canvas, and draws its cells.
 * @param {HTMLCanvasElement} canvas @param {Maze} maze
 * @param {1 | -1} downwards Whether +Z runs down, as in the text, or up, as a player sees it.
 * @param {(cell: Maze["cells"][number]) => string} colour
 */
function drawCells(canvas, maze, downwards, colour) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const size = Math.max(1, Math.floor(Math.min(width / (maze.width + 1), height / (maze.depth + 1))));
  const left = Math.round((width - maze.width * size) / 2) + size / 2;
  const top = Math.round((height - downwards * maze.depth * size) / 2) + (downwards * size) / 2;
  /** @type {(point: {x: number, z: number}) => [number, number]} */
  const onCanvas = ({ x, z }) => [left + x * size, top + downwards * z * size];
  /** @type {(point: {x: number, z: number}, radius: number, fill: string) => void} */
  const dot = (point, radius, fill) => {
    pen.fillStyle = fill;
    pen.beginPath();
    pen.arc(...onCanvas(point), radius * size, 0, 2 * Math.PI);
    pen.fill();
  };
  pen.clearRect(0, 0, width, height);
  for (const cell of maze.cells) {
    const [x, y] = onCanvas(cell);
    pen.fillStyle = colour(cell);
    pen.fillRect(x - size / 2, y - size / 2, size, size);
    if (cell.letter in MARKS) {
      pen.fillStyle = MARKS[cell.letter];
      pen.fillRect(x - size / 6, y - size / 6, size / 3, size / 3);
    }
  }
  return { pen, size, onCanvas, dot };
}

/** A map as it is typed, with its faults in red. @param {HTMLCanvasElement} canvas @param {Maze} maze */
export function drawPreview(canvas, maze) {
  const { dot } = drawCells(canvas, maze, 1, ({ letter }) => ("XYLabcd".includes(letter) ? "#69738a" : "#ff4838"));
  for (const cell of maze.cells.filter(({ letter }) => letter === "Y")) dot(cell, 0.34, "#fff");
  for (const cell of maze.lights) dot(cell, 0.22, "#ffc44d");
  dot({ x: 0, z: 0 }, 0.3, maze.isOpen(0, 0) ? "#52d68a" : "#ff4838");
}

/** @param {HTMLCanvasElement} canvas @param {Maze} maze @param {Frame} frame @param {boolean} withNames */
export function drawPlan(canvas, maze, { robots, yetis, lit, visited }, withNames) {
  const shade = (/** @type {{x: number, z: number}} */ { x, z }) => (visited.has(`${x},${z}`) ? "#9aa7c2" : "#4a5266");
  const { pen, size, onCanvas, dot } = drawCells(canvas, maze, -1, shade);
  for (const [number, cell] of maze.lights.entries()) {
    if (lit[number]) dot(cell, 0.5, "#ffc44d70");
    dot(cell, 0.18, lit[number] ? "#fff0b8" : "#e09a2b");
  }
  for (const yeti of yetis) {
    dot(yeti, 0.36, "#fff");
    dot(
      { x: yeti.x + 0.12 * Math.sin(yeti.angle * RADIANS), z: yeti.z + 0.12 * Math.cos(yeti.angle * RADIANS) },
      0.17,
      "#6fa4d6",
    );
  }
  for (const robot of [...robots].sort((one, other) => Number(one.isOwn) - Number(other.isOwn))) {
    const radius = Math.max(size * (robot.isOwn ? 0.5 : 0.4), 4 * devicePixelRatio);
    if (robot.isIt) dot(robot, 0.62, "#ff3020b0");
    pen.save();
    pen.translate(...onCanvas(robot));
    if (withNames) {
      const font = `600 ${13 * devicePixelRatio}px system-ui, sans-serif`;
      Object.assign(pen, { font, textAlign: "center", fillStyle: "#fff", strokeStyle: "#141821", lineWidth: 4 });
      const name = shownName(robot.name);
      const [[x], half] = [onCanvas(robot), pen.measureText(name).width / 2];
      const inwards = Math.max(half - x, 0) - Math.max(x + half - canvas.width, 0);
      pen.strokeText(name, inwards, -radius - 4);
      pen.fillText(name, inwards, -radius - 4);
    }
    pen.rotate(robot.angle * RADIANS);
    pen.scale(radius, radius);
    Object.assign(pen, { fillStyle: colourOf(robot.number), strokeStyle: robot.isOwn ? "#fff" : "#141821" });
    Object.assign(pen, { lineWidth: 0.2, lineJoin: "round" });
    const arrow = new Path2D("M0 -1L.8 .8L0 .35L-.8 .8Z");
    pen.fill(arrow);
    pen.stroke(arrow);
    pen.restore();
  }
}

/** The room as it would look in full light. A cell is drawn from -0.5 to 0.5, seen from above and a little in front. */

import { arc, box, moved, noise, oval, pick } from "./brush.js";
import { symbolAt } from "./feeds.js";

/** @typedef {import("./brush.js").Brush} Brush @typedef {import("./feeds.js").Scene} Scene */
/** @typedef {{x: number, y: number, near: (right: number, down: number) => string}} Place */

const SPINES = ["#b8423a", "#2f7d68", "#d9a441", "#3f63a8", "#8a4a8f", "#e8d9b5", "#c9683a", "#5b8a45"];
const FLOORS = [
  { boards: [30, 44, 63], rug: "#a8423f" },
  { boards: [36, 36, 66], rug: "#3d7573" },
  { boards: [22, 34, 60], rug: "#56519c" },
];
const GLASS = {
  morning: ["#fff6d6", "#bfe3f7"],
  noon: ["#ffffff", "#9fd4ff"],
  evening: ["#ffd08a", "#f0728a"],
  night: ["#3a4c96", "#18204d"],
};
/** Tiles overlap by this much, so that no seam shows between them. */
const SEAM = 0.012;

/** @param {string} symbol */
const isMasonry = (symbol) => "#w ".includes(symbol);
/** @param {string} symbol */
const isChair = (symbol) => /[hA-Z]/.test(symbol);

/**
 * @param {Brush} brush @param {Scene} scene
 * @param {(symbol: string) => boolean} wanted @param {(place: Place) => void} draw
 */
function eachCell(brush, scene, wanted, draw) {
  for (let y = 1; y <= scene.map.length; y++) {
    for (let x = 1; x <= scene.map[0].length; x++) {
      if (!wanted(symbolAt(scene, x, y))) continue;
      moved(brush, x, y, () => draw({ x, y, near: (right, down) => symbolAt(scene, x + right, y + down) }));
    }
  }
}

/** @param {Brush} brush @param {Place} place @param {number[]} colour Hue, saturation and lightness. */
function parquet(brush, { x, y }, [hue, saturation, lightness]) {
  box(brush, `hsl(${hue} ${saturation}% ${lightness - 13}%)`, -0.5, -0.5, 1 + SEAM, 1 + SEAM);
  if ((x + y) % 2) brush.rotate(Math.PI / 2);
  for (let board = 0; board < 3; board++) {
    const colour = `hsl(${hue} ${saturation}% ${lightness + noise(x, y, board) * 7 - 3.5}%)`;
    box(brush, colour, -0.49, board / 3 - 0.49, 0.98, 1 / 3 - 0.02);
  }
}

/** @param {Brush} brush @param {Place} place @param {string} rug */
function table(brush, { x, y, near }, rug) {
  const [left, right, top, bottom] = [near(-1, 0), near(1, 0), near(0, -1), near(0, 1)].map((s) => s === "t");
  /** A rectangle that runs on into the neighbouring table cells. @type {(c: string, i: number, d?: number) => void} */
  const slab = (colour, inset, drop = 0) => {
    const [l, r, t, b] = [left, right, top, bottom].map((joins) => (joins ? 0.5 + SEAM : 0.5 - inset));
    const corners = [left || top, top || right, right || bottom, bottom || left].map((joins) => (joins ? 0 : 0.09));
    const [from, to] = [top ? -t : drop - t, bottom ? b : b + drop];
    box(brush, colour, -l, from, l + r, to - from, corners);
  };
  slab("#0004", 0.02, 0.08);
  slab("#54301b", 0.06, 0.04);
  slab("#9a6238", 0.06, -0.05);
  slab(rug, 0.15, -0.05);

  brush.translate(0, -0.05);
  brush.rotate(noise(x, y) * 0.7 - 0.35);
  if (noise(y, x) < 0.7) {
    box(brush, "#3c2418", -0.25, -0.16, 0.5, 0.34, 0.03);
    for (const page of [-0.23, 0.005]) {
      box(brush, "#fff6df", page, -0.15, 0.225, 0.3, 0.025);
      for (let line = 0; line < 4; line++) box(brush, "#8d7b68", page + 0.035, line * 0.06 - 0.1, 0.155, 0.016);
    }
  } else {
    box(brush, "#fff6df", -0.24, -0.17, 0.26, 0.34, 0.01);
    box(brush, pick(SPINES, x, y), -0.12, -0.1, 0.22, 0.29, 0.025);
    box(brush, "#f3d27c", -0.07, -0.03, 0.12, 0.03);
    oval(brush, "#1d1b33", 0.19, -0.12, 0.055);
  }
}

/** Its back is turned away from the table. @param {Brush} brush @param {Place} place @param {string} cushion */
function chair(brush, { near }, cushion) {
  const quarter = [near(0, 1), near(-1, 0), near(0, -1), near(1, 0)].indexOf("t");
  oval(brush, "#0003", 0, 0.07, 0.33, 0.3);
  brush.rotate((quarter * Math.PI) / 2);
  box(brush, "#7b4a2a", -0.25, -0.22, 0.5, 0.5, 0.12);
  box(brush, cushion, -0.19, -0.16, 0.38, 0.38, 0.1);
  brush.lineCap = "round";
  arc(brush, "#54301b", 0.09, 0, 0.02, 0.3, -0.2, 0.2);
}

/** @param {Brush} brush @param {Place} place */
function bookshelf(brush, { x, y }) {
  box(brush, "#7a4a2a", -0.5, -0.5, 1 + SEAM, 1 + SEAM);
  box(brush, "#a46c3e", -0.5, -0.5, 1 + SEAM, 0.08);
  for (const shelf of [-0.02, 0.44]) {
    box(brush, "#24140e", -0.44, shelf - 0.37, 0.88, 0.37);
    for (let left = -0.43; left < 0.35; ) {
      const width = Math.min(0.08 + noise(x, y, shelf, left) * 0.06, 0.43 - left);
      const height = 0.24 + noise(left, shelf, y, x) * 0.11;
      if (noise(left, x, shelf, y) > 0.07) {
        box(brush, pick(SPINES, y, left, x, shelf), left, shelf - height, width - 0.012, height, 0.012);
        box(brush, "#ffe9a899", left, shelf - height + 0.05, width - 0.012, 0.022);
      }
      left += width;
    }
  }
}

/** @param {Brush} brush @param {Place} place */
function wall(brush, { x, y, near }) {
  box(brush, "#5d566b", -0.5, -0.5, 1 + SEAM, 1 + SEAM);
  for (let course = 0; course < 3; course++) {
    const joints = (course + y) % 2 ? [-0.5, 0, 0.5] : [-0.52, -0.25, 0.25, 0.52];
    for (let stone = 1; stone < joints.length; stone++) {
      const middle = Math.round(2 * x + joints[stone] + joints[stone - 1]);
      const colour = `hsl(262 9% ${53 + noise(course, y, middle) * 12}%)`;
      const left = joints[stone - 1] + 0.015;
      box(brush, colour, left, course / 3 - 0.485, joints[stone] - 0.015 - left, 0.3, 0.02);
    }
  }
  if (isMasonry(near(0, 1))) return;
  box(brush, "#6d4227", -0.5, 0.12, 1 + SEAM, 0.38);
  box(brush, "#a46c3e", -0.5, 0.1, 1 + SEAM, 0.05);
  for (const panel of [-0.44, 0.06]) box(brush, "#87552f", panel, 0.21, 0.38, 0.22, 0.02);
}

/** @param {Brush} brush @param {Scene} scene */
export function drawScenery(brush, scene) {
  const { boards, rug } = FLOORS[(scene.floor - 1) % FLOORS.length];
  /** @type {[(symbol: string) => boolean, (place: Place) => void][]} */
  const layers = [
    [(symbol) => !isMasonry(symbol), (place) => parquet(brush, place, boards)],
    [
      (symbol) => !isMasonry(symbol),
      ({ near }) => "#w=".includes(near(0, -1)) && box(brush, "#0003", -0.5, -0.5, 1, 0.12),
    ],
    [isChair, (place) => chair(brush, place, rug)],
    [(symbol) => symbol === "t", (place) => table(brush, place, rug)],
    [(symbol) => symbol === "#" || symbol === "w", (place) => wall(brush, place)],
    [(symbol) => symbol === "=", (place) => bookshelf(brush, place)],
  ];
  for (const [wanted, draw] of layers) eachCell(brush, scene, wanted, draw);
}

/** Windows show the sky, so they are drawn over the light. @param {Brush} brush @param {Scene} scene */
export function drawWindows(brush, scene) {
  const sky = brush.createLinearGradient(0, 0.4, 0, -0.4);
  for (const [stop, colour] of GLASS[scene.time].entries()) sky.addColorStop(stop, colour);
  eachCell(
    brush,
    scene,
    (symbol) => symbol === "w",
    ({ x, y }) => {
      box(brush, "#2a2030", -0.38, -0.45, 0.76, 0.88, [0.38, 0.38, 0.04, 0.04]);
      box(brush, sky, -0.31, -0.38, 0.62, 0.74, [0.31, 0.31, 0.02, 0.02]);
      for (let star = 0; scene.time === "night" && star < 6; star++) {
        oval(brush, "#e6ebff", noise(x, y, star) * 0.48 - 0.24, noise(star, y, x) * 0.56 - 0.24, 0.017);
      }
      box(brush, "#2a2030", -0.02, -0.4, 0.04, 0.78);
      box(brush, "#2a2030", -0.32, -0.04, 0.64, 0.04);
    },
  );
}

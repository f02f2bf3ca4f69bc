/** Paints the surfaces that the settings can name. Each covers one cell, and tiles. */

import { html } from "../../kit.js";

const SIZE = 512;

/** @typedef {CanvasRenderingContext2D} Pen @typedef {(low: number, high: number) => number} Chance */

/** Draws on a new canvas. @param {number} width @param {number} height */
export function makePen(width, height) {
  return /** @type {Pen} */ (html("canvas", { width, height }).getContext("2d"));
}

/** The same numbers each time, so that a wall keeps its looks. @returns {Chance} */
function seededChance() {
  let state = 7;
  return (low, high) => {
    state = (state * 48271) % 2147483647;
    return low + ((high - low) * state) / 2147483647;
  };
}

/** @param {Pen} pen @param {string} colour */
function flood(pen, colour) {
  pen.fillStyle = colour;
  pen.fillRect(0, 0, SIZE, SIZE);
}

/** @param {Pen} pen @param {Chance} chance */
function speckle(pen, chance) {
  for (let grain = 0; grain < 9000; grain++) {
    pen.fillStyle = grain % 2 ? "#00000014" : "#ffffff0f";
    pen.fillRect(chance(0, SIZE), chance(0, SIZE), chance(1, 4), chance(1, 4));
  }
}

/**
 * Rows of bevelled blocks.
 * @param {Pen} pen
 * @param {{rows: number, columns: number, stagger: number, joint: number, round: number}} bond
 * @param {(row: number, column: number) => string} colour
 */
function layBlocks(pen, { rows, columns, stagger, joint, round }, colour) {
  const width = SIZE / columns;
  const height = SIZE / rows;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const left = (column + ((row * stagger) % 1)) * width + joint / 2;
      const face = colour(row, column);
      for (const x of [left, left - SIZE]) {
        for (const [index, fill] of ["#00000066", "#ffffff40", face].entries()) {
          pen.fillStyle = fill;
          pen.beginPath();
          pen.roundRect(x, row * height + joint / 2 + [2, -2, 0][index], width - joint, height - joint, round);
          pen.fill();
        }
      }
    }
  }
}

/**
 * Leaves or blades, from dark to light.
 * @param {Pen} pen @param {Chance} chance @param {{count: number, length: number, width: number, hue: number}} leaf
 */
function scatter(pen, chance, { count, length, width, hue }) {
  for (let leaf = 0; leaf < count; leaf++) {
    const [x, y, turn] = [chance(0, SIZE), chance(0, SIZE), chance(0, Math.PI)];
    pen.fillStyle = `hsl(${hue + chance(-14, 14)}, 46%, ${12 + (26 * leaf) / count + chance(0, 9)}%)`;
    for (const wrapX of x > SIZE - length ? [0, -SIZE] : x < length ? [0, SIZE] : [0]) {
      for (const wrapY of y > SIZE - length ? [0, -SIZE] : y < length ? [0, SIZE] : [0]) {
        pen.beginPath();
        pen.ellipse(x + wrapX, y + wrapY, length, width, turn, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }
}

/** @type {Record<string, (pen: Pen, chance: Chance) => void>} */
const PAINTERS = {
  brick(pen, chance) {
    flood(pen, "#6f6258");
    const bond = { rows: 12, columns: 5, stagger: 0.5, joint: 6, round: 3 };
    layBlocks(pen, bond, () => `hsl(${chance(10, 22)}, ${chance(36, 48)}%, ${chance(38, 50)}%)`);
    speckle(pen, chance);
  },
  stone(pen, chance) {
    flood(pen, "#3b3d42");
    const bond = { rows: 6, columns: 3, stagger: 0.37, joint: 7, round: 12 };
    layBlocks(pen, bond, () => `hsl(${chance(200, 230)}, ${chance(3, 9)}%, ${chance(46, 60)}%)`);
    speckle(pen, chance);
  },
  tiles(pen, chance) {
    flood(pen, "#37352f");
    const bond = { rows: 4, columns: 4, stagger: 0, joint: 4, round: 3 };
    layBlocks(pen, bond, (row, column) =>
      (row + column) % 2 ? `hsl(40, 24%, ${chance(64, 70)}%)` : `hsl(190, 14%, ${chance(38, 43)}%)`,
    );
    speckle(pen, chance);
  },
  wood(pen, chance) {
    flood(pen, "#24160d");
    const bond = { rows: 8, columns: 1, stagger: 0.39, joint: 3, round: 1 };
    layBlocks(pen, bond, () => `hsl(${chance(25, 32)}, 38%, ${chance(30, 39)}%)`);
    for (let grain = 0; grain < 700; grain++) {
      pen.fillStyle = grain % 3 ? "#1a0d0424" : "#ffe0b014";
      pen.fillRect(chance(-100, SIZE), chance(0, SIZE), chance(40, 260), chance(0.6, 1.8));
    }
  },
  hedge(pen, chance) {
    flood(pen, "#0c1c0d");
    scatter(pen, chance, { count: 3200, length: 13, width: 7, hue: 112 });
  },
  grass(pen, chance) {
    flood(pen, "#2f4a1c");
    scatter(pen, chance, { count: 9000, length: 10, width: 1.6, hue: 88 });
  },
  sky(pen) {
    flood(pen, "#a9d3f5");
  },
};

/** @param {string} name */
export function paintSurface(name) {
  const pen = makePen(SIZE, SIZE);
  (PAINTERS[name] ?? PAINTERS.stone)(pen, seededChance());
  return pen.canvas;
}

/** A soft white spot, for halos and shadows. */
export function paintSpot() {
  const pen = makePen(128, 128);
  const fade = pen.createRadialGradient(64, 64, 0, 64, 64, 64);
  fade.addColorStop(0, "#ffffff");
  fade.addColorStop(0.35, "#ffffff70");
  fade.addColorStop(1, "#ffffff00");
  pen.fillStyle = fade;
  pen.fillRect(0, 0, 128, 128);
  return pen.canvas;
}

/** @param {string} text @param {string} background */
export function paintLabel(text, background) {
  const font = "600 40px system-ui, sans-serif";
  const ruler = makePen(1, 1);
  ruler.font = font;
  const width = Math.ceil(ruler.measureText(text).width) + 44;
  const pen = makePen(width, 64);
  pen.fillStyle = background;
  pen.roundRect(0, 0, width, 64, 32);
  pen.fill();
  Object.assign(pen, { font, fillStyle: "#fff", textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, width / 2, 34);
  return pen.canvas;
}

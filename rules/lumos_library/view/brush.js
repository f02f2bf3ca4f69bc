/** Shapes and colours for a canvas whose unit is one cell. */

/** @typedef {CanvasRenderingContext2D} Brush */

/** @param {HTMLCanvasElement} canvas */
export const brushOf = (canvas) => /** @type {Brush} */ (canvas.getContext("2d"));

/**
 * @param {Brush} brush @param {string | CanvasGradient} colour
 * @param {number} left @param {number} top @param {number} width @param {number} height
 * @param {number | number[]} radius
 */
export function box(brush, colour, left, top, width, height, radius = 0) {
  brush.fillStyle = colour;
  brush.beginPath();
  brush.roundRect(left, top, width, height, radius);
  brush.fill();
}

/**
 * @param {Brush} brush @param {string | CanvasGradient} colour
 * @param {number} x @param {number} y @param {number} radiusX
 */
export function oval(brush, colour, x, y, radiusX, radiusY = radiusX) {
  brush.fillStyle = colour;
  brush.beginPath();
  brush.ellipse(x, y, radiusX, radiusY, 0, 0, 2 * Math.PI);
  brush.fill();
}

/**
 * Part of a circle. `from` and `to` are turns, clockwise from the top.
 * @param {Brush} brush @param {string} colour @param {number} width
 * @param {number} x @param {number} y @param {number} radius
 */
export function arc(brush, colour, width, x, y, radius, from = 0, to = 1) {
  brush.strokeStyle = colour;
  brush.lineWidth = width;
  brush.beginPath();
  brush.arc(x, y, radius, (from - 0.25) * 2 * Math.PI, (to - 0.25) * 2 * Math.PI);
  brush.stroke();
}

/** @param {Brush} brush @param {string} colour @param {Path2D} path */
export function shape(brush, colour, path) {
  brush.fillStyle = colour;
  brush.fill(path);
}

/**
 * Centred text. It is set large and scaled down, since browsers refuse tiny font sizes.
 * @param {Brush} brush @param {string} colour @param {string} text
 * @param {number} x @param {number} y @param {number} size
 */
export function write(brush, colour, text, x, y, size) {
  moved(brush, x, y, () => {
    brush.scale(size / 20, size / 20);
    brush.font = "800 20px Figtree, sans-serif";
    brush.textAlign = "center";
    brush.fillStyle = colour;
    brush.fillText(text, 0, 7);
  });
}

/** Draws with the origin moved. @param {Brush} brush @param {number} x @param {number} y @param {() => void} draw */
export function moved(brush, x, y, draw) {
  brush.save();
  brush.translate(x, y);
  draw();
  brush.restore();
}

/** A number from 0 up to 1 that looks random, and is the same for the same arguments. @param {number[]} seeds */
export function noise(...seeds) {
  const wave = Math.sin(seeds.reduce((mixed, seed) => mixed * 1.618 + seed * 12.9898, 4.1)) * 43758.5453;
  return wave - Math.floor(wave);
}

/** @template T @param {T[]} choices @param {number[]} seeds */
export const pick = (choices, ...seeds) => choices[Math.floor(noise(...seeds) * choices.length)];

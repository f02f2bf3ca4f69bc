/** People and torches, each drawn round the origin. `time` is in seconds, and stands still if motion is unwanted. */

import { arc, box, moved, noise, oval, shape, write } from "./brush.js";

/** @typedef {import("./brush.js").Brush} Brush @typedef {import("./feeds.js").Student} Student */

const SKINS = ["#ffd9b8", "#f0b98d", "#d09263", "#a56c45", "#ffe2cc"];
const HAIRS = ["#2b1d1a", "#5e3620", "#b5602c", "#e2b44f", "#1d2033", "#8c8794"];
const JUMPERS = ["#d1504a", "#2f8f78", "#4672c4", "#9a56a8", "#cf7a2c", "#5c8f3c", "#c8527f"];

const FLAME = new Path2D("M0 0C-.15 0-.14-.15-.06-.24C-.03-.28-.01-.32 0-.37C.05-.28.13-.22.125-.11C.12-.03.06 0 0 0");
const FRINGE = new Path2D("M-.215.02C-.26-.3.26-.3.215.02C.17-.04.1-.07.05-.12C-.02-.06-.14-.04-.215.02");
const ROBE = new Path2D("M-.13-.06C-.22.1-.27.28-.27.38C-.1.45.1.45.27.38C.27.28.22.1.13-.06");
const HAT = new Path2D("M-.19-.27C-.12-.45-.1-.62-.2-.74C.04-.7.12-.45.19-.27");
const BOOK = new Path2D("M0 .2L-.2.14V.33L0 .39L.2.33V.14");
const PAGES = new Path2D("M0 .2L-.19.15L-.17.1L0 .16L.17.1L.19.15");
const SPARK = new Path2D("M0-1Q.15-.15 1 0Q.15.15 0 1Q-.15.15-1 0Q-.15-.15 0-1");

/** @param {Brush} brush @param {number} time @param {number} size */
function flame(brush, time, size) {
  const flicker = Math.sin(time * 11) * 0.06 + Math.sin(time * 17.3) * 0.05;
  const halo = brush.createRadialGradient(0, -0.13, 0, 0, -0.13, size * (0.62 + flicker * 0.5));
  halo.addColorStop(0, "#ffe3a0cc");
  halo.addColorStop(1, "#ffb04000");
  oval(brush, halo, 0, -0.13, size * 0.7);
  brush.transform(size, 0, Math.sin(time * 6.1) * 0.12, size * (1 + flicker), 0, 0);
  shape(brush, "#f2591d", FLAME);
  brush.scale(0.74, 0.76);
  shape(brush, "#ffb42e", FLAME);
  brush.scale(0.6, 0.6);
  shape(brush, "#fffbe6", FLAME);
}

/** @param {Brush} brush @param {number} time */
export function drawTorch(brush, time) {
  oval(brush, "#40200a55", 0, 0.37, 0.22, 0.08);
  oval(brush, "#33262b", 0, 0.34, 0.15, 0.055);
  box(brush, "#33262b", -0.03, 0, 0.06, 0.34);
  box(brush, "#33262b", -0.15, -0.05, 0.3, 0.14, [0.02, 0.02, 0.12, 0.12]);
  box(brush, "#d9a441", -0.165, -0.07, 0.33, 0.045, 0.02);
  for (let ember = 0; ember < 3; ember++) {
    const age = (time * 0.6 + ember / 3) % 1;
    oval(brush, `rgb(255 240 190 / ${1 - age})`, Math.sin(age * 5 + ember * 2) * 0.13, -0.35 - age * 0.5, 0.018);
  }
  moved(brush, 0, -0.05, () => flame(brush, time, 1.15));
}

/** @param {Brush} brush @param {number} time @param {number} facing 1 to the right, -1 to the left. */
export function drawLibrarian(brush, time, facing) {
  oval(brush, "#0005", 0, 0.41, 0.3, 0.09);
  brush.scale(facing, 1);
  shape(brush, "#4b3a9e", ROBE);
  box(brush, "#f0c35a", 0, 0.05, 0.045, 0.37);
  oval(brush, "#ece8f2", -0.03, -0.11, 0.21, 0.18);
  oval(brush, "#ffd9b8", 0.02, -0.13, 0.17, 0.16);
  for (const eye of [-0.035, 0.105]) {
    oval(brush, "#2b1d1a", eye, -0.12, 0.02);
    arc(brush, "#6b4a1d", 0.018, eye, -0.12, 0.058);
  }
  oval(brush, "#3a2c80", 0, -0.26, 0.31, 0.075);
  shape(brush, "#5a47b8", HAT);
  box(brush, "#f0c35a", -0.175, -0.34, 0.35, 0.055, 0.02);
  moved(brush, 0.27, 0.14, () => {
    brush.rotate(0.22);
    box(brush, "#5e3620", -0.028, -0.27, 0.056, 0.4, 0.02);
    oval(brush, "#ffd9b8", 0, 0, 0.06);
    brush.translate(0, -0.25);
    brush.rotate(-0.22);
    flame(brush, time, 0.85);
  });
}

/** Reading if lit, and dozing in the dark if not. @param {Brush} brush @param {Student} student @param {number} time */
export function drawStudent(brush, { letter, lit }, time) {
  const seed = letter.charCodeAt(0);
  const [skin, hair] = [SKINS[seed % SKINS.length], HAIRS[(5 * seed) % HAIRS.length]];
  box(brush, JUMPERS[seed % JUMPERS.length], -0.23, 0.02, 0.46, 0.33, [0.18, 0.18, 0.1, 0.1]);

  moved(brush, 0, lit ? -0.11 : -0.06 + Math.sin(time * 1.5 + seed) * 0.012, () => {
    brush.rotate(lit ? Math.sin(time * 1.2 + seed) * 0.07 : 0.3);
    if (seed % 3 === 0) box(brush, hair, -0.23, -0.15, 0.46, 0.35, 0.13);
    if (seed % 4 === 1) oval(brush, hair, 0, -0.22, 0.085);
    oval(brush, skin, 0, 0, 0.195, 0.185);
    shape(brush, hair, FRINGE);
    for (const eye of [-0.075, 0.075]) {
      if (lit) oval(brush, "#2b1d1a", eye, 0.04, 0.024, 0.03);
      else arc(brush, "#2b1d1a", 0.02, eye, 0.025, 0.04, 0.3, 0.7);
    }
    if (lit) arc(brush, "#8a3b2f", 0.018, 0, 0.075, 0.05, 0.36, 0.64);
  });

  if (lit) {
    shape(brush, "#3c2418", BOOK);
    shape(brush, "#fff6df", PAGES);
    for (const hand of [-0.2, 0.2]) oval(brush, skin, hand, 0.25, 0.045);
  }
}

/**
 * A ring that closes at the threshold. Its pale part is what the carried torch would add.
 * @param {Brush} brush @param {Student} student @param {number} threshold @param {number} time
 * @param {number} filled How much of the ring is drawn, which lags behind the student's light.
 * @param {boolean} hasRoom Whether cells are large enough for numbers.
 */
export function drawGauge(brush, { letter, light, preview, lit, agrees }, threshold, time, filled, hasRoom) {
  const promised = Math.min(1, (light + preview) / threshold);
  arc(brush, "#0e0b1ccc", 0.115, 0, 0, 0.44);
  arc(brush, "#ffffff24", 0.07, 0, 0, 0.44);
  if (!lit) arc(brush, promised === 1 ? "#ffffff" : "#b9bdea", 0.034, 0, 0, 0.44, 0, promised);
  arc(brush, lit ? "#86e29b" : "#ffb638", 0.07, 0, 0, 0.44, 0, filled);

  const size = hasRoom ? 0.15 : 0.21;
  oval(brush, agrees ? "#1f7a45" : agrees === false ? "#a8302f" : "#0e0b1c", -0.36, -0.35, size);
  write(brush, "#fff", letter, -0.36, -0.35, size * 1.45);
  if (lit) return;
  if (hasRoom) {
    const figures = preview ? `${light}+${preview}` : String(light);
    const width = 0.14 + 0.13 * figures.length;
    box(brush, "#0e0b1c", -width / 2, 0.31, width, 0.27, 0.135);
    write(brush, promised === 1 ? "#fff" : "#ffcf7a", figures, 0, 0.445, 0.215);
  }
  const age = (time * 0.35 + noise(letter.charCodeAt(0))) % 1;
  write(brush, `rgb(214 218 255 / ${Math.sin(age * Math.PI)})`, "z", 0.36 + age * 0.15, -0.36 - age * 0.3, 0.26);
}

/** Sparks for a student who has just woken. @param {Brush} brush @param {number} age From 0 to 1. */
export function drawSparks(brush, age) {
  const reach = 0.45 + 0.55 * (1 - (1 - age) ** 3);
  for (let spark = 0; spark < 8; spark++) {
    moved(brush, Math.sin(spark * 0.785) * reach, Math.cos(spark * 0.785) * reach, () => {
      brush.scale(0.17 * (1 - age), 0.17 * (1 - age));
      shape(brush, spark % 2 ? "#fff6d0" : "#a9f0b8", SPARK);
    });
  }
}

/** The canvas: scenery under light, with the people gliding to where the server says they are. */

import { box, brushOf, moved, oval } from "./brush.js";
import { isSameCell } from "./feeds.js";
import { drawGauge, drawLibrarian, drawSparks, drawStudent, drawTorch } from "./figures.js";
import { Lighting } from "./lighting.js";
import { drawScenery, drawWindows } from "./scenery.js";

/** @typedef {import("./feeds.js").Feeds} Feeds @typedef {import("./feeds.js").Cell} Cell */

const FRAME_MS = 30;
const SPARKS_MS = 700;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Stage {
  canvas = document.createElement("canvas");
  #scenery = document.createElement("canvas");
  #litScenery = document.createElement("canvas");
  #lighting = new Lighting();
  #resizes = new ResizeObserver(() => this.#fit());
  /** @type {Feeds | null} */
  #feeds = null;
  /** @type {Cell | null} */
  #pointed = null;
  #librarian = { x: 0, y: 0, facing: 1 };
  /** @type {Map<string, Cell & {filled: number, wokeAt: number | null}>} */
  #students = new Map();
  #isLightSettled = false;
  #frame = 0;
  #drawnAt = 0;

  constructor() {
    this.#resizes.observe(this.canvas);
  }

  close() {
    this.#resizes.disconnect();
    cancelAnimationFrame(this.#frame);
  }

  /** @param {Feeds} feeds */
  show(feeds) {
    const before = this.#feeds;
    const { scene, game } = feeds;
    const isNewRoom = JSON.stringify(scene) !== JSON.stringify(before?.scene);
    this.#feeds = feeds;
    this.#lighting.aim(feeds, isNewRoom);
    this.#isLightSettled = false;
    if (isNewRoom) {
      this.#librarian = { ...game.librarian, facing: 1 };
      this.#students = new Map(game.students.map(({ letter, x, y }) => [letter, { x, y, filled: 0, wokeAt: null }]));
      this.#fit();
    } else if (before) {
      this.#librarian.facing = Math.sign(game.librarian.x - before.game.librarian.x) || this.#librarian.facing;
      // A cheer goes through the room when its last student wakes.
      for (const figure of game.result && !before.game.result ? this.#students.values() : []) {
        figure.wokeAt = performance.now() + 45 * (figure.x + figure.y);
      }
    }
    this.#request();
  }

  /** The cell under a pointer. @param {MouseEvent} event @returns {Cell | null} */
  cellAt({ clientX, clientY }) {
    if (!this.#feeds) return null;
    const { left, top, width } = this.canvas.getBoundingClientRect();
    const size = width / this.#feeds.scene.map[0].length;
    return { x: Math.floor((clientX - left) / size) + 1, y: Math.floor((clientY - top) / size) + 1 };
  }

  /** Marks the cell that a click would act on. @param {Cell | null} cell */
  point(cell) {
    this.#pointed = cell;
    this.#request();
  }

  #fit() {
    if (!this.#feeds) return;
    const { scene } = this.#feeds;
    const size = Math.max(1, Math.round((this.canvas.clientWidth * devicePixelRatio) / scene.map[0].length));
    for (const canvas of [this.canvas, this.#scenery, this.#litScenery]) {
      Object.assign(canvas, { width: size * scene.map[0].length, height: size * scene.map.length });
      // A cell's centre is at its column and row.
      brushOf(canvas).setTransform(size, 0, 0, size, -size / 2, -size / 2);
    }
    drawScenery(brushOf(this.#scenery), scene);
    this.#isLightSettled = false;
    this.#draw(this.#feeds, performance.now());
  }

  #request() {
    this.#frame ||= requestAnimationFrame(() => {
      const now = performance.now();
      const isResting = this.#isLightSettled && !calm.matches && now - this.#drawnAt < FRAME_MS;
      this.#frame = 0;
      if (this.#feeds && !isResting) this.#draw(this.#feeds, now);
      if (!calm.matches) this.#request();
    });
  }

  /** @param {Feeds} feeds @param {number} now */
  #draw({ scene, game }, now) {
    const elapsed = Math.min(now - this.#drawnAt, 100);
    /** The share of the way that a thing goes in this frame, if it takes about `ms` to get there. @param {number} ms */
    const share = (ms) => (calm.matches ? 1 : 1 - Math.exp((-3 * elapsed) / ms));
    const time = calm.matches ? 0 : now / 1000;
    this.#drawnAt = now;
    if (!this.#isLightSettled) this.#relight(scene, share(170));

    const brush = brushOf(this.canvas);
    cover(brush, scene, this.#litScenery, "copy");
    if (this.#pointed) box(brush, "#ffffff2b", this.#pointed.x - 0.47, this.#pointed.y - 0.47, 0.94, 0.94, 0.16);
    for (const student of game.students) this.#drawStudent(student, game.threshold, share(350), time, now);
    for (const { x, y } of game.torches) moved(brush, x, y, () => drawTorch(brush, time + x * 1.7 + y));

    // On a torch's cell the librarian stands aside, so that both can be seen.
    const librarian = this.#librarian;
    const aside = game.torches.some((torch) => isSameCell(torch, game.librarian)) ? 0.4 * librarian.facing : 0;
    const stride = glide(librarian, { x: game.librarian.x + aside, y: game.librarian.y }, share(170));
    const hop = Math.abs(Math.sin(time * 16)) * Math.min(stride, 0.5) * 0.16;
    moved(brush, librarian.x, librarian.y - hop, () => drawLibrarian(brush, time, librarian.facing));
  }

  /**
   * @param {import("./feeds.js").Student} student
   * @param {number} threshold @param {number} share @param {number} time @param {number} now
   */
  #drawStudent(student, threshold, share, time, now) {
    const brush = brushOf(this.canvas);
    const figure = this.#students.get(student.letter);
    if (!figure) return;
    glide(figure, student, share);
    figure.filled += (Math.min(1, student.light / threshold) - figure.filled) * share;
    figure.wokeAt = student.lit ? (figure.wokeAt ?? now) : null;
    const awakeFor = now - (figure.wokeAt ?? -Infinity);
    const gloom = student.lit ? 0 : 0.55 - 0.4 * Math.min(1, (student.light + student.preview / 2) / threshold);
    const hasRoom = this.canvas.width / devicePixelRatio / (this.#feeds?.scene.map[0].length ?? 1) > 34;
    moved(brush, figure.x, figure.y, () => {
      drawStudent(brush, student, time);
      oval(brush, `rgb(18 16 52 / ${gloom})`, 0, 0, 0.44);
      drawGauge(brush, student, threshold, time, figure.filled, hasRoom);
      if (awakeFor >= 0 && awakeFor < SPARKS_MS && !calm.matches) drawSparks(brush, awakeFor / SPARKS_MS);
    });
  }

  /** @param {import("./feeds.js").Scene} scene @param {number} share */
  #relight(scene, share) {
    this.#isLightSettled = this.#lighting.approach(share);
    const brush = brushOf(this.#litScenery);
    cover(brush, scene, this.#scenery, "copy");
    cover(brush, scene, this.#lighting.shade, "multiply");
    cover(brush, scene, this.#lighting.bloom, "screen");
    cover(brush, scene, this.#scenery, "destination-in");
    drawWindows(brush, scene);
  }
}

/**
 * Lays a picture over the whole room.
 * @param {import("./brush.js").Brush} brush @param {import("./feeds.js").Scene} scene
 * @param {HTMLCanvasElement} picture @param {GlobalCompositeOperation} blend
 */
function cover(brush, { map }, picture, blend) {
  brush.globalCompositeOperation = blend;
  brush.drawImage(picture, 0.5, 0.5, map[0].length, map.length);
  brush.globalCompositeOperation = "source-over";
}

/**
 * Moves `figure` towards `goal`, and gives the distance left.
 * @param {Cell} figure @param {Cell} goal @param {number} share
 */
function glide(figure, goal, share) {
  figure.x += (goal.x - figure.x) * share;
  figure.y += (goal.y - figure.y) * share;
  return Math.hypot(goal.x - figure.x, goal.y - figure.y);
}

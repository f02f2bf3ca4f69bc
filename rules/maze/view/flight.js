/** The Observer's camera. It takes no part in the game, so the server knows nothing of it. */

import { RADIANS } from "./world.js";

/** @import {Eye, Maze} from "./world.js" */

/** @type {(value: number, low: number, high: number) => number} */
const constrain = (value, low, high) => Math.min(Math.max(value, low), high);

export class Flight {
  /** @type {Eye} */
  eye = { x: 0, z: 0, angle: 0, height: 1, pitch: 0 };

  /** Dragging on `canvas` looks around. @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove = (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      this.eye.angle -= event.movementX * 0.12;
      this.eye.pitch = constrain(this.eye.pitch + event.movementY * 0.12, -90, 30);
    };
  }

  /** Goes to where the whole maze is in view. @param {Maze} maze @param {number} aspect The screen's. */
  survey({ width, depth }, aspect) {
    const distance = 1.25 * Math.max(depth + 2, (width + 2) / Math.max(aspect, 1.1)) + 1;
    const z = (depth - 1) / 2 - distance * 0.44;
    this.eye = { x: (width - 1) / 2, z, angle: 0, height: distance * 0.92, pitch: -66 };
  }

  /** @param {import("./controls.js").Controls} controls @param {number} elapsed */
  steer(controls, elapsed) {
    const { eye } = this;
    const seconds = Math.min(elapsed, 250) / 1000;
    const pace = (1.5 + eye.height / 2) * seconds;
    const ahead = (controls.level("move") - controls.level("back")) * pace;
    eye.angle += ((controls.level("right") - controls.level("left")) * 1.5 * seconds) / RADIANS;
    eye.x += ahead * Math.sin(eye.angle * RADIANS);
    eye.z += ahead * Math.cos(eye.angle * RADIANS);
    eye.height = constrain(eye.height + (controls.level("rise") - controls.level("sink")) * pace, 0.3, 150);
  }
}

/** Turns the server's light values into colours. Nothing here decides where light falls. */

import { brushOf } from "./brush.js";
import { SPOTS, symbolAt } from "./feeds.js";

/** @typedef {import("./feeds.js").Feeds} Feeds */

// Red, green and blue for each unit of light. What is carried looks fainter, since it does not count.
const TORCH = [1.3, 0.92, 0.54];
const CARRIED = [0.66, 0.52, 0.38];
const DAY = { morning: [1.7, 1.7, 1.7], noon: [1.4, 1.5, 1.7], evening: [2.5, 1.3, 1.2], night: [0, 0, 0] };
/** Just enough to make out the furniture where there is no light at all. */
const GLOOM = [0.17, 0.18, 0.35];
// By the steps between two spots: how much one counts in the other's blur, and how much of its light a wall catches.
const BLUR = [1, 0.45, 0.2, 0, 0, 0, 0];
const CAUGHT = [0, 0.53, 0.33, 0.2, 0.12, 0.08, 0.05];

/** A picture with one pixel for each spot, which the browser smooths as it scales it up. */
export class Lighting {
  /** Multiplied with the scenery. */
  shade = document.createElement("canvas");
  /** Added to it, where the light is strong. */
  bloom = document.createElement("canvas");
  #shown = new Float32Array();
  #wanted = new Float32Array();

  /** @param {Feeds} feeds @param {boolean} isNewRoom */
  aim({ scene, game, daylight, torchlight, carried_light }, isNewRoom) {
    const [width, height] = [scene.map[0].length * SPOTS, scene.map.length * SPOTS];
    const isSolid = daylight.map((_, spot) =>
      "#w= ".includes(symbolAt(scene, Math.floor((spot % width) / SPOTS) + 1, Math.floor(spot / width / SPOTS) + 1)),
    );
    this.#wanted = new Float32Array(3 * width * height);
    for (let channel = 0; channel < 3; channel++) {
      const tinted = daylight.map(
        (day, spot) =>
          day * DAY[scene.time][channel] + torchlight[spot] * TORCH[channel] + carried_light[spot] * CARRIED[channel],
      );
      for (const [spot, light] of soften(tinted, isSolid, width).entries()) {
        this.#wanted[3 * spot + channel] = light / game.threshold;
      }
    }
    if (!isNewRoom) return;
    this.#shown = new Float32Array(this.#wanted.length);
    for (const canvas of [this.shade, this.bloom]) Object.assign(canvas, { width, height });
  }

  /** Goes this share of the way to the latest values, and says whether it has arrived. @param {number} share */
  approach(share) {
    const [shade, bloom] = [this.shade, this.bloom].map(({ width, height }) => new ImageData(width, height));
    let gap = 0;
    for (let at = 0; at < this.#shown.length; at++) {
      this.#shown[at] += (this.#wanted[at] - this.#shown[at]) * share;
      const light = this.#shown[at];
      const channel = at % 3;
      const pixel = ((at - channel) / 3) * 4;
      gap = Math.max(gap, Math.abs(this.#wanted[at] - light));
      shade.data[pixel + channel] = 255 * (1 - (1 - GLOOM[channel]) * Math.exp(-1.05 * light ** 1.25));
      bloom.data[pixel + channel] = 150 * (1 - Math.exp(-0.11 * light * light));
      shade.data[pixel + 3] = bloom.data[pixel + 3] = 255;
    }
    brushOf(this.shade).putImageData(shade, 0, 0);
    brushOf(this.bloom).putImageData(bloom, 0, 0);
    return gap < 0.01;
  }
}

/**
 * Rounds off the steps in the shadows' edges, and lets walls and shelves catch the light that falls beside them.
 * @param {number[]} lights @param {boolean[]} isSolid @param {number} width
 */
function soften(lights, isSolid, width) {
  return lights.map((_, spot) => {
    const reach = isSolid[spot] ? 3 : 1;
    let [sum, weights, brightest] = [0, 0, 0];
    for (let down = -reach; down <= reach; down++) {
      for (let right = -reach; right <= reach; right++) {
        const [column, other] = [(spot % width) + right, spot + down * width + right];
        if (column < 0 || column >= width || isSolid[other] !== false) continue;
        const steps = Math.abs(right) + Math.abs(down);
        sum += lights[other] * BLUR[steps];
        weights += BLUR[steps];
        brightest = Math.max(brightest, lights[other] * CAUGHT[steps]);
      }
    }
    return isSolid[spot] ? brightest : sum / weights;
  });
}

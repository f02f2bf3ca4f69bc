/** Draws the trails that the server traced, whole or as far as the light has come. */

import { svg } from "../../kit.js";
import { UNIT } from "./paths.js";

/** @import {Setup, Trail} from "./types.js" */

/** @param {Trail} trail */
function lengthOf({ points }) {
  return points.slice(1).reduce((sum, [x, y], last) => sum + Math.hypot(x - points[last][0], y - points[last][1]), 0);
}

export class Light {
  #drawn;

  /** @param {SVGGElement} layer @param {Trail[]} trails @param {Setup} setup */
  constructor(layer, trails, setup) {
    const whites = trails.filter((trail) => trail.colour === "white");
    // Each ray's haze touches its neighbour's, so that the bundle looks like one beam.
    layer.style.setProperty("--haze", String((setup.beam_width * UNIT) / (whites.length - 1)));
    this.#drawn = trails.map((trail) => {
      const parent = whites.find((white) => String(white.points.at(-1)) === String(trail.points[0]));
      const points = trail.points.map(([x, y]) => `${x * UNIT},${y * UNIT}`).join(" ");
      const lines = ["haze", "core"].map((part) => svg("polyline", { class: part, points }));
      const [cx, cy] = trail.points[trail.points.length - 1].map((part) => part * UNIT);
      const flare = svg("circle", { class: "flare", cx, cy, r: 44, fill: "url(#glow)" });
      const element = svg("g", { class: `trail ${trail.colour}` }, ...lines, trail.arc !== null && flare);
      return { arc: trail.arc, start: parent ? lengthOf(parent) : 0, length: lengthOf(trail), element, flare };
    });
    /** How far the longest ray goes. */
    this.reach = Math.max(0, ...this.#drawn.map(({ start, length }) => start + length));
    layer.replaceChildren(...this.#drawn.map(({ element }) => element));
  }

  /** Shows the light as far as it has come, and gives the arcs that it has reached. @param {number} distance */
  travel(distance) {
    return this.#drawn.flatMap(({ arc, start, length, element, flare }) => {
      const hasLanded = distance >= start + length;
      element.style.strokeDasharray = hasLanded ? "" : `${Math.max(0, distance - start) * UNIT} ${length * UNIT + 1}`;
      flare.style.visibility = hasLanded ? "" : "hidden";
      return hasLanded && arc !== null ? [arc] : [];
    });
  }
}

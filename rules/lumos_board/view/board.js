/** Draws the round board: its floor, sectors and arcs. Pieces and light go into its layers. */

import { svg } from "../../kit.js";
import { band, polar, UNIT } from "./paths.js";

/** @import {Point, Setup, Table, Trial} from "./types.js" */

const ARC = 6;
const WIDTH = 2260;
const KEYHOLE = "M-5-2a12 12 0 1 1 10 0l6 24h-22z";
const SPARK = "M0-24l6 18 18 6-18 6-6 18-6-18-18-6 18-6z";

/** @param {"radialGradient" | "linearGradient"} tag @param {string} id @param {[number, string][]} stops */
function gradient(tag, id, stops) {
  return svg(tag, { id }, ...stops.map(([offset, colour]) => svg("stop", { offset, "stop-color": colour })));
}

/** @param {string[]} colours */
function paints(colours) {
  return svg(
    "defs",
    {},
    ...colours.map((colour, seat) =>
      gradient("radialGradient", `halo-${seat}`, [
        [0.2, `${colour}b0`],
        [0.6, `${colour}38`],
        [1, `${colour}00`],
      ]),
    ),
    gradient("radialGradient", "floor", [
      [0.2, "#232a52"],
      [1, "#11152e"],
    ]),
    gradient("radialGradient", "glow", [
      [0, "#fffdf2"],
      [0.25, "#ffe9b0b0"],
      [1, "#ffc85000"],
    ]),
    gradient("linearGradient", "brass", [
      [0, "#7a5a24"],
      [0.3, "#e6c983"],
      [0.55, "#8d6a2c"],
      [0.8, "#d9b86c"],
      [1, "#6d4f1f"],
    ]),
    gradient("linearGradient", "silver", [
      [0, "#ffffff"],
      [0.5, "#8f9bb8"],
      [1, "#ffffff"],
    ]),
    gradient("linearGradient", "glass", [
      [0, "#ff8ad866"],
      [0.5, "#9fe8ff55"],
      [1, "#b6ffb066"],
    ]),
  );
}

/** Specks on a sunflower's spiral, which look random and never clump. @param {number} inner */
function stars(inner) {
  return Array.from({ length: 130 }, (_, star) => {
    const [cx, cy] = polar(Math.sqrt(inner ** 2 + ((0.95 - inner ** 2) * star) / 130), star * 137.5 + (star % 7) * 9);
    return svg("circle", { class: "star", cx, cy, r: 1.5 + ((star * star) % 5) * 0.7 });
  });
}

export class Board {
  light = svg("g", { class: "light" });
  pieces = svg("g");
  #sectors = svg("g");
  #names = svg("g");
  #forecast = svg("g", { class: "forecast" });
  #pointer = svg("g", { class: "pointer" });
  #arcs = Array.from({ length: 60 }, () => svg("g", { class: "arc" }));
  #world = svg("g", { class: "world" });
  #drawn = "";
  #rotation = 0;
  #setup;

  /** @param {Setup} setup */
  constructor(setup) {
    this.#setup = setup;
    const dark = setup.dark_radius * UNIT;
    const grey = setup.grey_radius * UNIT;
    this.#pointer.append(svg("path", { d: `M${dark - 8} 0l-44-22 12 22-12 22z` }));
    this.#world.append(
      svg("circle", { r: UNIT, fill: "url(#floor)" }),
      ...stars(setup.grey_radius),
      svg("circle", { class: "grey-ring", r: grey }),
      this.#sectors,
      svg("circle", { class: "dark-centre", r: dark }),
      svg("circle", { class: "engraving", r: dark * 0.72, pathLength: 120 }),
      this.#names,
      this.#forecast,
      ...this.#arcs,
      this.light,
      svg("circle", { class: "source", r: dark * 0.9, fill: "url(#glow)" }),
      this.#pointer,
      this.pieces,
    );
    this.element = svg(
      "svg",
      {
        class: "board",
        viewBox: `${-WIDTH / 2} ${-WIDTH / 2} ${WIDTH} ${WIDTH}`,
        role: "group",
        "aria-label": "The board",
      },
      paints(setup.colours),
      svg("circle", { r: 1118, fill: "#080a18", stroke: "url(#brass)", "stroke-width": 18 }),
      this.#world,
    );
  }

  /** Where on the board a pointer is. @param {MouseEvent} event @returns {Point} */
  locate(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#world.getScreenCTM()?.inverse());
    return { x: Math.round(x) / UNIT, y: Math.round(y) / UNIT };
  }

  /** The length of a pixel of the screen, on the board. */
  get pixel() {
    return WIDTH / UNIT / (this.element.clientWidth || WIDTH);
  }

  /** A step on the screen, as a step on the turned board. @param {number} x @param {number} y @returns {Point} */
  fromScreen(x, y) {
    return new DOMPoint(x, y).matrixTransform(new DOMMatrix().rotate(-this.#rotation));
  }

  /** Draws the sectors and arcs, with the sector of `home` at the bottom. @param {Table} table @param {number} home */
  draw({ phase, seats, owners }, home) {
    const drawn = JSON.stringify([phase, seats.map((seat) => seat.name), owners, home]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;

    const { colours, dark_radius } = this.#setup;
    const span = 360 / Math.max(2, seats.length);
    this.#rotation = 90 - (Math.max(0, home) + 0.5) * span;
    this.#world.setAttribute("transform", `rotate(${this.#rotation})`);
    this.#sectors.replaceChildren(
      ...seats.map((_, seat) =>
        svg("path", {
          class: `sector ${phase !== "placing" ? "" : seat === home ? "home" : "veiled"}`,
          d: band(dark_radius, 0.995, seat * span, (seat + 1) * span),
          "--colour": colours[seat],
        }),
      ),
    );
    this.#names.replaceChildren(
      ...seats.map(({ name }, seat) => {
        const transform = `translate(${polar(0.72, (seat + 0.5) * span)}) rotate(${-this.#rotation})`;
        const size = Math.min(72, 720 / name.length);
        const isInTheWay = phase === "placing" && seat === home;
        return svg(
          "text",
          { class: isInTheWay ? "name faint" : "name", transform, "font-size": size, "--colour": colours[seat] },
          name,
        );
      }),
    );
    this.#arcs.forEach((element, arc) => {
      const owner = owners[arc];
      const [from, to] = [arc * ARC + 0.45, (arc + 1) * ARC - 0.45];
      const transform = `translate(${polar(1.052, (arc + 0.5) * ARC)}) rotate(${-this.#rotation})`;
      const isOwn = owner === home;
      element.classList.toggle("own", isOwn);
      element.style.setProperty("--colour", colours[owner] ?? colours[arc % (seats.length || colours.length)]);
      element.replaceChildren(
        svg("title", {}, owner === undefined ? `Arc ${arc}` : `Arc ${arc}, ${seats[owner].name}'s`),
        svg("circle", { class: "halo", r: 100, transform, fill: `url(#halo-${owner ?? 0})` }),
        svg("path", { class: "stone", d: band(1.012, isOwn ? 1.092 : 1.066, from, to) }),
        ...(isOwn ? [svg("path", { class: "lock", d: KEYHOLE, transform })] : []),
        ...(isOwn ? [svg("path", { class: "spark", d: SPARK, transform })] : []),
      );
    });
  }

  /** @param {boolean[]} lit @param {number[]} changed The arcs to call attention to. */
  showArcs(lit, changed) {
    this.#arcs.forEach((element, arc) => {
      element.classList.toggle("lit", lit[arc]);
      element.classList.toggle("changed", changed.includes(arc));
    });
  }

  /** Points from the centre, or with null, not at all. @param {number | null} direction */
  point(direction) {
    this.element.classList.toggle("shining", direction !== null);
    this.#pointer.setAttribute("transform", `rotate(${direction ?? 0})`);
  }

  /** A bar inside each arc, as long as the arc is likely to change. @param {Trial | null} trial @param {Table} table */
  showForecast(trial, { owners, lit }) {
    const bars = (trial?.chances ?? []).flatMap((chance, arc) => {
      if (chance === 0) return [];
      const d = band(0.99 - 0.16 * Math.sqrt(chance), 0.995, arc * ARC + 2.2, (arc + 1) * ARC - 2.2);
      return svg("path", { d, class: lit[arc] ? "loss" : "gain", "--colour": this.#setup.colours[owners[arc]] });
    });
    this.#forecast.replaceChildren(...bars);
  }
}

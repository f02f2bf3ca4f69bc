/** The maze's page. It only draws what the feeds say and sends the keys; the world is in the pack's rules. */

import { Controls } from "./controls.js";
import { make } from "./dom.js";
import { Flight } from "./flight.js";
import { drawPlan } from "./plan.js";
import { Player } from "./player.js";
import { Scene } from "./scene.js";
import { Scoreboard } from "./scoreboard.js";
import { SettingsPanel } from "./settings.js";
import { Crowd, Maze, OBSERVER, shownName } from "./world.js";

/** @import {PackClient} from "lamplighter" */
/** @import {Body, Frame, Setup, Standings, World} from "./world.js" */

const IS_TOUCH = matchMedia("(pointer: coarse)").matches;
const WALKING = IS_TOUCH ? "Hold the arrows to walk and turn." : "Walk with the arrow keys or W A S D.";
const HINTS = {
  walking: WALKING,
  flying: IS_TOUCH
    ? "Hold the arrows to fly, + and − to rise and sink, and drag to look."
    : "Fly with the arrow keys, rise and sink with E and Q, and drag to look.",
  flat: `This browser has no WebGL, so here is the map. ${WALKING}`,
};

class Page {
  /** @type {World | null} */ #world = null;
  /** @type {Standings | null} */ #standings = null;
  /** @type {boolean[]} */ #lit = [];
  /** @type {Set<string>} */ #visited = new Set();
  #maze = new Maze("");
  #robots = new Crowd();
  #yetis = new Crowd();
  #scoreboard = new Scoreboard();
  #plan = make("canvas", { className: "card plan", role: "img", ariaLabel: "Map" });
  #who = make("p", { className: "who" });
  #hint = make("small");
  #problem = make("p", { className: "card problem", role: "alert" });
  #observe = make("button", { onclick: () => this.#toggleObserver() }, "Observe");
  #enlarge = make("button", { onclick: () => this.#showMap(!this.#isMapLarge) }, "Map");
  #isMapLarge = false;
  #client;
  #canvas;
  #scene;
  #flight;
  #controls;
  #player;
  #stage;
  #settings;

  /**
   * @param {PackClient} client @param {Setup} setup @param {HTMLCanvasElement} canvas @param {Scene | null} scene
   * @param {AbortSignal} signal Stops the page.
   */
  constructor(client, setup, canvas, scene, signal) {
    this.#client = client;
    this.#canvas = canvas;
    this.#scene = scene;
    this.#flight = new Flight(canvas);
    this.#controls = new Controls(() => this.#steer(), signal);
    const player = new Player(client, setup, (problem) => this.#problem.replaceChildren(problem));
    this.#player = player;
    this.#settings = new SettingsPanel(
      setup,
      (game) => player.settings(game),
      async ({ name, game }, edited) => {
        if (edited) await player.settings(game, edited);
        await player.become(name, game);
      },
    );
    const overlays = [this.#plan, this.#scoreboard.element, this.#controls.pad, this.#problem];
    this.#stage = make("div", { className: "stage" }, canvas, ...overlays);
    const restart = () => player.report(player.settings(player.game ?? "", {}));
    const openSettings = () =>
      this.#settings.open({ name: player.name, game: player.game ?? "" }, this.#world?.settings ?? setup.defaults);
    const buttons = [
      this.#observe,
      this.#enlarge,
      make("button", { onclick: restart }, "Restart"),
      make("button", { onclick: openSettings }, "Settings"),
    ];
    this.parts = [make("header", {}, this.#who, ...buttons), this.#stage, this.#hint, this.#settings.element];
    this.#enlarge.hidden = !scene;
    this.#showMap(!scene);
    this.#follow();

    const staying = setInterval(
      () => (this.#world ? player.stay() : player.join()),
      Math.min(setup.forget_after / 3, 20_000),
    );
    addEventListener("pagehide", () => this.#controls.releaseAll(), { signal });
    signal.addEventListener("abort", () => {
      clearInterval(staying);
      this.#controls.releaseAll();
      scene?.dispose();
    });
    player.join();
  }

  /** @param {number} elapsed Milliseconds since the last frame. */
  draw(elapsed) {
    if (!this.#world) return;
    const now = this.#client.now();
    const ownNumber = this.#world.player.number;
    const scores = new Map(this.#standings?.players.map((score) => [score.number, score]));
    const robots = this.#robots.figures(now, elapsed).map((robot) => ({
      ...robot,
      name: scores.get(robot.number)?.name ?? "",
      isIt: scores.get(robot.number)?.state === "TagIt",
      isOwn: robot.number === ownNumber,
    }));
    const own = robots.find(({ isOwn }) => isOwn);
    if (!own) this.#flight.steer(this.#controls, elapsed);
    /** @type {Frame} */
    const frame = {
      eye: own ? { ...own, height: 0.5, pitch: 0 } : this.#flight.eye,
      isFlying: !own,
      robots,
      yetis: this.#yetis.figures(now, elapsed),
      lit: this.#lit,
      visited: this.#visited,
    };
    if (!this.#isMapLarge && !this.#settings.element.open) this.#scene?.draw(frame, elapsed);
    drawPlan(this.#plan, this.#maze, frame, this.#isMapLarge);
    this.#scoreboard.tick(now);
  }

  get #isObserver() {
    return this.#world?.player.name === OBSERVER;
  }

  #follow() {
    const client = this.#client;
    client.feed("world", (/** @type {World | null} */ world) => this.#enter(world));
    client.feed("bodies", (/** @type {{robots: Body[], yetis: Body[]} | null} */ bodies) => {
      this.#robots.update(bodies?.robots ?? [], client.now());
      this.#yetis.update(bodies?.yetis ?? [], client.now());
    });
    client.feed("standings", (/** @type {Standings | null} */ standings) => {
      this.#standings = standings;
      this.#visited = new Set(standings?.visited);
      this.#showStandings();
    });
    client.feed("lit", (/** @type {boolean[]} */ lit) => {
      this.#lit = lit;
    });
  }

  /** @param {World | null} world Null when the server has forgotten the player, as after a restart. */
  #enter(world) {
    const before = this.#world;
    this.#world = world;
    if (!world) {
      if (before) this.#player.join();
      return;
    }
    const { player, settings } = world;
    this.#player.game = player.game;
    if (JSON.stringify(settings) !== JSON.stringify(before?.settings)) {
      this.#maze = new Maze(settings.map);
      this.#scene?.build(this.#maze, settings, (file) => this.#client.url(file));
      this.#stage.style.setProperty("--shape", String((this.#maze.width + 1) / (this.#maze.depth + 1)));
    }
    this.#flight.survey(this.#maze, this.#canvas.clientWidth / (this.#canvas.clientHeight || 1));
    this.#who.replaceChildren(make("b", {}, shownName(player.name)), " in the game ", make("b", {}, player.game));
    this.#observe.ariaPressed = String(this.#isObserver);
    this.#stage.classList.toggle("flying", this.#isObserver);
    this.#hint.textContent = HINTS[!this.#scene ? "flat" : this.#isObserver ? "flying" : "walking"];
    this.#showStandings();
  }

  #showStandings() {
    if (this.#standings && this.#world) this.#scoreboard.show(this.#standings, this.#world.player.number);
  }

  /** @param {boolean} isLarge */
  #showMap(isLarge) {
    this.#isMapLarge = isLarge;
    this.#enlarge.ariaPressed = String(isLarge);
    this.#stage.classList.toggle("flat", isLarge);
  }

  #steer() {
    if (this.#isObserver || !this.#world) return;
    const controls = /** @type {const} */ (["move", "back", "left", "right"]);
    this.#player.steer(Object.fromEntries(controls.map((control) => [control, this.#controls.level(control)])));
  }

  #toggleObserver() {
    const { storage } = this.#client;
    this.#controls.releaseAll();
    if (!this.#isObserver) storage.set("walker", this.#player.name);
    const name = this.#isObserver ? (storage.get("walker") ?? "") : OBSERVER;
    this.#player.report(this.#player.become(name, this.#player.game));
  }
}

/** @param {HTMLElement} element @param {PackClient} client */
export default async function mount(element, client) {
  /** @type {Setup} */
  const setup = await new Promise((resolve) => client.feed("setup", resolve));
  const canvas = make("canvas", { className: "scene", role: "img", ariaLabel: "The maze" });
  const context = canvas.getContext("webgl2", { alpha: false });
  const scene = context && new Scene(await client.library("three"), canvas, context);
  const leaving = new AbortController();
  const page = new Page(client, setup, canvas, scene, leaving.signal);
  element.className = "maze";
  element.append(make("h1", {}, "Maze"), ...page.parts);

  let drawn = performance.now();
  requestAnimationFrame(function onFrame(now) {
    if (leaving.signal.aborted) return;
    page.draw(Math.max(now - drawn, 0));
    drawn = now;
    requestAnimationFrame(onFrame);
  });
  return () => leaving.abort();
}

/** The maze's page. It only draws what the feeds say and sends the keys; the world is in the pack's rules. */

import { ask, button, html, ignoreSecondTaps, refill, setText, WATCH_ONLY } from "../../kit.js";
import { Controls } from "./controls.js";
import { Flight } from "./flight.js";
import { Memory } from "./memory.js";
import { drawPlan } from "./plan.js";
import { Player } from "./player.js";
import { Scene } from "./scene.js";
import { Scoreboard } from "./scoreboard.js";
import { SettingsPanel } from "./settings.js";
import { Crowd, Maze, OBSERVER, shownName, whoLoses } from "./world.js";

/** @import {PackClient} from "lamplighter" */
/** @import {Bodies, Frame, Setup, Standings, World} from "./world.js" */

const IS_TOUCH = matchMedia("(pointer: coarse)").matches;
const HINTS = {
  walking: IS_TOUCH ? "Hold the arrows to walk and turn." : "Walk with the arrow keys or W A S D.",
  flying: IS_TOUCH
    ? "Hold the arrows to fly, + and − to rise and sink, and drag to look."
    : "Fly with the arrow keys, rise and sink with E and Q, and drag to look.",
  flat: "This browser has no WebGL, so here is the map.",
};
const STARTED_AGAIN = "The game has started again.";
const PLAYED_TOGETHER = ["tag", "hunt_yetis"];

class Page {
  /**
   * The feeds have a screen for each tab of this browser, or for each game if it has no tab in the maze.
   * @type {{worlds: Record<string, World>, figures: Record<string, Bodies>, scoreboards: Record<string, Standings>}}
   */
  #screens = { worlds: {}, figures: {}, scoreboards: {} };
  #screen = "";
  /** @type {World | null} */ #world = null;
  /** @type {Standings | null} */ #standings = null;
  /** @type {boolean[]} */ #lit = [];
  /** @type {Set<string>} */ #visited = new Set();
  /** What has been built, and how far the player had come in it. */
  #place = { settings: "", game: "", cells: 0 };
  #maze = new Maze("");
  #robots = new Crowd();
  #yetis = new Crowd();
  #scoreboard = new Scoreboard();
  #plan = html("canvas", { class: "card plan", role: "img", "aria-label": "Map" });
  #who = html("p", { class: "who" });
  #games = html("select", { "aria-label": "Game", change: () => this.#watchGame() });
  #note = html("p", { class: "note", role: "status" });
  #hint = html("small");
  #problem = html("p", { class: "card problem", role: "alert" });
  #observe = button("Observe", () => this.#toggleObserver());
  #enlarge = button("Map", () => this.#showMap(!this.#isMapLarge));
  #restart = button("Restart", () => this.#player.report(this.#askToRestart()), { disabled: true });
  #isMapLarge = false;
  #isAsking = false;
  #view;
  #client;
  #canPlay;
  #canvas;
  #scene;
  #flight;
  #controls;
  #memory;
  #player;
  #stage;
  #settings;

  /**
   * @param {HTMLElement} view @param {PackClient} client @param {Setup} setup @param {HTMLCanvasElement} canvas
   * @param {Scene | null} scene @param {AbortSignal} signal Stops the page.
   */
  constructor(view, client, setup, canvas, scene, signal) {
    this.#view = view;
    this.#client = client;
    this.#canPlay = client.permission !== "read";
    this.#canvas = canvas;
    this.#scene = scene;
    this.#flight = new Flight(canvas);
    this.#controls = new Controls(() => this.#steer(), signal);
    this.#memory = new Memory(client, signal);
    this.#player = new Player(client, setup, this.#memory, {
      problem: (text) => setText(this.#problem, text),
      note: (text) => setText(this.#note, text),
    });
    this.#settings = new SettingsPanel(setup, this.#player, this.#memory, view);
    const overlays = [this.#plan, this.#scoreboard.element, this.#controls.pad, this.#problem];
    this.#stage = html("div", { class: "stage" }, canvas, ...overlays);
    const openSettings = button("Settings", () => this.#settings.open(this.#world?.settings ?? setup.defaults));
    const buttons = this.#canPlay ? [this.#observe, this.#enlarge, this.#restart, openSettings] : [this.#enlarge];
    const header = html("header", {}, this.#who, ...buttons);
    this.parts = [header, this.#stage, this.#note, this.#hint, this.#settings.element];
    this.#enlarge.hidden = !scene;
    this.#showMap(!scene);
    this.#follow();

    addEventListener("pagehide", () => this.#controls.releaseAll(), { signal });
    signal.addEventListener("abort", () => {
      this.#controls.releaseAll();
      scene?.dispose();
    });
    if (this.#canPlay) {
      this.#keepPlaying(setup, signal);
    } else {
      this.#note.textContent = WATCH_ONLY;
      this.#who.append("Watching ", this.#games);
    }
  }

  /** @param {number} elapsed Milliseconds since the last frame. */
  draw(elapsed) {
    if (!this.#world) return;
    const now = this.#client.now();
    const ownNumber = this.#ownNumber;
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

  get #ownNumber() {
    return this.#canPlay ? this.#world?.player?.number : undefined;
  }

  get #isObserver() {
    return !this.#canPlay || this.#world?.player?.name === OBSERVER;
  }

  /** @param {Setup} setup @param {AbortSignal} signal */
  #keepPlaying(setup, signal) {
    const staying = setInterval(() => this.#player.stay(), Math.min(setup.forget_after / 3, 20_000));
    signal.addEventListener("abort", () => clearInterval(staying));
    // A feed calls now, and after each outage.
    this.#client.feed("setup", () => this.#player.stay());
  }

  #follow() {
    const client = this.#client;
    client.feed("worlds", (worlds) => {
      this.#screens.worlds = worlds ?? {};
      this.#showScreen();
    });
    client.feed("figures", (figures) => {
      this.#screens.figures = figures ?? {};
      this.#showBodies();
    });
    client.feed("scoreboards", (scoreboards) => {
      this.#screens.scoreboards = scoreboards ?? {};
      this.#showStandings();
    });
    client.feed("lit", (/** @type {boolean[]} */ lit) => {
      this.#lit = lit;
    });
  }

  #watchGame() {
    this.#memory.keep({ game: this.#games.value });
    this.#showScreen();
  }

  /** Whoever can only watch sees the game that they chose while it lasts, and otherwise any. */
  #screenToWatch() {
    const screens = Object.entries(this.#screens.worlds);
    const games = [...new Set(screens.map(([, { game }]) => game))];
    const [screen, world] = screens.find(([, { game }]) => game === this.#memory.tab.game) ?? screens[0] ?? [""];
    refill(this.#games, games, () => games.map((game) => new Option(game, game)));
    this.#games.value = world?.game ?? "";
    return screen;
  }

  #showScreen() {
    const before = this.#world;
    const screen = this.#canPlay ? this.#memory.tab.id : this.#screenToWatch();
    const isAnother = screen !== this.#screen;
    this.#screen = screen;
    this.#world = this.#screens.worlds[screen] ?? null;
    if (this.#world) this.#enter(this.#world);
    // The server has let the player go, as after a sleep or a restart.
    else if (before && this.#canPlay) this.#player.stay();
    if (isAnother) this.#showBodies();
    this.#showStandings();
  }

  /** @param {World} world */
  #enter({ game, player, settings }) {
    const built = JSON.stringify(settings);
    if (built !== this.#place.settings) {
      this.#maze = new Maze(settings.map);
      this.#scene?.build(this.#maze, settings, (file) => this.#client.url(file));
      this.#stage.style.setProperty("--shape", String((this.#maze.width + 1) / (this.#maze.depth + 1)));
    }
    if (built !== this.#place.settings || !this.#stage.classList.contains("flying")) {
      this.#flight.survey(this.#maze, this.#canvas.clientWidth / (this.#canvas.clientHeight || 1));
    }
    this.#place = { settings: built, game, cells: game === this.#place.game ? this.#place.cells : 0 };
    if (player && this.#canPlay) {
      this.#memory.keep({ game });
      this.#who.replaceChildren(html("b", {}, shownName(player.name)), " in the game ", html("b", {}, game));
    }
    this.#observe.ariaPressed = String(this.#isObserver);
    this.#restart.disabled = this.#isObserver;
    this.#stage.classList.toggle("flying", this.#isObserver);
    const hint = this.#isObserver ? HINTS.flying : HINTS.walking;
    this.#hint.textContent = this.#scene ? hint : `${HINTS.flat} ${this.#isObserver ? "" : hint}`;
  }

  #showBodies() {
    const bodies = this.#screens.figures[this.#screen];
    this.#robots.update(bodies?.robots ?? [], this.#client.now());
    this.#yetis.update(bodies?.yetis ?? [], this.#client.now());
  }

  #showStandings() {
    this.#standings = this.#screens.scoreboards[this.#screen] ?? null;
    this.#visited = new Set(this.#standings?.visited);
    const ownNumber = this.#ownNumber;
    this.#scoreboard.show(this.#standings, ownNumber);
    if (!this.#standings?.players.some(({ number }) => number === ownNumber)) return;
    // It may be somebody else who has restarted the game.
    if (this.#visited.size === 1 && this.#place.cells > 1) setText(this.#note, STARTED_AGAIN);
    if (this.#visited.size > 1 && this.#note.textContent === STARTED_AGAIN) setText(this.#note, "");
    this.#place.cells = this.#visited.size;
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
    this.#controls.releaseAll();
    this.#player.observe(!this.#isObserver);
  }

  async #askToRestart() {
    if (!this.#world || this.#isAsking) return;
    const { game, settings } = this.#world;
    this.#isAsking = true;
    try {
      const question = PLAYED_TOGETHER.includes(settings.objective)
        ? `Start the game again for everybody? ${whoLoses((await this.#player.stakes()).get(game) ?? [])}`
        : "Start again from the first cell? Your progress will be lost. Other players keep theirs.";
      if (await ask(this.#view, question.trim(), "Restart")) await this.#player.restart();
    } finally {
      this.#isAsking = false;
    }
  }
}

/** @param {HTMLElement} element @param {PackClient} client */
export default async function mount(element, client) {
  /** @type {Setup} */
  const setup = await new Promise((resolve) => client.feed("setup", resolve));
  const canvas = html("canvas", { class: "scene", role: "img", "aria-label": "The maze" });
  const context = canvas.getContext("webgl2", { alpha: false });
  const scene = context && new Scene(await client.library("three"), canvas, context);
  const leaving = new AbortController();
  const page = new Page(element, client, setup, canvas, scene, leaving.signal);
  element.className = "maze";
  ignoreSecondTaps(element);
  element.append(html("h1", {}, "Maze"), ...page.parts);

  let drawn = performance.now();
  requestAnimationFrame(function onFrame(now) {
    if (leaving.signal.aborted) return;
    page.draw(Math.max(now - drawn, 0));
    drawn = now;
    requestAnimationFrame(onFrame);
  });
  return () => leaving.abort();
}

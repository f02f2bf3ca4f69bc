/** The settings panel: who the player is, and what their game is like. */

import { make, makePen, reasonOf } from "./dom.js";
import { drawPreview } from "./plan.js";
import { OBJECTIVES } from "./scoreboard.js";
import { Maze } from "./world.js";

/** @import {Settings, Setup} from "./world.js" */
/** @typedef {{name: string, game: string}} Who */

const SURFACES = /** @type {const} */ (["wall", "floor", "ceiling"]);
const LEGEND = "Space: wall · X: open · Y: Yeti · L: light · a to d: pictures. The start is top left.";

/** @param {string} label @param {HTMLElement} control */
function field(label, control) {
  control.ariaLabel = label;
  return make("label", {}, make("span", {}, label), control);
}

/** Shrinks a picture until it fits into a setting. @param {File} file */
async function toTexture(file) {
  const pen = makePen(256, 256);
  pen.drawImage(await createImageBitmap(file), 0, 0, 256, 256);
  return pen.canvas.toDataURL("image/jpeg", 0.8);
}

export class SettingsPanel {
  #name = make("input", { maxLength: 32, placeholder: "Unnamed" });
  #game = make("input", { maxLength: 32, placeholder: "default" });
  #map = make("textarea", { wrap: "off", spellcheck: false, autocapitalize: "off" });
  #preview = make("canvas", { role: "img", ariaLabel: "Preview of the map" });
  #speed = make("input", { type: "number", min: "0.1", max: "50", step: "any", required: true });
  #frequency = make("input", { type: "number", min: "1", max: "1000", step: "any", required: true });
  #objective = make("select", {}, ...Object.entries(OBJECTIVES).map(([value, title]) => new Option(title, value)));
  #surfaces = { wall: make("select"), floor: make("select"), ceiling: make("select") };
  #problem = make("p", { className: "problem", role: "alert" });
  /** As they were filled in, to tell whether they were edited. */
  #loaded = "";
  #setup;
  /** @type {HTMLDialogElement} */
  element;

  /**
   * @param {Setup} setup
   * @param {(game: string) => Promise<Settings>} load
   * @param {(who: Who, settings: Settings | null) => Promise<void>} apply Is given no settings if none was edited.
   */
  constructor(setup, load, apply) {
    this.#setup = setup;
    const form = make(
      "form",
      {},
      make("h2", {}, "Settings"),
      make("div", { className: "fields" }, field("Player name", this.#name), field("Game name", this.#game)),
      make("div", { className: "editor" }, field("Map", this.#map), this.#preview),
      make("small", {}, LEGEND),
      make(
        "div",
        { className: "fields" },
        field("Objective", this.#objective),
        field("Speed", this.#speed),
        field("Requests a second", this.#frequency),
        ...SURFACES.map((key) => field(key[0].toUpperCase() + key.slice(1), this.#surfaces[key])),
      ),
      make("small", {}, "Changing a game's settings starts it afresh for all of its players."),
      this.#problem,
      make(
        "footer",
        {},
        make("button", { type: "button", onclick: () => this.#fill(setup.defaults) }, "Defaults"),
        make("button", { type: "button", onclick: () => this.element.close() }, "Cancel"),
        make("button", { className: "primary" }, "Apply"),
      ),
    );
    this.element = make("dialog", { ariaLabel: "Settings" }, form);
    this.#map.oninput = () => drawPreview(this.#preview, new Maze(this.#map.value));
    // Another game's settings are shown, unless that would throw edits away.
    this.#game.onchange = () =>
      this.#attempt(async () => {
        const settings = await load(this.#game.value);
        if (!this.#edited()) this.#load(settings);
      });
    for (const select of Object.values(this.#surfaces)) select.onchange = () => this.#offerUpload(select);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#attempt(async () => {
        await apply({ name: this.#name.value, game: this.#game.value }, this.#edited());
        this.element.close();
      });
    };
  }

  /** @param {Who} who @param {Settings} settings */
  open({ name, game }, settings) {
    this.element.showModal();
    this.#name.value = name;
    this.#game.value = game;
    this.#problem.textContent = "";
    this.#load(settings);
  }

  /** @param {Settings} settings */
  #load(settings) {
    this.#fill(settings);
    this.#loaded = JSON.stringify(this.#read());
  }

  /** @param {Settings} settings */
  #fill(settings) {
    this.#map.value = settings.map;
    this.#speed.valueAsNumber = settings.speed;
    this.#frequency.valueAsNumber = settings.max_frequency;
    this.#objective.value = settings.objective;
    for (const key of SURFACES) this.#showSurface(this.#surfaces[key], settings[key]);
    drawPreview(this.#preview, new Maze(settings.map));
  }

  /** @returns {Settings} */
  #read() {
    return {
      map: this.#map.value,
      speed: this.#speed.valueAsNumber,
      max_frequency: this.#frequency.valueAsNumber,
      objective: this.#objective.value,
      wall: this.#surfaces.wall.value,
      floor: this.#surfaces.floor.value,
      ceiling: this.#surfaces.ceiling.value,
    };
  }

  #edited() {
    return JSON.stringify(this.#read()) === this.#loaded ? null : this.#read();
  }

  /** @param {HTMLSelectElement} select @param {string} value */
  #showSurface(select, value) {
    const { textures } = this.#setup;
    select.replaceChildren(...textures.map((name) => new Option(name)));
    if (!textures.includes(value)) select.add(new Option("your image", value));
    select.add(new Option("Choose an image…", ""));
    select.value = select.dataset.chosen = value;
  }

  /** @param {HTMLSelectElement} select */
  #offerUpload(select) {
    if (select.value) {
      select.dataset.chosen = select.value;
      return;
    }
    select.value = select.dataset.chosen ?? "";
    const picker = make("input", { type: "file", accept: "image/*" });
    picker.onchange = () =>
      this.#attempt(async () => {
        if (picker.files?.[0]) this.#showSurface(select, await toTexture(picker.files[0]));
      });
    picker.click();
  }

  /** @param {() => Promise<void>} work */
  async #attempt(work) {
    this.#problem.textContent = "";
    try {
      await work();
    } catch (error) {
      this.#problem.textContent = reasonOf(error);
    }
  }
}

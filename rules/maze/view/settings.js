/** The settings panel: who the player is, and what their game is like. */

import { ask, button, html, reasonOf } from "../../kit.js";
import { drawPreview } from "./plan.js";
import { OBJECTIVES } from "./scoreboard.js";
import { makePen } from "./textures.js";
import { Maze, whoLoses } from "./world.js";

/** @import {Memory} from "./memory.js" */
/** @import {Player} from "./player.js" */
/** @import {Settings, Setup} from "./world.js" */

const SURFACES = /** @type {const} */ (["wall", "floor", "ceiling"]);
const KEYS = /** @type {const} */ (["map", "objective", "speed", "max_frequency", ...SURFACES]);
const LEGEND = "Space: wall · X: open · Y: Yeti · L: light · a to d: pictures. The start is top left.";

/** @param {string} label @param {HTMLElement} control */
function field(label, control) {
  control.ariaLabel = label;
  return html("label", {}, html("span", {}, label), control);
}

/** Shrinks a picture until it fits into a setting. @param {File} file */
async function toTexture(file) {
  const pen = makePen(256, 256);
  pen.drawImage(await createImageBitmap(file), 0, 0, 256, 256);
  return pen.canvas.toDataURL("image/jpeg", 0.8);
}

/** It shows the settings of the game that is named in it, with the edits on top. Only the edits are sent. */
export class SettingsPanel {
  #name = html("input", { maxlength: 32, placeholder: "Unnamed" });
  #game = html("input", { maxlength: 32, placeholder: "default", list: "games" });
  #games = html("datalist", { id: "games" });
  #fields = {
    map: html("textarea", { wrap: "off", spellcheck: "false", autocapitalize: "off" }),
    objective: html("select", {}, ...Object.entries(OBJECTIVES).map(([value, title]) => new Option(title, value))),
    speed: html("input", { type: "number", min: 0.1, max: 50, step: "any", required: true }),
    max_frequency: html("input", { type: "number", min: 1, max: 1000, step: "any", required: true }),
    wall: html("select"),
    floor: html("select"),
    ceiling: html("select"),
  };
  #preview = html("canvas", { role: "img", "aria-label": "Preview of the map" });
  #note = html("p", { class: "note", role: "status" });
  #problem = html("p", { class: "problem", role: "alert" });
  /** Those of the named game. */
  #settings;
  /** @type {Partial<Settings>} */
  #edits = {};
  /** The map that the edited one was made from. */
  #mapBefore = "";
  #isApplying = false;
  #setup;
  #player;
  #memory;
  #view;
  /** @type {HTMLDialogElement} */
  element;

  /** @param {Setup} setup @param {Player} player @param {Memory} memory @param {Element} view Takes the questions. */
  constructor(setup, player, memory, view) {
    this.#setup = setup;
    this.#player = player;
    this.#memory = memory;
    this.#view = view;
    this.#settings = setup.defaults;
    const fields = this.#fields;
    const form = html(
      "form",
      {},
      html("h2", {}, "Settings"),
      this.#note,
      html("div", { class: "fields" }, field("Player name", this.#name), field("Game name", this.#game), this.#games),
      html("div", { class: "editor" }, field("Map", fields.map), this.#preview),
      html("small", {}, LEGEND),
      html(
        "div",
        { class: "fields" },
        field("Objective", fields.objective),
        field("Speed", fields.speed),
        field("Requests a second", fields.max_frequency),
        ...SURFACES.map((key) => field(key[0].toUpperCase() + key.slice(1), fields[key])),
      ),
      html("small", {}, "A game's settings are saved under its name. Another map or objective starts it afresh."),
      html(
        "footer",
        {},
        this.#problem,
        button("Defaults", () => this.#useDefaults()),
        button("Cancel", () => this.#finish()),
        html("button", { class: "primary" }, "Apply"),
      ),
    );
    this.element = html("dialog", { class: "settings", "aria-label": "Settings" }, form);
    this.#game.onchange = () => this.#attempt(() => this.#loadGame());
    this.#name.oninput = this.#game.oninput = () => this.#keepDraft();
    for (const key of KEYS) fields[key].oninput = () => this.#take(key);
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (this.#isApplying) return;
      this.#isApplying = true;
      await this.#attempt(() => this.#apply());
      this.#isApplying = false;
    };
  }

  /** @param {Settings} settings Those of the player's game. */
  open(settings) {
    const { tab } = this.#memory;
    const { name, game, edits, mapBefore } = tab.draft ?? { ...tab, edits: {}, mapBefore: "" };
    this.element.showModal();
    this.#name.value = name;
    this.#game.value = game ?? "";
    this.#note.textContent = tab.draft ? "These changes have not been applied yet. Cancel throws them away." : "";
    this.#settings = settings;
    this.#edits = edits;
    this.#mapBefore = mapBefore;
    this.#show(KEYS);
    this.#attempt(async () => {
      if (game !== tab.game) await this.#loadGame();
      const known = await this.#player.stakes();
      this.#games.replaceChildren(...[...known.keys()].map((each) => new Option(each)));
    });
  }

  async #loadGame() {
    const game = this.#game.value;
    const settings = await this.#player.settings(game);
    if (game !== this.#game.value) return;
    const changed = KEYS.filter((key) => !(key in this.#edits) && settings[key] !== this.#settings[key]);
    this.#settings = settings;
    this.#show(changed);
  }

  /** @param {readonly (keyof Settings)[]} keys */
  #show(keys) {
    const shown = { ...this.#settings, ...this.#edits };
    const { textures } = this.#setup;
    for (const key of keys) {
      const value = String(shown[key] ?? "");
      if (SURFACES.some((surface) => surface === key)) {
        const own = textures.includes(value) ? [] : [new Option("your image", value)];
        const options = [...textures.map((name) => new Option(name)), ...own, new Option("Choose an image…", "")];
        this.#fields[key].replaceChildren(...options);
      }
      this.#fields[key].value = value;
    }
    drawPreview(this.#preview, new Maze(shown.map));
  }

  /** Notes what a field has been set to. @param {keyof Settings} key */
  #take(key) {
    const control = this.#fields[key];
    if (control instanceof HTMLSelectElement && !control.value) this.#offerUpload(key);
    else this.#edit(key, control instanceof HTMLInputElement ? control.valueAsNumber : control.value);
    if (key === "map") drawPreview(this.#preview, new Maze(control.value));
  }

  /** @param {keyof Settings} key @param {string | number} value */
  #edit(key, value) {
    if (key === "map" && !("map" in this.#edits)) this.#mapBefore = this.#settings.map;
    if (value === this.#settings[key]) delete this.#edits[key];
    else Object.assign(this.#edits, { [key]: value });
    this.#keepDraft();
  }

  /** Escape, a reload or a closed tab then loses no edits. */
  #keepDraft() {
    const draft = { name: this.#name.value, game: this.#game.value, edits: this.#edits, mapBefore: this.#mapBefore };
    this.#memory.keep({ draft: Object.keys(this.#edits).length > 0 ? draft : null });
  }

  /** @param {keyof Settings} key */
  #offerUpload(key) {
    this.#show([key]);
    const picker = html("input", { type: "file", accept: "image/*" });
    picker.onchange = () =>
      this.#attempt(async () => {
        if (!picker.files?.[0]) return;
        this.#edit(key, await toTexture(picker.files[0]));
        this.#show([key]);
      });
    picker.click();
  }

  async #useDefaults() {
    const { defaults } = this.#setup;
    const isDrawn = (this.#edits.map ?? defaults.map) !== defaults.map;
    if (isDrawn && !(await ask(this.#view, "Throw away the map that you have drawn?", "Throw away"))) return;
    for (const key of KEYS) this.#edit(key, defaults[key]);
    this.#show(KEYS);
  }

  async #apply() {
    const [name, game] = [this.#name.value, this.#game.value || "default"];
    const edits = { ...this.#edits };
    const settings = await this.#player.settings(game);
    const changed = KEYS.filter((key) => key in edits && edits[key] !== settings[key]);
    if (changed.length > 0) {
      const startsAfresh = changed.includes("map") || changed.includes("objective");
      const players = (startsAfresh && (await this.#player.stakes()).get(game)) || [];
      const losses = [...this.#replaced(settings, edits), whoLoses(players)].join(" ").trim();
      if (losses && !(await ask(this.#view, `Change the game “${game}”? ${losses}`, "Change it"))) return;
      await this.#player.settings(game, edits);
    }
    await this.#player.become(name, game);
    this.#finish();
  }

  /**
   * Says which of a game's own map and images the edits would replace. A map that was only worked on is not replaced.
   * @param {Settings} settings @param {Partial<Settings>} edits
   */
  #replaced(settings, edits) {
    const { defaults, textures } = this.#setup;
    /** @param {keyof Settings} key */
    const isLost = (key) => key in edits && edits[key] !== settings[key] && settings[key] !== defaults[key];
    const isWorkedOn = this.#mapBefore === settings.map && edits.map !== defaults.map;
    const images = SURFACES.filter((key) => isLost(key) && !textures.includes(settings[key]));
    return [
      ...(isLost("map") && !isWorkedOn ? ["Its own map will be replaced."] : []),
      ...images.map((key) => `The image on its ${key} will be replaced.`),
    ];
  }

  #finish() {
    this.#memory.keep({ draft: null });
    this.element.close();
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

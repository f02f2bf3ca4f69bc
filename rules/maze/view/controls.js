/** The keys and the touch pad. */

import { html } from "../../kit.js";

/** @typedef {"move" | "back" | "left" | "right" | "rise" | "sink"} Control */

/** @type {{control: Control, label: string, sign: string, keys: string[]}[]} */
const BUTTONS = [
  { control: "left", label: "Turn left", sign: "◀", keys: ["ArrowLeft", "KeyA"] },
  { control: "right", label: "Turn right", sign: "▶", keys: ["ArrowRight", "KeyD"] },
  { control: "rise", label: "Rise", sign: "+", keys: ["PageUp", "KeyE"] },
  { control: "sink", label: "Sink", sign: "−", keys: ["PageDown", "KeyQ"] },
  { control: "move", label: "Forwards", sign: "▲", keys: ["ArrowUp", "KeyW"] },
  { control: "back", label: "Backwards", sign: "▼", keys: ["ArrowDown", "KeyS"] },
];

export class Controls {
  /** What each key or finger holds down. @type {Map<string | number, Control>} */
  #held = new Map();
  #onChange;

  /** @param {() => void} onChange @param {AbortSignal} signal Ends the listening. */
  constructor(onChange, signal) {
    this.#onChange = onChange;
    this.pad = html(
      "div",
      { class: "pad", "data-repeats": true },
      ...BUTTONS.map((button) => this.#makeButton(button)),
    );
    addEventListener("keydown", (event) => this.#press(event), { signal });
    addEventListener("keyup", (event) => this.#release(event.code), { signal });
    addEventListener("blur", () => this.releaseAll(), { signal });
  }

  /** 1 while it is held, else 0. @param {Control} control */
  level(control) {
    return Number([...this.#held.values()].includes(control));
  }

  releaseAll() {
    for (const holder of this.#held.keys()) this.#release(holder);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const button = BUTTONS.find(({ keys }) => keys.includes(event.code));
    const isTyping = event
      .composedPath()
      .some((target) => target instanceof Element && target.matches("dialog, input, select, textarea"));
    if (!button || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) this.#hold(event.code, button.control);
  }

  /** @param {string | number} holder @param {Control} control */
  #hold(holder, control) {
    this.#held.set(holder, control);
    this.#onChange();
  }

  /** @param {string | number} holder */
  #release(holder) {
    if (this.#held.delete(holder)) this.#onChange();
  }

  /** @param {(typeof BUTTONS)[number]} button */
  #makeButton({ control, label, sign }) {
    const button = html("button", { class: control, "aria-label": label, tabindex: -1 }, `${sign}\ufe0e`);
    button.onpointerdown = (event) => {
      button.setPointerCapture(event.pointerId);
      this.#hold(event.pointerId, control);
    };
    button.onpointerup = button.onpointercancel = (event) => this.#release(event.pointerId);
    button.oncontextmenu = (event) => event.preventDefault();
    return button;
  }
}

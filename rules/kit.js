/** What the packs' views share. A view imports it as "../../kit.js", here and in the browser alike. */

/**
 * Among the attributes, a function is an event's listener, a name like `--colour` is a CSS property, and false leaves
 * the attribute out. Children that are text stay text, and false is no child.
 *
 * @typedef {Record<string, string | number | boolean | ((event: never) => unknown)>} Attributes
 * @typedef {Node | string | false} Child
 */

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (value !== false) element.setAttribute(name, String(value));
  }
  element.append(...children.filter((child) => child !== false));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} label @param {() => unknown} click @param {Attributes} [attributes] */
export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

/** Spares screen readers from repeating the same text. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const builtFrom = new WeakMap();

/**
 * Rebuilds an element's children only if `facts` have changed, so that focus and animations in it last.
 * @param {Element} element @param {unknown} facts @param {() => (Node | string)[]} build
 */
export function refill(element, facts, build) {
  const key = JSON.stringify(facts);
  if (builtFrom.get(element) === key) return;
  builtFrom.set(element, key);
  element.replaceChildren(...build());
}

/** What a view tells whoever has the permission `read`. */
export const WATCH_ONLY = "You can watch this game, but not play it: your token is read-only.";

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Asks before something is lost. Gives true only if `agreement` is chosen. Cancel has the focus.
 * @param {Element} view @param {string} question @param {string} agreement
 * @returns {Promise<boolean>}
 */
export function ask(view, question, agreement) {
  const dialog = html("dialog", { class: "question", role: "alertdialog", "aria-label": question });
  const cancel = button("Cancel", () => dialog.close(), { autofocus: true });
  const agree = button(agreement, () => dialog.close("agreed"), { class: "primary" });
  dialog.append(html("p", {}, question), html("div", {}, cancel, agree));
  view.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "agreed");
    });
  });
}

const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };

/**
 * Makes a double click or tap in a view do one thing, whatever the first half has put under the pointer. In a run of
 * taps that began on it, a field or an element with `data-repeats` gets every tap, and one with `data-runs` misses only
 * the second.
 * @param {HTMLElement} view
 */
export function ignoreSecondTaps(view) {
  /** @type {PointerEvent | null} */
  let last = null;
  /** Where the present run of taps began. @type {Element | null} */
  let origin = null;
  /** A mouse counts its own clicks. A finger does not in every browser. */
  let touches = 1;
  /** @param {Event} event @param {number} count Its place in the run. */
  const sift = (event, count) => {
    const target = /** @type {Element} */ (event.target);
    const taker = target.closest(`input, textarea, select, label, [data-repeats]${count > 2 ? ", [data-runs]" : ""}`);
    if (count < 2 || taker?.contains(origin)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  /** @param {PointerEvent} event */
  const pointerDown = (event) => {
    const goesOn =
      event.pointerType !== "mouse" &&
      last !== null &&
      event.timeStamp - last.timeStamp < DOUBLE_TAP.milliseconds &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_TAP.pixels;
    touches = goesOn ? touches + 1 : 1;
    last = event;
    if (touches === 1 && event.pointerType !== "mouse") origin = /** @type {Element} */ (event.target);
    sift(event, touches);
  };
  /** A second click would select the text that has come under it. @param {MouseEvent} event */
  const mouseDown = (event) => {
    if (event.detail < 2 && touches < 2) origin = /** @type {Element} */ (event.target);
    else if (event.target !== origin) sift(event, event.detail);
  };
  view.addEventListener("pointerdown", pointerDown, true);
  view.addEventListener("mousedown", mouseDown, true);
  // A click from the keyboard has no count.
  view.addEventListener("click", (event) => event.detail > 0 && sift(event, Math.max(event.detail, touches)), true);
}

/**
 * Makes elements. Children that are text stay text. Among the attributes, a function is an event's listener, a name
 * like `--colour` is a CSS property, and false leaves the attribute out.
 *
 * @typedef {Record<string, string | number | boolean | ((event: never) => unknown)>} Attributes
 * @typedef {Node | string | false} Child
 */

/** SVG units in one radius of the board. */
export const UNIT = 1000;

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

/** A point in SVG units. @param {number} radius @param {number} angle */
export function polar(radius, angle) {
  const radians = (angle * Math.PI) / 180;
  return [Math.cos(radians), Math.sin(radians)].map((part) => Math.round(part * radius * UNIT * 10) / 10);
}

/** The path of a part of a ring. @param {number} inner @param {number} outer @param {number} from @param {number} to */
export function band(inner, outer, from, to) {
  return (
    `M${polar(inner, from)}L${polar(outer, from)}A${outer * UNIT} ${outer * UNIT} 0 0 1 ${polar(outer, to)}` +
    `L${polar(inner, to)}A${inner * UNIT} ${inner * UNIT} 0 0 0 ${polar(inner, from)}Z`
  );
}

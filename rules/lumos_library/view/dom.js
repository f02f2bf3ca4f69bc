/**
 * Makes an element. Strings among the children stay text.
 * @param {string} selector A tag, perhaps with classes: `p.hint`.
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function make(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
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

/**
 * A button that sends `command`; input.js listens for it.
 * @param {string} selector @param {string} command @param {string} text
 */
export function commandButton(selector, command, text, label = text) {
  return make(selector, { type: "button", "data-command": command, "aria-label": label }, text);
}

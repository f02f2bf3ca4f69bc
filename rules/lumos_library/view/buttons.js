/** Buttons that stand for commands. input.js listens for their clicks. */

import { html } from "../../kit.js";

/**
 * @param {string} command
 * @param {import("../../kit.js").Attributes} attributes
 * @param {import("../../kit.js").Child[]} children
 */
export function commandButton(command, attributes, ...children) {
  return html("button", { type: "button", "data-command": command, ...attributes }, ...children);
}

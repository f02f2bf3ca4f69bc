/** The board: a house front with a button for each window. It is one stop for Tab, and the arrow keys move within. */

import { html } from "../../kit.js";

/** @type {Record<string, [rows: number, columns: number] | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {(cell: number) => void} press */
export function createHouse(press) {
  const wall = html("div", { class: "wall", role: "group", "aria-label": "Board" });
  const element = html("div", { class: "house" }, html("div", { class: "roof" }), wall);
  /** @type {HTMLButtonElement[]} */
  let windows = [];
  let size = "";

  /**
   * @param {number} rows
   * @param {number} columns
   */
  function build(rows, columns) {
    windows = Array.from({ length: rows * columns }, (_, cell) => {
      const row = Math.floor(cell / columns);
      const column = cell % columns;
      const button = html("button", {
        class: "window",
        "aria-label": `Row ${row + 1}, column ${column + 1}`,
        tabindex: cell === 0 ? 0 : -1,
        "--diagonal": row + column,
        click: () => press(cell),
      });
      button.addEventListener("focus", () => {
        for (const each of windows) each.tabIndex = each === button ? 0 : -1;
      });
      button.addEventListener("keydown", (event) => {
        const step = ARROWS[event.key];
        if (!step) return;
        event.preventDefault();
        windows[((row + step[0] + rows) % rows) * columns + ((column + step[1] + columns) % columns)].focus();
      });
      return button;
    });
    element.style.setProperty("--rows", String(rows));
    element.style.setProperty("--columns", String(columns));
    wall.replaceChildren(...windows);
  }

  /** @param {import("./view.js").Puzzle} puzzle */
  function show({ rows, columns, lights, solution }) {
    if (size !== `${rows}x${columns}`) build(rows, columns);
    size = `${rows}x${columns}`;
    windows.forEach((button, cell) => {
      button.ariaPressed = String(lights[cell] === true);
      button.classList.toggle("solves", solution.includes(cell));
      button.title = solution.includes(cell) ? "Part of the solution" : "";
    });
  }

  return { element, show };
}

/** The controls that gather a table. */

import { ask, button, html, setText } from "../../kit.js";

/** @import {PackClient} from "lamplighter" */
/** @import {Seat, Send, Table} from "./types.js" */

const LIST = new Intl.ListFormat("en-GB");

/** @param {HTMLElement} view @param {PackClient} client @param {Send} send */
export function makeLobby(view, client, send) {
  const name = html("input", { "aria-label": "Name", maxlength: 16, required: true, autocomplete: "off" });
  name.value = client.storage.get("name") ?? "";
  const join = html("button", {}, "Join");
  const bots = ["novice", "adept"].map((level) => button(`Add ${level} bot`, () => send("bot", { level })));
  const start = button("Start", () => send("start"), { class: "primary" });
  const notice = html("p", { class: "note", role: "status" });
  /** @type {string[]} The names of this screen's seats. */
  let held = [];
  /** @type {Set<string>} The seats that this screen has asked to remove. */
  const leaving = new Set();
  let isSeated = false;

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    const sent = name.value;
    setText(notice, "");
    leaving.clear();
    if (!isSeated) client.storage.set("name", sent);
    // The seat can show before the answer comes, and by then the next player may be typing.
    if ((await send("join", { name: sent })) && name.value === sent) name.value = "";
  }

  /** @param {Seat} seat */
  async function remove(seat) {
    const question = `Remove ${seat.name} from the table? They can join again.`;
    if (!seat.yours && !seat.bot && !(await ask(view, question, "Remove"))) return;
    leaving.add(seat.name);
    await send("leave", { name: seat.name });
  }

  /** Says so if this screen has lost a seat that it did not give up. @param {Table} table */
  function watchOwnSeats({ phase, seats }) {
    const own = seats.filter((seat) => seat.yours).map((seat) => seat.name);
    const lost = held.filter((name) => !own.includes(name) && !leaving.has(name));
    held = own;
    if (phase !== "lobby") setText(notice, "");
    else if (lost.length > 0) {
      setText(notice, `There is no seat for ${LIST.format(lost)} any more. Join again to play.`);
      name.value ||= lost[0];
    }
  }

  const element = html(
    "div",
    { class: "lobby" },
    notice,
    html("form", { class: "row", submit }, name, join),
    html("div", { class: "row" }, ...bots),
    start,
  );

  /** @param {Table} table */
  function show(table) {
    const { phase, seats } = table;
    watchOwnSeats(table);
    element.hidden = phase !== "lobby";
    isSeated = seats.some((seat) => seat.yours);
    name.placeholder = isSeated ? "Another on this screen" : "Your name";
    for (const control of [name, join, ...bots]) control.disabled = seats.length === 6;
    const hasPeople = seats.some((seat) => seat.bot === null);
    start.disabled = hasPeople && !isSeated;
    start.classList.toggle("primary", isSeated);
    join.classList.toggle("primary", !isSeated);
    setText(start, !hasPeople ? "Watch bots play" : seats.length === 1 && isSeated ? "Start against a bot" : "Start");
  }

  return { element, show, remove };
}

/** The controls that gather a table. */

import { button, html, setText } from "./dom.js";

/** @import {PackClient} from "lamplighter" */
/** @import {Send, Table} from "./types.js" */

/** @param {PackClient} client @param {Send} send */
export function makeLobby(client, send) {
  const name = html("input", { "aria-label": "Name", maxlength: 16, required: true, autocomplete: "off" });
  name.value = client.storage.get("name") ?? "";
  const join = html("button", {}, "Join");
  const bots = ["novice", "adept"].map((level) => button(`Add ${level} bot`, () => send("bot", { level })));
  const start = button("Start", () => send("start"), { class: "primary" });
  let isSeated = false;

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    const sent = name.value;
    if (!isSeated) client.storage.set("name", sent);
    // The seat can show before the answer comes, and by then the next player may be typing.
    if ((await send("join", { name: sent })) && name.value === sent) name.value = "";
  }

  const element = html(
    "div",
    { class: "lobby" },
    html("form", { class: "row", submit }, name, join),
    html("div", { class: "row" }, ...bots),
    start,
  );

  /** @param {Table} table */
  function show({ phase, seats }) {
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

  return { element, show };
}

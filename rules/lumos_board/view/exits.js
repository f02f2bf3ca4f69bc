/** The ways out of a game that is under way, and round a player who has gone. */

import { ask, button, html, refill } from "../../kit.js";

/** @import {Send, Table} from "./types.js" */

/** @param {HTMLElement} view @param {Send} send */
export function makeExits(view, send) {
  const standIns = html("div", { class: "stand-ins" });
  const element = html("div", { class: "exits" });

  /** @param {string} name @param {boolean} isShared */
  function leave(name, isShared) {
    const question = `Give ${name}'s seat to a bot for the rest of this game?`;
    const click = async () => (await ask(view, question, "Leave the seat")) && send("leave", { name });
    return button(`Leave ${isShared ? `${name}'s` : "my"} seat to a bot`, click, { class: "quiet" });
  }

  function end() {
    const click = async () => (await ask(view, "End this game? Its scores will be lost.", "End it")) && send("new");
    return button("End this game", click, { class: "quiet" });
  }

  /** @param {Table} table */
  function show({ phase, seats }) {
    const playing = phase === "placing" || phase === "revealed" ? seats : [];
    const own = playing.filter((seat) => seat.yours).map((seat) => seat.name);
    const others = playing.filter((seat) => !seat.bot && !seat.yours && !seat.away);
    const mayEnd = playing.length > 0 && others.length === 0;
    refill(element, [own, mayEnd], () => [
      ...own.map((name) => leave(name, own.length > 1)),
      ...(mayEnd ? [end()] : []),
    ]);

    const isPresent = playing.some((seat) => seat.yours && !seat.away);
    const silent = others.filter((seat) => isPresent && seat.silent).map((seat) => seat.name);
    refill(standIns, silent, () =>
      silent.map((name) => button(`Let a bot stand in for ${name}`, () => send("stand-in", { name }))),
    );
  }

  return { element, standIns, show };
}

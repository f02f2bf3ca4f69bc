/** This browser's player: what is said to the server on their behalf. */

import { reasonOf } from "./dom.js";

/** @import {Settings, Setup} from "./world.js" */

export class Player {
  /** Requests go one by one, or letting go of a key could overtake pressing it. @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Record<string, number>} */
  #controls = {};
  #isSteering = false;
  #client;
  #path;
  #tell;

  /**
   * @param {import("lamplighter").PackClient} client @param {Setup} setup
   * @param {(problem: string) => void} tell Is given the outcome of each request that nobody waits for.
   */
  constructor(client, { path }, tell) {
    this.#client = client;
    this.#path = path;
    this.#tell = tell;
    this.name = client.storage.get("name") ?? "";
    /** Null until a game is known or chosen: a program may have put the player into one already. */
    this.game = client.storage.get("game");
  }

  /** @param {string} name @param {string | null} game */
  async become(name, game) {
    await this.#send("watch", { method: "POST", query: game === null ? { name } : { name, game } });
    this.name = name;
    this.#client.storage.set("name", name);
    if (game !== null) this.#client.storage.set("game", game);
  }

  join() {
    this.report(this.become(this.name, this.game));
  }

  stay() {
    this.report(this.#send("watch", { method: "POST", query: { name: this.name } }));
  }

  /** While one change is on its way, further ones merge. @param {Record<string, number>} controls */
  async steer(controls) {
    this.#controls = controls;
    if (this.#isSteering) return;
    this.#isSteering = true;
    for (let sent = null; sent !== this.#controls; ) {
      sent = this.#controls;
      await this.report(this.#send("maze3D.php", { query: { name: this.name, action: "set", ...sent } }));
    }
    this.#isSteering = false;
  }

  /**
   * Gives a game's settings; with `body`, changes them and starts it afresh.
   * @param {string} game @param {Partial<Settings>} [body] @returns {Promise<Settings>}
   */
  settings(game, body) {
    return this.#send("settings", { query: { game }, body });
  }

  /** @param {Promise<unknown>} request */
  report(request) {
    return request.then(
      () => this.#tell(""),
      (error) => this.#tell(reasonOf(error)),
    );
  }

  /** @param {string} page @param {import("lamplighter").RequestOptions} options */
  #send(page, options) {
    const reply = this.#queue.then(() => this.#client.request(`${this.#path}/${page}`, options));
    this.#queue = reply.catch(() => null);
    return reply;
  }
}

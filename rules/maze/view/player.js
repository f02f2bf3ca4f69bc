/** This tab's player: what is said to the server on their behalf. */

import { reasonOf } from "../../kit.js";
import { OBSERVER, shownName } from "./world.js";

/** @import {PackClient, RequestOptions} from "lamplighter" */
/** @import {Memory, Tab} from "./memory.js" */
/** @import {Settings, Setup} from "./world.js" */

export class Player {
  /** Requests go one by one, or letting go of a key could overtake pressing it. @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Record<string, number>} */
  #controls = {};
  #isSteering = false;
  #heardAt = 0;
  #client;
  #setup;
  #memory;
  #tell;

  /**
   * @param {PackClient} client @param {Setup} setup @param {Memory} memory
   * @param {{problem: (text: string) => void, note: (text: string) => void}} tell `problem` is given the outcome of
   *   each request that nobody waits for.
   */
  constructor(client, setup, memory, tell) {
    this.#client = client;
    this.#setup = setup;
    this.#memory = memory;
    this.#tell = tell;
  }

  /** Takes another name or game. The name Observer observes. @param {string} name @param {string} game */
  async become(name, game) {
    await this.#inTurn(() => this.#watch(name === OBSERVER ? { game, isObserving: true } : { name, game }));
    if (name !== OBSERVER) this.#memory.setUsual(name, game);
  }

  /** @param {boolean} isObserving */
  observe(isObserving) {
    this.report(this.#inTurn(() => this.#watch({ isObserving })));
  }

  /** Keeps the player in their game, or brings them back into it. */
  stay() {
    return this.report(this.#inTurn(() => this.#watch({}, { stay: 1 })));
  }

  /** While one change is on its way, further ones merge. @param {Record<string, number>} controls */
  async steer(controls) {
    this.#controls = controls;
    if (this.#isSteering) return;
    this.#isSteering = true;
    // After a sleep, steering would start a new player, in place of the one whose progress is waiting.
    if (Date.now() - this.#heardAt > this.#setup.forget_after / 2) await this.stay();
    for (let sent = null; sent !== this.#controls; ) {
      sent = this.#controls;
      await this.report(this.#inTurn(() => this.#sendControls()));
    }
    this.#isSteering = false;
  }

  restart() {
    return this.#inTurn(() => this.#send("restart", { method: "POST", query: { tab: this.#memory.tab.id } }));
  }

  /**
   * Gives a game's settings; with `body`, changes them. Another map or objective starts it afresh.
   * @param {string} game @param {Partial<Settings>} [body] @returns {Promise<Settings>}
   */
  settings(game, body) {
    return this.#inTurn(() => this.#send("settings", { query: { game, keep: 1 }, body }));
  }

  /** For each known game, who would lose something by its restart. @returns {Promise<Map<string, string[]>>} */
  async stakes() {
    return new Map(Object.entries(await this.#inTurn(() => this.#send("stakes", {}))));
  }

  /** @param {Promise<unknown>} request */
  report(request) {
    return request.then(
      () => this.#tell.problem(""),
      (error) => this.#tell.problem(reasonOf(error)),
    );
  }

  /** @param {Partial<Tab>} changes @param {RequestOptions["query"]} [more] */
  async #watch(changes, more) {
    const { id, name, game, isObserving } = { ...this.#memory.tab, ...changes };
    const query = { tab: id, name: isObserving ? OBSERVER : name, ...(game !== null && { game }), ...more };
    /** @type {{name: string, game: string}} */
    const given = await this.#send("watch", { method: "POST", query });
    this.#heardAt = Date.now();
    this.#memory.keep({ name: isObserving ? name : given.name, game: given.game, isObserving });
    if (given.name !== query.name) {
      this.#tell.note(`${shownName(name)} is playing in another tab or browser, so you are ${given.name}.`);
    } else if (!more) {
      this.#tell.note("");
    }
  }

  async #sendControls() {
    const { name, game, isObserving } = this.#memory.tab;
    if (isObserving || game === null) return;
    await this.#send("maze3D.php", { query: { name, game, action: "set", ...this.#controls } });
  }

  /** @template Reply @param {() => Promise<Reply>} work Begins when all earlier work has ended. */
  #inTurn(work) {
    const reply = this.#queue.then(work);
    this.#queue = reply.catch(() => null);
    return reply;
  }

  /** @param {string} page @param {RequestOptions} options */
  #send(page, options) {
    return this.#client.request(`${this.#setup.path}/${page}`, options);
  }
}

/** What makes one tab the same player after a reload, and another tab another player. */

/**
 * @typedef {{name: string, game: string, edits: Partial<import("./world.js").Settings>, mapBefore: string}} Draft
 * @typedef {object} Tab
 * @property {string} id
 * @property {string} name The walker's, also while observing.
 * @property {string | null} game Null until it is known or chosen: a program may have put the player into one.
 * @property {boolean} isObserving
 * @property {Draft | null} draft Settings that were neither applied nor cancelled.
 */

const MOST_CLOSED = 8;

/**
 * No two open tabs have one id. A tab that closes hands its record in, and gets it back after a reload. A new tab takes
 * the latest one, and so goes on where that left off. A copy of an open tab finds none to take.
 */
export class Memory {
  /** @type {Tab} */
  tab;
  #storage;
  #key;

  /** @param {import("lamplighter").PackClient} client @param {AbortSignal} signal Closes the tab. */
  constructor({ storage, instance }, signal) {
    this.#storage = storage;
    this.#key = `lamplighter:${location.pathname}:pack:${instance}:tab`;
    const own = this.#own();
    const closed = this.#closed();
    // A browser that unloads a tab to save memory gives it no chance to hand its record in.
    const unloaded = "wasDiscarded" in document && document.wasDiscarded ? own : null;
    const taken = own ? closed.find(({ id }) => id === own.id) : closed.at(-1);
    const usual = { name: storage.get("name") ?? "", game: storage.get("game"), isObserving: false, draft: null };
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.tab = taken ?? unloaded ?? { ...(own ?? usual), id };
    this.#setClosed(false);
    this.keep({});
    addEventListener("pageshow", () => this.#setClosed(false), { signal });
    addEventListener("pagehide", () => this.#setClosed(true), { signal });
    signal.addEventListener("abort", () => this.#setClosed(true));
  }

  /** @param {Partial<Tab>} changes */
  keep(changes) {
    Object.assign(this.tab, changes);
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(this.tab));
    } catch {
      // Where storage is denied, the record lasts as long as the page.
    }
  }

  /** Sets what a further tab starts with. @param {string} name @param {string} game */
  setUsual(name, game) {
    this.#storage.set("name", name);
    this.#storage.set("game", game);
  }

  /** @returns {Tab | null} */
  #own() {
    try {
      return JSON.parse(sessionStorage.getItem(this.#key) ?? "null");
    } catch {
      return null;
    }
  }

  /** @returns {Tab[]} */
  #closed() {
    return JSON.parse(this.#storage.get("closed") ?? "[]");
  }

  /** @param {boolean} isClosed */
  #setClosed(isClosed) {
    const others = this.#closed().filter(({ id }) => id !== this.tab.id);
    this.#storage.set("closed", JSON.stringify((isClosed ? [...others, this.tab] : others).slice(-MOST_CLOSED)));
  }
}

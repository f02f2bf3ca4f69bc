/**
 * The pieces of the seat that is being played, as the player moves them. It sends each change to the server, which
 * alone judges it and traces the test beam.
 */

/** @import {PackClient} from "lamplighter" */
/** @import {Hand, Kind, Piece, Setup, Table, Trial} from "./types.js" */

/** The pause between two test beams, in which the server is free for the rest of the house. */
const REST_MS = 25;

export class Draft {
  /** @type {Trial | null} The server's latest word on these pieces. */
  trial = null;
  /** @type {Piece[] | null} The latest layout of this drag that the server found legal. */
  #lastLegal = null;
  /** @type {Promise<unknown>} */
  #moves = Promise.resolve();
  #unanswered = 0;
  #isDragging = false;
  #isAsking = false;
  #wantsTrial = false;
  #isReady = false;
  #isClosed = false;
  #saved;
  #link;

  /**
   * @param {Hand} hand
   * @param {number} turn
   * @param {{client: PackClient, setup: Setup, changed: () => void, complain: (reason: string) => void}} link
   */
  constructor(hand, turn, link) {
    this.seat = hand.seat;
    this.sector = hand.sector;
    this.turn = turn;
    this.pieces = this.#saved = hand.pieces;
    this.direction = (hand.sector.from + hand.sector.to) / 2;
    this.#link = link;
    this.#askForTrial();
  }

  close() {
    this.#isClosed = true;
  }

  /** Takes the server's pieces, unless the player is ahead of it. @param {Piece[]} pieces */
  follow(pieces) {
    this.#saved = pieces;
    if (this.#isDragging || this.#unanswered > 0 || JSON.stringify(pieces) === JSON.stringify(this.pieces)) return;
    this.#show(pieces);
  }

  /** @param {number} direction */
  aim(direction) {
    this.direction = Math.min(this.sector.to, Math.max(this.sector.from, direction));
    this.#askForTrial();
  }

  /** Shows a layout without making it a move yet. @param {Piece[]} pieces */
  drag(pieces) {
    if (!this.#isDragging) this.#lastLegal = null;
    this.#isDragging = true;
    this.#show(pieces);
  }

  /** Ends a drag. If its last layout is refused, the piece stays where it was last allowed. */
  drop() {
    if (!this.#isDragging) return;
    this.#isDragging = false;
    this.#place(() => this.pieces, this.#lastLegal);
  }

  /** @param {Piece[]} pieces */
  put(pieces) {
    this.#isDragging = false;
    this.#show(pieces);
    this.#place(() => pieces, null);
  }

  /** Has the server find a spot for one more piece. @param {Kind} kind */
  add(kind) {
    const hasSpare = () => this.#saved.filter((piece) => piece.kind === kind).length < this.#link.setup.kit[kind];
    this.#place(() => (hasSpare() ? [...this.#saved, { kind }] : this.#saved), null);
  }

  ready() {
    this.#inOrder(async () => {
      await this.#request("ready", {});
      this.#isReady = true;
    });
  }

  /** Asks again for the test beam, which an outage may have cost. */
  resume() {
    this.#askForTrial();
  }

  /** @param {Piece[]} pieces */
  #show(pieces) {
    this.pieces = pieces;
    this.#askForTrial();
    this.#link.changed();
  }

  /** @param {() => Partial<Piece>[]} wanted @param {Piece[] | null} fallback */
  #place(wanted, fallback) {
    /** @param {Partial<Piece>[]} pieces */
    const save = async (pieces) => {
      /** @type {Table} */
      const table = await this.#request("place", { pieces });
      if (table.hand?.seat === this.seat) this.#saved = table.hand.pieces;
    };
    this.#inOrder(() =>
      save(wanted()).catch(async (refusal) => {
        if (fallback) await save(fallback);
        throw refusal;
      }),
    );
  }

  /** A move that was made behind "ready" is dropped. @param {() => Promise<unknown>} move */
  #inOrder(move) {
    this.#link.complain("");
    this.#unanswered += 1;
    this.#moves = this.#moves
      .then(() => this.#isReady || move())
      .catch((refusal) => this.#isClosed || this.#link.complain(refusal.message))
      .finally(() => {
        this.#unanswered -= 1;
        if (!this.#isClosed) this.follow(this.#saved);
      });
  }

  /** @param {string} move @param {object} body */
  #request(move, body) {
    const { client, setup } = this.#link;
    return client.request(`${setup.path}/${move}`, { body: { seat: this.seat, turn: this.turn, ...body } });
  }

  /** Keeps one question on its way at a time, so a fast drag cannot swamp the server. */
  async #askForTrial() {
    this.#wantsTrial = true;
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#wantsTrial && !this.#isClosed) {
      this.#wantsTrial = false;
      const pieces = this.pieces;
      // A refusal means that the turn has just ended or the server is away, and the page shows either already.
      this.trial = await this.#request("test", { pieces, direction: this.direction }).catch(() => null);
      if (this.trial?.problem === null) this.#lastLegal = pieces;
      if (!this.#isClosed) this.#link.changed();
      await new Promise((resume) => setTimeout(resume, REST_MS));
    }
    this.#isAsking = false;
  }
}

/** The one WebSocket: it logs in, notices a dead line, and comes back by itself. */

import type { Permission } from "../pack-client";
import { loggedOut, takeNextToken, takeStoredToken, token, tokenAccepted } from "./credentials";
import type { ServerMessage, Update, Welcome } from "./protocol";
import { Signal } from "./signal";
import { recall, remember, storageChanged } from "./storage";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
const PING_EVERY_MS = 15_000;
const ANSWER_WITHIN_MS = 15_000;

export type Status = "connecting" | "online" | "offline" | "locked";

class Connection {
  status: Status = "connecting";
  /** The latest welcome. It stays while offline, so that the pages do too. */
  welcome: Welcome | null = null;
  /** Why the server turned this page away. */
  refusal = "";
  readonly statusChanged = new Signal();
  readonly updated = new Signal<Update>();

  #socket: WebSocket | null = null;
  #isGreeted = false;
  #clockOffset = 0;
  #pingSentAt = 0;
  #retryIn = FIRST_RETRY_MS;
  #retry = 0;
  #nextPing = 0;
  #giveUp = 0;

  constructor() {
    addEventListener("online", () => this.probe());
    addEventListener("offline", () => this.probe());
    document.addEventListener("visibilitychange", () => document.hidden || this.probe());
    loggedOut.listen(() => this.#lock());
    storageChanged.listen(() => this.status === "locked" && takeStoredToken() && this.logIn());
  }

  /** Tries a new token. */
  logIn(): void {
    this.refusal = "";
    this.open();
    this.statusChanged.emit();
  }

  /** Connects afresh, with the present token. */
  open(): void {
    this.#close();
    const address = new URL("api/v1/live", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    this.#socket = socket;
    this.#isGreeted = false;
    socket.onopen = () => {
      this.#pingSentAt = Date.now();
      this.send({ type: "hello", token: token() ?? undefined, viewer_key: recall("viewer_key") ?? undefined });
    };
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#lose();
    this.#expectAnswer();
  }

  send(message: object): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** The server's clock. */
  now(): number {
    return Math.round(Date.now() + this.#clockOffset);
  }

  may(needed: Permission): boolean {
    const ranks = ["read", "control", "admin"];
    return ranks.indexOf(this.welcome?.permission ?? "") >= ranks.indexOf(needed);
  }

  #receive(message: ServerMessage): void {
    const isFirst = !this.#isGreeted;
    this.#isGreeted = true;
    clearTimeout(this.#giveUp);
    switch (message.type) {
      case "welcome":
        this.welcome = message;
        this.refusal = "";
        this.#retryIn = FIRST_RETRY_MS;
        tokenAccepted();
        remember("viewer_key", message.viewer_key);
        // A later welcome is news about the house, and answers nothing.
        if (isFirst) this.#setClock(message.time);
        this.#become("online");
        break;
      case "refused":
        if (message.status === 401 && takeNextToken()) {
          this.open();
          break;
        }
        this.refusal = message.error;
        if (message.status === 401) this.#lock();
        else this.#lose();
        break;
      case "update":
        this.updated.emit(message);
        break;
      case "pong":
        this.#setClock(message.time);
        break;
      case "error":
        console.error(`The live feed says: ${message.error}`);
    }
  }

  /** Takes the time in the answer to a hello or a ping, and plans the next ping. */
  #setClock(serverTime: number): void {
    this.#clockOffset = serverTime - (this.#pingSentAt + Date.now()) / 2;
    clearTimeout(this.#nextPing);
    this.#nextPing = setTimeout(() => this.probe(), PING_EVERY_MS);
  }

  /** Finds out now whether the server is there. */
  probe(): void {
    if (this.status === "offline" && !this.#socket) this.open();
    if (this.status !== "online") return;
    this.#pingSentAt = Date.now();
    this.send({ type: "ping" });
    this.#expectAnswer();
  }

  #expectAnswer(): void {
    clearTimeout(this.#giveUp);
    this.#giveUp = setTimeout(() => this.#lose(), ANSWER_WITHIN_MS);
  }

  #lock(): void {
    this.#close();
    this.welcome = null;
    this.#become("locked");
  }

  #lose(): void {
    // A refusal of an earlier connection says nothing of why this one has failed.
    if (!this.#isGreeted) this.refusal = "";
    this.#close();
    // The spread keeps a house's many panels from all returning in the same instant.
    this.#retry = setTimeout(() => this.open(), this.#retryIn * (0.75 + Math.random() / 2));
    this.#retryIn = Math.min(this.#retryIn * 2, LONGEST_RETRY_MS);
    this.#become("offline");
  }

  #close(): void {
    for (const timer of [this.#retry, this.#nextPing, this.#giveUp]) clearTimeout(timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #become(status: Status): void {
    this.status = status;
    this.statusChanged.emit();
  }
}

export const connection = new Connection();

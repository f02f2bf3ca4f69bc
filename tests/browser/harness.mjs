/**
 * Runs the real program, named by the environment variable LAMPLIGHTER, and drives its pages in Chromium.
 *
 *   browserTest("a switch can be turned on", async ({ start, open }) => {
 *     const server = await start("switches: {lamp: {}}");
 *     const page = await open(server, "#/home");
 *     await page.getByRole("switch", { name: "lamp" }).click();
 *     await eventually(() => server.state("lamp"), true);
 *   });
 *
 * A test fails on any uncaught error in a page, console error, violation of the Content-Security-Policy, request to
 * another host, sanitizer report or unclean exit of the program.
 */

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import dgram from "node:dgram";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { inspect, isDeepStrictEqual } from "node:util";
import { chromium, firefox } from "playwright-core";

export const ROOT = path.resolve(path.dirname(fileURLToPath(import.meta.url)), "../..");
export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

/** Milliseconds after which a wait counts as a hang. No test depends on anything being faster than this. */
export const PATIENCE = 60_000;

const SANITIZER_REPORT = /Sanitizer|\.[ch]pp:\d+:\d+: runtime error:|terminate called|Assertion .* failed/;
const LISTENING = /listening on http:\/\/\S+:\d+/;
// Chromium logs these for a refused write and for a server that is down, which tests bring about on purpose.
const EXPECTED_NOISE = /^Failed to load resource|^WebSocket connection to/;

/** Gives the first true value of `probe()`. `what` describes it: text, or a function that gives text. */
export async function waitUntil(probe, what) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    const found = await probe();
    if (found) return found;
    if (Date.now() > deadline) assert.fail(`gave up waiting for ${typeof what === "function" ? what() : what}`);
    await pause(20);
  }
}

/** Waits until `probe()` gives something deeply equal to `expected`. */
export async function eventually(probe, expected) {
  let last;
  await waitUntil(
    async () => {
      last = await probe();
      return isDeepStrictEqual(last, expected);
    },
    () => `${inspect(expected)}, and last saw ${inspect(last)}`,
  );
}

/** Lets the page's requests for `address` reach the server, but holds back the replies. Gives what releases them. */
export async function holdReplies(page, address) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(address, async (route) => {
    const response = await route.fetch();
    await released;
    await route.fulfill({ response });
  });
  return release;
}

/** For each page, the POST requests that have no answer yet. */
const unanswered = new WeakMap();

function trackWrites(page) {
  const requests = new Set();
  unanswered.set(page, requests);
  page.on("request", (request) => request.method() === "POST" && requests.add(request));
  for (const end of ["requestfinished", "requestfailed"]) page.on(end, (request) => requests.delete(request));
}

/** Waits for the answers to a page's writes. A change may show before it is on disk, but its answer comes after. */
export async function writesAnswered(page) {
  await eventually(() => [...unanswered.get(page)].map((request) => request.url()), []);
}

/** The full path of the first of these programs that is on PATH, or undefined. */
export function findProgram(...names) {
  const folders = [...process.env.PATH.split(path.delimiter), "/usr/sbin"];
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(fs.existsSync);
}

function dedent(text) {
  const indents = [...text.matchAll(/^ *(?=\S)/gm)].map((match) => match[0].length);
  return text.replace(new RegExp(`^ {0,${Math.min(...indents, 99)}}`, "gm"), "").replace(/^\n/, "");
}

/** Whether a socket that has been told to listen could. */
function isListening(socket) {
  return once(socket, "listening").then(
    () => true,
    () => false,
  );
}

/** A port that stays free while its server is stopped. It is chosen and claimed as in tests/e2e/ports.py. */
async function lastingPort() {
  for (let port = 20000; port < 32768; port++) {
    const claim = dgram.createSocket("udp4").unref().bind(port, "127.0.0.1");
    const probe = (await isListening(claim)) && net.createServer().unref().listen(port, "127.0.0.1");
    if (probe && (await isListening(probe))) return once(probe.close(), "close").then(() => port);
    claim.close();
  }
  assert.fail("no port is free");
}

/** One house, with a `lamplighter run` that can be stopped and started again on the same port. */
class Server {
  port = 0;
  /** Any other is only for an `ownNetworkTest`. */
  address = "127.0.0.1";
  log = "";
  /** Sent with `call`, for a house that has tokens. */
  token = null;
  #process = null;
  #closed = null;

  constructor(folder) {
    this.house = path.join(folder, "house");
    this.data = path.join(folder, "data");
  }

  get url() {
    return `http://127.0.0.1:${this.port}/`;
  }

  /** Replaces a file of the house in one move. Text is dedented; a Buffer goes as it is. */
  write(name, content) {
    const file = path.join(this.house, name);
    const draft = path.join(path.dirname(file), `.${path.basename(file)}.draft`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(draft, typeof content === "string" ? dedent(content) : content);
    fs.renameSync(draft, file);
  }

  /** The bytes of a file of the house. */
  read(name) {
    return fs.readFileSync(path.join(this.house, name));
  }

  async start() {
    assert.ok(process.env.LAMPLIGHTER, "set LAMPLIGHTER to the program's path");
    this.port ||= await lastingPort();
    const command = ["run", this.house, "--data", this.data, "--listen", `${this.address}:${this.port}`];
    const env = { ...process.env, LAMPLIGHTER_PACKS: path.join(ROOT, "rules") };
    const child = spawn(path.resolve(process.env.LAMPLIGHTER), command, { env, stdio: ["ignore", "pipe", "pipe"] });
    this.log = "";
    this.#process = child;
    this.#closed = once(child, "close");
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        this.log += chunk;
      });
    }
    await waitUntil(
      () => LISTENING.test(this.log) || child.exitCode !== null || child.signalCode !== null,
      () => `the server to listen:\n${this.log}`,
    );
    assert.match(this.log, LISTENING);
  }

  /** Ends the process, and fails unless it ends cleanly. */
  async stop(signal = "SIGTERM") {
    const child = this.#process;
    if (!child) return;
    this.#process = null;
    child.kill(signal);
    const hang = setTimeout(() => child.kill("SIGKILL"), PATIENCE);
    const [status, endedBy] = await this.#closed;
    clearTimeout(hang);
    const isClean = signal === "SIGKILL" ? endedBy === signal : status === 0;
    assert.ok(isClean && !SANITIZER_REPORT.test(this.log), `unclean exit (${status ?? endedBy}):\n${this.log}`);
  }

  async restart(signal = "SIGTERM") {
    await this.stop(signal);
    await this.start();
  }

  /** Runs `body` while the process stands still, as on a machine that is swapping. */
  async whileFrozen(body) {
    this.#process.kill("SIGSTOP");
    try {
      await body();
    } finally {
      this.#process.kill("SIGCONT");
    }
  }

  /** Runs `body` while no file can be written, which to the server is a full disk. */
  async withFullDisk(body) {
    const limit = (size) => execFileSync("prlimit", [`--pid=${this.#process.pid}`, `--fsize=${size}:`]);
    limit(0);
    try {
      await body();
    } finally {
      limit("unlimited");
    }
  }

  /** The JSON of a request that must succeed: a GET, or with a body, a POST. Without a slash it is under /api/v1/. */
  async call(target, body) {
    const reply = await fetch(new URL(target, `${this.url}api/v1/`), {
      method: body === undefined ? "GET" : "POST",
      headers: { "Content-Type": "application/json", ...(this.token && { Authorization: `Bearer ${this.token}` }) },
      body: JSON.stringify(body),
    });
    const text = await reply.text();
    assert.ok(reply.ok, `${target} gave ${reply.status}: ${text}`);
    return text ? JSON.parse(text) : null;
  }

  async value(variable) {
    return (await this.call(`variable/${variable}`)).value;
  }

  async set(variable, value) {
    await this.call(`variable/${variable}/set`, value);
  }

  async state(entity) {
    return (await this.call(`entity/${entity}`)).state;
  }

  async perform(entity, action, args = {}) {
    await this.call(`entity/${entity}/perform/${action}`, args);
  }
}

// The tests of one file share a browser, which is closed once no further test has asked for it.
let browser = null;
let closeWhenIdle = null;

function sharedBrowser() {
  browser ??= chromium.launch({
    executablePath: findProgram("chromium", "chromium-browser") ?? assert.fail("chromium is not on PATH"),
    args: ["--disable-quic", "--enable-unsafe-swiftshader"],
  });
  return browser;
}

function releaseBrowser() {
  closeWhenIdle = setTimeout(async () => {
    const idle = browser;
    browser = null;
    await (await idle?.catch(() => null))?.close();
  }, 100);
}

/** What one test has set up. */
class Scene {
  /** What went wrong in the pages. A test that provokes an error takes it out of this list. */
  problems = [];
  #cleanUps = [];

  /** Runs `cleanUp` when the test ends, in reverse order of these calls. */
  defer = (cleanUp) => {
    this.#cleanUps.unshift(cleanUp);
  };

  /** Starts a server on the text of a house.yaml, or on a map from file names to contents. */
  start = async (house, { address = "127.0.0.1" } = {}) => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lamplighter-"));
    this.defer(() => fs.rmSync(folder, { recursive: true, force: true }));
    const server = Object.assign(new Server(folder), { address });
    fs.mkdirSync(server.house);
    this.defer(() => server.stop());
    const files = typeof house === "string" ? { "house.yaml": house } : house;
    for (const [name, content] of Object.entries(files)) server.write(name, content);
    await server.start();
    return server;
  };

  /**
   * Opens `route` of anything with a `url`, as a separate browser would: with its own storage, and so its own viewer.
   * `options` are those of Playwright's `newContext`, such as `PHONE` or `{colorScheme: "dark"}`.
   */
  open = async (server, route = "", options = {}) =>
    this.#visit(await (await sharedBrowser()).newContext({ reducedMotion: "reduce", ...options }), server.url + route);

  /** The same in Firefox, which is only for an `ownNetworkTest`, since it calls home. */
  openInFirefox = async (server, route = "") => {
    const executablePath = findProgram("firefox-esr", "firefox") ?? assert.fail("firefox is not on PATH");
    const own = await firefox.launch({ channel: "moz-firefox", executablePath });
    this.defer(() => own.close());
    return this.#visit(await own.newContext(), server.url + route);
  };

  async #visit(context, url) {
    this.defer(() => context.close());
    context.setDefaultTimeout(PATIENCE);
    context.on("weberror", (event) => this.problems.push(event.error().stack ?? String(event.error())));
    context.on("console", (message) => {
      if (message.type() === "error" && !EXPECTED_NOISE.test(message.text())) this.problems.push(message.text());
    });
    context.on("request", (request) => {
      const { protocol, hostname } = new URL(request.url());
      if (protocol.startsWith("http") && hostname !== new URL(url).hostname)
        this.problems.push(`fetched ${request.url()}`);
    });
    await context.addInitScript(() => {
      addEventListener("securitypolicyviolation", (event) => {
        console.error(`CSP: ${event.violatedDirective} blocked ${event.blockedURI} in ${event.sourceFile}`);
      });
    });
    const page = await context.newPage();
    trackWrites(page);
    await page.goto(url);
    return page;
  }

  async run(body) {
    const errors = [];
    for (const step of [() => body(this), () => this.#cleanUp(errors), () => assert.deepEqual(this.problems, [])]) {
      try {
        await step();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 1) throw new Error(errors.map((error) => error.stack).join("\n\nand also: "));
    if (errors.length > 0) throw errors[0];
  }

  async #cleanUp(errors) {
    for (const cleanUp of this.#cleanUps) await (async () => cleanUp())().catch((error) => errors.push(error));
  }
}

// Set in the process that `ownNetworkTest` starts, to the name of the one test that it is for.
const ISOLATED_TEST = process.env.LAMPLIGHTER_ISOLATED_TEST;

function register(name, body) {
  test(name, async (t) => {
    clearTimeout(closeWhenIdle);
    try {
      await new Scene().run((scene) => body(scene, t));
    } finally {
      releaseBrowser();
    }
  });
}

/** Declares a test. `body` is given `{start, open, openInFirefox, defer, problems}`, and the context of node:test. */
export function browserTest(name, body) {
  if (!ISOLATED_TEST) register(name, body);
}

/** Like `browserTest`, but in a network namespace that has only loopback. It is skipped if none can be made. */
export function ownNetworkTest(name, body) {
  if (ISOLATED_TEST === name) register(name, body);
  if (ISOLATED_TEST) return;
  test(name, (t) => {
    const withLoopback = ["sh", "-c", '"$0" link set lo up && exec "$@"', findProgram("ip") ?? "ip"];
    const flag = ["-n", "-rn"].find((each) => spawnSync("unshare", [each, ...withLoopback, "true"]).status === 0);
    if (!flag) return t.skip("cannot make a network namespace with unshare and ip");
    const { NODE_TEST_CONTEXT: _, ...env } = process.env;
    const done = spawnSync("unshare", [flag, ...withLoopback, process.execPath, process.argv[1]], {
      env: { ...env, LAMPLIGHTER_ISOLATED_TEST: name },
      encoding: "utf8",
    });
    assert.equal(done.status, 0, done.stdout + done.stderr);
    assert.match(done.stdout, /\bpass 1\b/);
  });
}

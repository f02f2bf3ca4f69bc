/** The maze's page among other tabs, players and games. It runs without WebGL, which none of this needs. */

import assert from "node:assert/strict";
import path from "node:path";
import { browserTest, eventually, PHONE } from "./harness.mjs";

const ROUTE = "#/pack/maze";
const SETTINGS = "/apps/maze3D/settings";
const CORRIDOR = "X\nX\nX\nX";

const house = (parameters, more) => JSON.stringify({ packs: { maze: { use: "maze", with: parameters } }, ...more });
const scoreboard = (page) => page.getByRole("region", { name: "Objective" });
const button = (within, name) => within.getByRole("button", { name, exact: true });
const question = (page) => page.getByRole("alertdialog");
const isPlaying = (page, name, game) => page.getByText(`${name} in the game ${game}`, { exact: true }).waitFor();

async function counts(server, game) {
  const players = (await server.value("maze.progress"))[game]?.players ?? [];
  return Object.fromEntries(players.map(({ name, count }) => [name, count]));
}

async function keepScreenshot(page, name) {
  const folder = process.env.LAMPLIGHTER_SCREENSHOTS;
  if (folder) await page.screenshot({ path: path.join(folder, `maze-${name}.png`) });
}

/** Opens the maze in a browser of its own, none of whose tabs has WebGL. */
async function openFlat(open, server, { query = "", ...options } = {}) {
  const page = await open(server, `${query}#/home`, options);
  const dropWebGl = () => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind.startsWith("webgl") ? null : getContext.call(this, kind, ...rest);
    };
  };
  await page.context().addInitScript(dropWebGl);
  await page.evaluate(dropWebGl);
  await page.evaluate((route) => location.assign(route), ROUTE);
  return page;
}

async function openTab(page, server) {
  const tab = await page.context().newPage();
  await tab.goto(server.url + ROUTE);
  return tab;
}

async function fillSettings(page, fields) {
  await button(page, "Settings").press("Enter");
  const panel = page.getByRole("dialog", { name: "Settings" });
  for (const [label, value] of Object.entries(fields)) await panel.getByLabel(label, { exact: true }).fill(value);
  return panel;
}

async function walkToTheEnd(page) {
  await page.keyboard.down("ArrowUp");
  await scoreboard(page).getByText("4 cells visited").waitFor();
  await page.keyboard.up("ArrowUp");
}

browserTest("two tabs are two players, who keep their progress until they say otherwise", async ({ start, open }) => {
  const server = await start(house({ map: CORRIDOR, speed: 20 }));
  const first = await openFlat(open, server);
  await button(await fillSettings(first, { "Player name": "P1", "Game name": "tabs" }), "Apply").click();
  await isPlaying(first, "P1", "tabs");

  const second = await openTab(first, server);
  await second.getByText("P1 is playing in another tab or browser, so you are P1 2.").waitFor();
  await keepScreenshot(second, "second-tab");
  await button(await fillSettings(second, { "Player name": "P2" }), "Apply").click();
  await isPlaying(second, "P2", "tabs");
  await walkToTheEnd(first);
  assert.deepEqual(await counts(server, "tabs"), { P1: 4, P2: 1 });
  await walkToTheEnd(second);

  await button(second, "Observe").dblclick();
  await isPlaying(second, "Observer", "tabs");
  assert.ok(await button(second, "Restart").isDisabled());
  await first.reload();
  await isPlaying(first, "P1", "tabs");
  assert.deepEqual(await counts(server, "tabs"), { P1: 4 });
  await button(second, "Observe").press("Enter");
  await eventually(() => counts(server, "tabs"), { P1: 4, P2: 4 });

  await button(second, "Restart").press("Enter");
  await button(question(second), "Cancel").click();
  assert.deepEqual(await counts(server, "tabs"), { P1: 4, P2: 4 });
  await button(second, "Restart").press("Enter");
  await button(question(second), "Restart").click();
  await eventually(() => counts(server, "tabs"), { P1: 4, P2: 1 });
  await second.getByText("The game has started again.").waitFor();

  await first.goto("about:blank");
  const third = await openTab(second, server);
  await isPlaying(third, "P1", "tabs");
  await scoreboard(third).getByText("4 cells visited").waitFor();

  await server.stop();
  await third.keyboard.press("ArrowLeft");
  const outage = third.getByText("The server cannot be reached.", { exact: true });
  await outage.waitFor();
  await server.start();
  await outage.waitFor({ state: "hidden" });
  await eventually(() => counts(server, "tabs"), { P1: 4, P2: 1 });
});

browserTest("Settings sends only the edits, keeps them, and asks before anything is lost", async ({ start, open }) => {
  const server = await start(house({ map: "XX" }));
  const mine = async () => {
    const { map, objective, speed } = await server.call(`${SETTINGS}?game=mine`);
    return { map, objective, speed };
  };
  await server.call(`${SETTINGS}?game=mine`, { map: CORRIDOR, objective: "tag" });
  const page = await openFlat(open, server, { ...PHONE, viewport: { width: 390, height: 664 } });
  await isPlaying(page, "Unnamed", "default");
  const panel = await fillSettings(page, { Speed: "20", "Game name": "mine" });
  const { y, height } = await button(panel, "Apply").boundingBox();
  assert.ok(y + height <= 664, "Apply is out of sight");
  await page.keyboard.press("Enter");
  await isPlaying(page, "Unnamed", "mine");
  assert.deepEqual(await mine(), { map: CORRIDOR, objective: "tag", speed: 20 });

  await server.set("maze.command", "name=Ada&game=mine&forward=1");
  await eventually(async () => (await server.call("/apps/maze3D/stakes")).mine, ["Ada"]);
  await button(await fillSettings(page, { "Requests a second": "30" }), "Apply").press("Enter");
  await eventually(async () => (await server.call(`${SETTINGS}?game=mine`)).max_frequency, 30);
  await panel.waitFor({ state: "hidden" });
  await button(page, "Restart").press("Enter");
  await question(page).getByText("for everybody? The progress of Ada will be lost.").waitFor();
  await page.keyboard.press("Escape");
  await button(await fillSettings(page, { "Game name": "other" }), "Apply").press("Enter");
  await isPlaying(page, "Unnamed", "other");

  await fillSettings(page, { Map: "XXX", "Game name": "mine" });
  await page.keyboard.press("Escape");
  await page.reload();
  await isPlaying(page, "Unnamed", "other");
  await fillSettings(page, {});
  await panel.getByText("These changes have not been applied yet.").waitFor();
  await eventually(() => panel.getByLabel("Objective").inputValue(), "tag");
  await keepScreenshot(page, "draft");
  await button(panel, "Defaults").press("Enter");
  await button(question(page), "Cancel").press("Enter");
  await button(panel, "Apply").press("Enter");
  await question(page).getByText("Its own map will be replaced. The progress of Ada will be lost.").waitFor();
  await keepScreenshot(page, "question");
  await button(question(page), "Cancel").press("Enter");
  assert.equal((await mine()).map, CORRIDOR);
  await button(panel, "Apply").press("Enter");
  await button(question(page), "Change it").press("Enter");
  await isPlaying(page, "Unnamed", "mine");
  assert.deepEqual(await mine(), { map: "XXX", objective: "tag", speed: 20 });
});

browserTest("a read token watches any game, and is told why it cannot play", async ({ start, open }) => {
  const [owner, guest] = ["an-admins-token-0123", "a-guests-token-01234"];
  const access = { tokens: { owner: { token: owner, scope: "admin" }, guest: { token: guest, scope: "read" } } };
  const server = await start(house({ objective: "hunt_yetis" }, { access }));
  server.token = owner;
  const page = await openFlat(open, server, { query: `?token=${guest}` });
  await page.getByText("You can watch this game, but not play it").waitFor();
  await page.getByText("This browser has no WebGL").waitFor();
  await page.keyboard.press("ArrowUp");

  await server.call(`${SETTINGS}?game=chase`, { objective: "tag" });
  await server.set("maze.command", "name=Bo&game=chase");
  await server.call(`${SETTINGS}?game=hunt`, { map: "X\nY" });
  await server.set("maze.command", "name=Cy&game=hunt");
  await server.set("maze.command", "name=Ada&game=hunt&forward=1");
  await page.getByLabel("Game", { exact: true }).selectOption("hunt");
  await scoreboard(page).getByText("1 of 1 Yetis").waitFor();
  await server.set("maze.command", "name=Ada&game=chase");
  await scoreboard(page).getByText("Ada").waitFor({ state: "hidden" });
  assert.ok(await scoreboard(page).getByText("1 of 1 Yetis").isVisible());
  await keepScreenshot(page, "watching");
  await page.getByLabel("Game", { exact: true }).selectOption("chase");
  await scoreboard(page).getByText("Bo is IT").waitFor();
  assert.equal(await page.getByText("needs the scope").count(), 0);
  assert.equal(await button(page, "Settings").count(), 0);
});

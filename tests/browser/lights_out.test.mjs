import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { startBroker } from "./broker.mjs";
import { browserTest, eventually, ownNetworkTest, PHONE, ROOT } from "./harness.mjs";

const EXAMPLE = fs.readFileSync(path.join(ROOT, "examples/lights-out/house.yaml"), "utf8");

const windows = (page) => page.getByRole("group", { name: "Board" }).getByRole("button");
const button = (page, name) => page.getByRole("button", { name });
const board = (page) =>
  windows(page).evaluateAll((all) => all.map((each) => (each.ariaPressed === "true" ? "1" : "0")).join(""));

browserTest("a newcomer lands on the game, starts it and wins by clicking", async ({ start, open }) => {
  const server = await start(EXAMPLE);
  const page = await open(server);
  await button(page, "Start").click();
  await page.getByText(/lit\.$/).waitFor();

  await server.set("LightsOutGame", "solve");
  const solution = await server.value("game.solution");
  await eventually(() => page.getByTitle("Part of the solution").count(), solution.length);
  for (const cell of solution) await windows(page).nth(cell).click();

  await page.getByText(`Won in ${solution.length} move`).waitFor();
  assert.equal(await board(page), "000000000");
  assert.equal(await server.value("game.status"), "won");
});

browserTest("a desktop and a phone stay in step, with hint, undo and the keyboard", async ({ start, open }) => {
  const server = await start("packs: {game: {use: lights_out, with: {rows: 2, columns: 4}}}");
  const desktop = await open(server, "#/pack/game");
  const phone = await open(server, "#/pack/game", PHONE);
  const bothShow = (lights) => eventually(async () => [await board(desktop), await board(phone)], [lights, lights]);

  await windows(phone).nth(0).tap();
  await bothShow("11001000");
  await windows(desktop).first().focus();
  for (const key of ["ArrowDown", "ArrowLeft", "Enter"]) await desktop.keyboard.press(key);
  await bothShow("11011011");
  await phone.getByText("Moves 2").waitFor();

  await button(phone, "Undo").tap();
  await bothShow("11001000");
  await button(desktop, "Hint").click();
  await bothShow("00000000");
  assert.equal(await server.value("game.status"), "idle");

  await server.set("LightsOutGame", "load:11001000");
  await bothShow("11001000");
  await button(desktop, "Hint").click();
  await phone.getByText("Won in 1 move").waitFor();
  assert.equal(await button(phone, "Hint").isDisabled(), true);
  assert.equal(await phone.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

browserTest("a double click does one thing, no game is lost unasked, and a guest watches", async ({ start, open }) => {
  const [player, guest] = ["player-token-0123456789", "guest-token-0123456789"];
  const tokens = { player: { token: player, scope: "control" }, guest: { token: guest, scope: "read" } };
  const server = await start(JSON.stringify({ packs: { game: "lights_out" }, access: { tokens } }));
  server.token = player;
  const page = await open(server, `?token=${player}#/pack/game`);
  await windows(page).nth(4).click();
  await page.getByText("Practice: 5 windows are lit.").waitFor();
  await windows(page).nth(4).click();
  await page.getByText("Ready when you are.").waitFor();

  await server.set("LightsOutGame", "load:110101011");
  await windows(page).nth(0).dblclick();
  await eventually(() => board(page), "000001011");
  await button(page, "Start another").dblclick();
  await button(page.getByRole("alertdialog"), "Cancel").click();
  await windows(page).nth(8).dblclick();
  await page.getByText("Won in 2 moves.").waitFor();
  await button(page, "Start another").dblclick();
  await page.getByText("Moves 0").waitFor();
  await button(page, "Undo").dblclick();
  await page.getByText("Won in 2 moves.").waitFor();
  // Of a longer run of clicks on Undo, only the second is dropped.
  await server.set("LightsOutGame", "load:110101011");
  await server.set("LightsOutGame", "0,1,1,2,2,3,3");
  await page.getByText("Moves 7").waitFor();
  await button(page, "Undo").click({ clickCount: 7 });
  await page.getByText("Moves 1").waitFor();
  await windows(page).nth(8).click();
  await page.getByText("Won in 2 moves.").waitFor();

  await page.goto(`${server.url}?token=${guest}#/pack/game`);
  await page.getByText("You can watch this game, but not play it").waitFor();
  await page.getByText("Won in 2 moves.").waitFor();
  assert.equal(await button(page, "Undo").isDisabled(), true);
});

browserTest("a game goes on after the server is killed", async ({ start, open }) => {
  const server = await start(EXAMPLE);
  await server.set("LightsOutGame", "load:110101011");
  const page = await open(server);
  await windows(page).nth(0).click();
  await eventually(() => board(page), "000001011");
  // Its answer comes once it, and so the press before it, is on disk.
  await server.set("LightsOutGame", "solve");

  await server.stop("SIGKILL");
  await page.getByText("Offline.").waitFor();
  await windows(page).nth(4).click();
  await page.getByText("The server cannot be reached.").waitFor();

  await server.start();
  await page.getByText("Offline.").waitFor({ state: "hidden" });
  await page.getByText("The server cannot be reached.").waitFor({ state: "hidden" });
  await windows(page).nth(8).click();
  await page.getByText("Won in 2 moves").waitFor();
});

ownNetworkTest("the board is in step with MQTT, and Home shows the broker's health", async ({ start, open, defer }) => {
  const { publish, retained, stop } = await startBroker(defer);
  const server = await start(`
    adapters:
      broker: {type: mqtt, url: "mqtt://127.0.0.1:1883", expose: [LightsOutGame, game.moves]}
    packs:
      game: lights_out
  `);
  const page = await open(server);
  await eventually(() => retained("lamplighter/variable/game.moves"), "0");

  publish("lamplighter/variable/LightsOutGame/set", "4");
  await eventually(() => board(page), "010111010");
  await windows(page).nth(0).click();
  await eventually(() => retained("lamplighter/variable/game.moves"), "2");

  await page.getByRole("link", { name: "Home" }).click();
  const health = page.getByRole("list", { name: "Adapters" });
  await health.getByText("broker connected").waitFor();
  stop();
  await health.locator(".down", { hasText: "broker" }).waitFor();
});

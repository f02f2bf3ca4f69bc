/** What the pages say when a device or the disk fails. */

import assert from "node:assert/strict";
import { browserTest, eventually, PHONE, waitUntil } from "./harness.mjs";

const tile = (page, name) => page.getByRole("group", { name, exact: true });
const alert = (place, hasText) => place.getByRole("alert").filter({ hasText });

/** Without `initial`, a simulated device is unavailable. */
const devices = (more = "") => `
  adapters: {hub: {type: simulated}}
  devices:
    heater: {adapter: hub${more}}
    front_door: {adapter: hub, class: lock${more}}
    water: {adapter: hub, class: valve${more}}
`;

/** Gives the server's reason. */
async function owe(server, entity, action) {
  const reply = await fetch(`${server.url}api/v1/entity/${entity}/perform/${action}`, { method: "POST" });
  assert.equal(reply.status, 409);
  return (await reply.json()).error;
}

browserTest("what is owed shows in the device's own words until it is delivered", async ({ start, open }) => {
  const server = await start(devices());
  const page = await open(server, "#/home", PHONE);
  await tile(page, "heater").getByText("Unavailable").waitFor();
  assert.equal(await page.getByRole("note").count(), 0);

  for (const [name, action, word] of [
    ["heater", "turn_off", "off"],
    ["front_door", "turn_on", "locked"],
    ["water", "turn_off", "closed"],
  ]) {
    await owe(server, name, action);
    const note = tile(page, name).getByRole("note");
    assert.match(await note.innerText(), new RegExp(`^Owed: ${word}, since (just now|\\dm ago)$`));
    assert.equal(await note.evaluate((it) => it.scrollWidth - it.clientWidth), 0);
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);

  await page.getByRole("link", { name: "front_door" }).tap();
  assert.match(await page.getByRole("dialog").getByRole("note").innerText(), /^Owed: locked, since .*will be sent/s);

  server.write("house.yaml", devices(", initial: on"));
  await server.restart();
  await page.getByRole("dialog").getByText("Locked", { exact: true }).waitFor();
  await eventually(() => page.locator(".owed").count(), 0);
});

browserTest("an owed setting is told with its attributes and its age", async ({ start, open }) => {
  const server = await start(devices());
  const page = await open(server, "ui/licences.txt");
  const settings = { heater: { state: "heat", setpoint: 18 }, water: { state: true, position: 40 } };
  await page.routeWebSocket(/live$/, (socket) => {
    socket.connectToServer().onMessage((text) => {
      const message = JSON.parse(text);
      for (const entity of Object.values(message.snapshot?.entities ?? {})) {
        const setting = settings[entity.ref];
        entity.owed = setting ? { setting, since: message.time - 5.1 * 3_600_000 } : null;
      }
      socket.send(JSON.stringify(message));
    });
  });
  await page.goto(`${server.url}#/home`);
  await eventually(
    () => page.getByRole("note").allInnerTexts(),
    ["Owed: heat · setpoint 18°, since 5h ago", "Owed: open · 40%, since 5h ago"],
  );
});

browserTest("a write that finds its device gone gives the server's word that it is owed", async ({ start, open }) => {
  const server = await start(devices(", initial: on"));
  const page = await open(server, "#/home");
  let held;
  await page.route("**/perform/turn_off", (route) => {
    held = route;
  });
  await page.getByRole("switch", { name: "heater", checked: true }).click();
  await waitUntil(() => held, "the write");
  server.write("house.yaml", devices());
  await server.restart();
  await tile(page, "heater").getByText("Unavailable").waitFor();

  const [reply] = await Promise.all([page.waitForResponse("**/perform/turn_off"), held.continue()]);
  const { error } = await reply.json();
  assert.match(error, /owed/);
  await alert(page, error).waitFor();
  await tile(page, "heater").getByText("Owed: off").waitFor();
});

browserTest("a write that could not be saved counts as done, with a warning", async ({ start, open }) => {
  const server = await start("switches: {lamp: {}}\nvariables: {visits: {initial: 0}}\npacks: {game: lights_out}");
  const page = await open(server, "#/home");
  const warning = alert(page, "The change was made, but is not saved.");
  const warns = async (write) => {
    const [reply] = await Promise.all([page.waitForResponse((it) => it.request().method() === "POST"), write()]);
    assert.equal(reply.status(), 202);
    await warning.filter({ hasText: reply.headers()["x-not-saved"] }).waitFor();
    await warning.getByRole("button", { name: "Dismiss" }).click();
  };
  await server.withFullDisk(async () => {
    await warns(() => page.getByRole("switch", { name: "lamp" }).click());
    await page.getByRole("switch", { name: "lamp", checked: true }).waitFor();
    await page.getByRole("textbox", { name: "visits" }).fill("3");
    await warns(() => page.keyboard.press("Enter"));
    assert.equal(await server.value("visits"), 3);
    await page.getByRole("link", { name: "Lights Out" }).click();
    await warns(() => page.getByRole("button", { name: "Row 1, column 1" }).click());
    await page.getByText("3 windows are lit.").waitFor();
  });
  await eventually(async () => (await server.call("variable/visits/set", 4)).saved, undefined);
});

browserTest("a past that cannot be read is an error, not an empty one", async ({ start, open }) => {
  const server = await start(`
    adapters: {hub: {type: simulated}}
    devices: {lux: {adapter: hub, kind: number, initial: 12, read_only: true}}
    switches: {lamp: {}}
    rules: {idle: {on: {event: never}, then: [turn_on: lamp]}}
  `);
  const page = await open(server, "#/why/idle");
  await page.getByText("Nothing has been recorded yet").waitFor();
  const past = /\/api\/v1\/(why|history)\//;
  await page.route(past, (route) => route.fulfill({ status: 500, json: { error: "it cannot be read" } }));
  await server.perform("lamp", "turn_on");
  await alert(page, "It cannot be read").waitFor();
  assert.equal(await page.getByText("Nothing has been recorded").count(), 0);

  await page.getByRole("navigation").getByRole("link", { name: "Home" }).click();
  await tile(page, "lux").getByRole("img", { name: "It cannot be read" }).waitFor();
  await page.getByRole("link", { name: "lux" }).click();
  const dialog = page.getByRole("dialog");
  await alert(dialog, "It cannot be read").waitFor();

  await page.unroute(past);
  await dialog.getByRole("button", { name: "Hour" }).click();
  await dialog.getByRole("img", { name: /^History of lux/ }).waitFor();
});

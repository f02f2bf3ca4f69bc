/** What Home says of a write is what happened, and no write is accidental or late. */

import assert from "node:assert/strict";
import { startBroker } from "./broker.mjs";
import { browserTest, eventually, ownNetworkTest, writesAnswered } from "./harness.mjs";

const HOUSE = `
  adapters: {hub: {type: simulated}}
  devices:
    valve: {adapter: hub, initial: off}
    stubborn: {adapter: hub, initial: off, error: the fuse is out}
    trv: {adapter: hub, initial: {state: heat, class: climate, setpoint: 20, min: 5, max: 30}}
    zone: {adapter: hub, initial: {state: heat_cool, class: climate, setpoint_low: 18, setpoint_high: 24}}
  switches:
    mode: {kind: select, options: [away, night, panic]}
  variables:
    anything: {initial: 1}
    seen: {initial: []}
  rules:
    note: {on: {changed: mode}, then: [script: "push(seen, trigger.value)"]}
`;

const tile = (page, name) => page.getByRole("group", { name, exact: true });
const number = (page, name) => page.getByRole("spinbutton", { name });

async function enter(field, text) {
  await field.fill(text);
  await field.press("Enter");
}

function countWrites(page) {
  const writes = [];
  page.on("request", (request) => request.method() === "POST" && writes.push(request.url()));
  return writes;
}

browserTest(
  "simulated: a value out of range and a hub's refusal are told where the person acted",
  async ({ start, open }) => {
    const server = await start(HOUSE);
    const page = await open(server, "#/home");
    await enter(number(page, "Setpoint of trv"), "50");
    await page.getByText(/trv was not changed\..*from 5 to 30/).waitFor();
    await eventually(() => number(page, "Setpoint of trv").inputValue(), "20");

    await page.getByRole("searchbox").fill("stubborn");
    await page.getByRole("switch", { name: "stubborn" }).click();
    await tile(page, "stubborn").getByText("the fuse is out").waitFor();
    await page.getByRole("link", { name: "stubborn" }).click();
    await page.getByRole("dialog").getByText("the fuse is out").waitFor();
  },
);

ownNetworkTest("Mosquitto: a value out of range, a device's refusal and its silence are told", async (scene) => {
  const { publish } = await startBroker(scene.defer);
  const announcement = { name: "Dial", state_topic: "dial", command_topic: "dial/set", min: 0, max: 10 };
  publish("homeassistant/number/dial/config", JSON.stringify(announcement), "-r");
  publish("dial", "3", "-r");
  publish("deaf", "OFF", "-r");
  const server = await scene.start(`
    adapters:
      broker: {type: mqtt, url: "mqtt://127.0.0.1:1883", read_discovery: true}
    devices:
      deaf: {adapter: broker, topic: deaf, command_topic: deaf/set, confirm_within: 200ms}
      plug: {adapter: broker, tasmota: plug, confirm_within: 5m}
  `);
  const page = await scene.open(server, "#/home");
  await enter(number(page, "Value of Dial"), "50");
  await page.getByText(/Dial was not changed\..*10/).waitFor();
  await page.getByRole("switch", { name: "deaf" }).click();
  await tile(page, "deaf").getByText("it did not confirm a command").waitFor();

  publish("stat/plug/RESULT", '{"POWER": "OFF"}');
  await tile(page, "plug").getByText("Off", { exact: true }).waitFor();
  await page.getByRole("switch", { name: "plug" }).click();
  await writesAnswered(page);
  publish("stat/plug/RESULT", '{"Command": "Error"}');
  await tile(page, "plug").getByText("A command failed").waitFor();
});

browserTest(
  "a tap that a frozen server gets too late is dropped, and one while offline is never sent",
  async (scene) => {
    const server = await scene.start(HOUSE);
    const page = await scene.open(server, "#/home");
    const valve = page.getByRole("switch", { name: "valve" });
    await valve.waitFor();
    // The page's clock is put back, which to the server is a request that has lain in a buffer for a minute.
    await page.clock.setFixedTime(Date.now() - 60_000);
    await valve.click();
    await page.getByText(/valve was not changed\..*took too long/).waitFor();

    await page.clock.install();
    await page.reload();
    await valve.waitFor();
    const writes = countWrites(page);
    await server.whileFrozen(async () => {
      await page.clock.runFor(31_000);
      await page.getByText("Offline.").waitFor();
      await valve.click();
      await page.getByText("valve was not changed. The server cannot be reached.").waitFor();
    });
    assert.deepEqual([writes, await server.state("valve")], [[], false]);
  },
);

browserTest("with no answer, the page does not claim to know", async ({ start, open }) => {
  const server = await start(HOUSE);
  const page = await open(server, "#/home");
  await page.route("**/perform/*", async (route) => {
    await route.fetch();
    await route.abort();
  });
  await page.getByRole("switch", { name: "valve" }).click();
  await page.getByText("valve may or may not have been changed.").waitFor();
  await page.getByRole("switch", { name: "valve", checked: true }).waitFor();
});

browserTest("arrow keys, the wheel and an overflow write nothing by accident", async ({ start, open }) => {
  const server = await start(HOUSE);
  const page = await open(server, "#/home");
  const writes = countWrites(page);
  await number(page, "Setpoint of trv").click();
  await page.mouse.wheel(0, 300);
  const mode = page.getByRole("combobox", { name: "Value of mode" });
  await mode.press("ArrowDown");
  await mode.press("Tab");
  await eventually(() => mode.inputValue(), "away");
  const anything = page.getByRole("textbox", { name: "anything" });
  await enter(anything, "[1e999]");
  await page.getByText("anything was not changed. That number is too large.").waitFor();
  assert.deepEqual(writes, []);

  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await mode.press(key);
  await eventually(() => server.value("seen"), ["panic"]);

  await enter(anything, "true");
  await eventually(() => server.value("anything"), true);
  await page.reload();
  await page.getByRole("button", { name: "Type a value for anything" }).click();
  await enter(anything, "7");
  await eventually(() => server.value("anything"), 7);
});

browserTest("both temperatures of a heat_cool thermostat can be set", async ({ start, open }) => {
  const server = await start(HOUSE);
  const page = await open(server, "#/home");
  await enter(number(page, "Heat below of zone"), "19");
  await enter(number(page, "Cool above of zone"), "26");
  const both = async () => (await server.call("eval", { expr: "[zone.setpoint_low, zone.setpoint_high]" })).value;
  await eventually(both, [19, 26]);
});

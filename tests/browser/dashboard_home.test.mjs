import assert from "node:assert/strict";
import { startBroker } from "./broker.mjs";
import { browserTest, eventually, ownNetworkTest, PHONE } from "./harness.mjs";

const tile = (page, name) => page.getByRole("group", { name, exact: true });
const isOn = (page, name) => page.getByRole("switch", { name, exact: true }).isChecked();

browserTest("each kind has a control that writes it, and shows another client's change", async ({ start, open }) => {
  const server = await start(`
    adapters: {hub: {type: simulated}}
    devices:
      lux: {adapter: hub, kind: number, unit: lx, area: Hall, initial: 12}
      lost: {adapter: hub, area: Hall}
    switches:
      lamp: {area: Hall}
      dimmer: {kind: dimmer, area: Study}
      bell: {kind: button}
      mode: {kind: select, options: [home, away]}
      target: {kind: number, min: 5, max: 25, step: 0.5, initial: 20}
      note: {kind: text}
    variables:
      rings: {initial: 0}
      twice: {expr: rings * 2}
    rules:
      count: {on: {reported: bell}, then: [script: rings += 1]}
  `);
  const page = await open(server);
  await page.getByRole("region", { name: "Hall" }).getByRole("switch", { name: "lamp" }).click();
  await page.getByLabel("Brightness of dimmer").fill("40");
  await page.getByLabel("Value of mode").selectOption("away");
  await page.getByLabel("Value of target").fill("21.5");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Press bell" }).click();
  await tile(page, "dimmer").getByText("On · 40%").waitFor();
  await tile(page, "twice").getByText("2", { exact: true }).waitFor();
  await eventually(() => Promise.all(["lamp", "mode", "target"].map((id) => server.state(id))), [true, "away", 21.5]);
  await tile(page, "lost").getByText("Unavailable").waitFor();

  await tile(page, "rings").getByRole("textbox").fill("7");
  await page.keyboard.press("Enter");
  await eventually(() => server.value("rings"), 7);

  // News does not overwrite what is being typed.
  await page.getByLabel("Value of note").fill("half a thou");
  await server.perform("note", "set", { value: "from outside" });
  await server.perform("lamp", "turn_off");
  await eventually(() => isOn(page, "lamp"), false);
  assert.equal(await page.getByLabel("Value of note").inputValue(), "half a thou");
  await page.keyboard.press("Escape");
  await eventually(() => page.getByLabel("Value of note").inputValue(), "from outside");

  await server.perform("target", "set", { value: 9 });
  await page.getByRole("link", { name: "target" }).press("Enter");
  await page.getByRole("dialog").getByRole("img", { name: "History of target: between 9 and 21.5" }).waitFor();
  await page.keyboard.press("Escape");
  await eventually(() => page.evaluate(() => [location.hash, document.activeElement.title]), ["#/home", "target"]);
});

browserTest("a refused write names its constraint, and the control shows the truth", async ({ start, open }) => {
  const server = await start(`
    switches:
      lawn: {initial: on}
      beds: {}
      flow: {kind: number, max: 10, initial: 3}
    groups:
      one_valve: {members: [lawn, beds], at_most: 1}
  `);
  const page = await open(server, "#/home", PHONE);
  await page.getByRole("switch", { name: "beds" }).tap();
  await page
    .getByRole("alert")
    .filter({ hasText: /beds was not changed.*one_valve/ })
    .waitFor();
  assert.equal(await isOn(page, "beds"), false);

  await page.getByLabel("Value of flow").fill("11");
  await page.keyboard.press("Enter");
  await page.getByText("flow was not changed.").waitFor();
  await eventually(() => page.getByLabel("Value of flow").inputValue(), "3");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

browserTest("on a phone, a variable's description can be read in full", async ({ start, open }) => {
  const server = await start(`
    variables:
      plan: {initial: 0, description: "After \`solve\`, the fewest cells to press, in any order."}
  `);
  const page = await open(server, "#/home", PHONE);
  const note = tile(page, "plan").locator("small");
  assert.equal(await note.locator("code").innerText(), "solve");
  const hidden = await note.evaluate((it) => [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight]);
  assert.deepEqual(hidden, [0, 0]);
});

browserTest("names, values and alerts stay text", async ({ start, open }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const server = await start(`
    adapters: {hub: {type: simulated}}
    devices:
      odd: {adapter: hub, kind: text, name: "${markup}", area: "${markup}", initial: "${markup}"}
    variables:
      copy: {expr: odd + ""}
    rules:
      tell:
        description: "${markup}"
        when: odd != ""
        then: [notify: "\${{ odd }}"]
  `);
  const page = await open(server, "#/home");
  const staysText = async (place) => {
    await place.getByText(markup).first().waitFor();
    assert.equal(await page.locator("main img").count(), 0);
  };
  await staysText(tile(page, markup));
  await staysText(tile(page, "copy"));
  await staysText(page.getByRole("region", { name: "Messages" }));
  await page.getByRole("button", { name: "Dismiss this alert" }).click();
  await page.getByRole("region", { name: "Messages" }).waitFor({ state: "hidden" });
  await page.getByRole("link", { name: markup }).click();
  await staysText(page.getByRole("dialog"));
  await page.goto(`${server.url}#/rules/tell`);
  await staysText(page.getByRole("group", { name: "When" }));
});

browserTest("of 5,000 entities only those near the screen are drawn, and all can be reached", async (scene) => {
  const banks = [0, 1, 2, 3, 4].map((n) => `  bank${n}: {count: 1000, area: Floor ${n}}\n`);
  const server = await scene.start(`switches:\n${banks.join("")}`);
  const page = await scene.open(server, "#/home");
  const drawn = () => page.locator("ll-tile").count();
  await page.getByText("5,000 entities").waitFor();
  await tile(page, "bank0.0").waitFor();
  assert.ok((await drawn()) < 250);

  await server.perform("bank4.999", "turn_on");
  await eventually(async () => {
    await page.evaluate(() => scrollTo(0, document.documentElement.scrollHeight));
    return tile(page, "bank4.999").count();
  }, 1);
  await eventually(() => isOn(page, "bank4.999"), true);
  await eventually(() => tile(page, "bank0.0").count(), 0);
  assert.ok((await drawn()) < 250);

  await page.getByRole("searchbox").fill("floor BANK2.777");
  await tile(page, "bank2.777").waitFor();
  await eventually(drawn, 1);
});

browserTest("the rules page shows verdicts, countdowns and waits, and controls a rule", async ({ start, open }) => {
  const server = await start(`
    switches:
      motion: {}
      lux: {kind: number, initial: 50}
      lamp: {}
    rules:
      hall:
        when: {all: [lux < 30, {test: motion, linger: 20m}]}
        then: [turn_on: lamp, delay: 50m, turn_off: lamp]
      nightly:
        on: {at: "03:00"}
        then: [turn_off: lamp]
  `);
  const page = await open(server, "#/rules/hall");
  const when = page.getByRole("group", { name: "When" });
  const waiting = page.getByRole("group", { name: "Waiting" });
  const darkness = when.locator(".test", { hasText: "lux < 30" }).last();
  await darkness.getByRole("img", { name: "false" }).waitFor();
  await darkness.getByText("lux 50").waitFor();

  await server.perform("lux", "set", { value: 5 });
  await darkness.getByRole("img", { name: "true" }).waitFor();
  await server.perform("motion", "turn_on");
  await server.perform("motion", "turn_off");
  await when.getByText(/ends in 1\dm \d+s/).waitFor();
  await waiting.getByText(/goes on in 4\dm/).waitFor();

  await page.getByRole("button", { name: "Stop" }).click();
  await waiting.getByText("No reaction is under way.").waitFor();
  await page.getByRole("button", { name: "Run" }).click();
  await waiting.getByText(/goes on in/).waitFor();
  await page.getByRole("switch", { name: "Enabled" }).click();
  await page.getByRole("link", { name: "hall Disabled" }).waitFor();
  assert.equal((await server.call("rule/hall")).enabled, false);

  await page.getByRole("link", { name: /Nightly.*next in/ }).click();
  await page
    .getByRole("group", { name: "On", exact: true })
    .getByText(/next in .*3:00/)
    .waitFor();
  await page.getByRole("link", { name: "house.yaml:9" }).click();
  await page.locator(".cm-activeLine", { hasText: "nightly:" }).waitFor();
});

ownNetworkTest("a cover with no state and a jammed lock take each of their orders", async ({ start, open, defer }) => {
  const { publish, retained } = await startBroker(defer);
  for (const [component, name] of [
    ["cover", "Curtain"],
    ["lock", "Door"],
  ]) {
    const announcement = { name, state_topic: name, command_topic: `${name}/set`, retain: true };
    publish(`homeassistant/${component}/one/config`, JSON.stringify(announcement), "-r");
  }
  publish("Door", "JAMMED", "-r");
  const server = await start(`
    adapters:
      broker: {type: mqtt, url: "mqtt://127.0.0.1:1883", read_discovery: true}
  `);
  const page = await open(server, "#/home", PHONE);
  await tile(page, "Door").getByText("Jammed").waitFor();
  for (const [name, order, payload] of [
    ["Curtain", "Open", "OPEN"],
    ["Curtain", "Stop", "STOP"],
    ["Door", "Unlock", "UNLOCK"],
  ]) {
    await page.getByRole("link", { name }).press("Enter");
    await page.getByRole("group", { name: "Commands" }).getByRole("button", { name: order, exact: true }).tap();
    await eventually(() => retained(`${name}/set`), payload);
    await page.keyboard.press("Escape");
    await eventually(() => page.evaluate(() => location.hash), "#/home");
  }
});

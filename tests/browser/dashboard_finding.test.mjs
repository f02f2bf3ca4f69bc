/** Finding one's way in a large house, and the small things that told untruths. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { browserTest, eventually, PHONE, ROOT } from "./harness.mjs";

const ORDINARY = fs.readFileSync(path.join(ROOT, "examples/ordinary-house/house.yaml"));
const ADMIN = "an-admins-token-0123";
const GUEST = "a-guests-token-01234";
const ACCESS = `access: {tokens: {owner: {token: ${ADMIN}, scope: admin}, guest: {token: ${GUEST}, scope: control}}}`;

const link = (page, name) => page.getByRole("link", { name });
const button = (page, name) => page.getByRole("button", { name });

browserTest("Home finds by kind, opens by name, shows whole names, and comes back as it was left", async (scene) => {
  const server = await scene.start({ "house.yaml": ORDINARY, "more.yaml": "switches: {cells: {count: 300}}" });
  const page = await scene.open(server, "#/home/hall_lamp");
  await page.getByRole("dialog").getByText("hub>hall_lamp").waitFor();
  await page.keyboard.press("Escape");
  const found = {
    light: "cellar_lamp",
    dimmer: "bedside_lamp",
    thermostat: "Living room thermostat",
    door: "Front door",
  };
  for (const [word, name] of Object.entries(found)) {
    await page.getByRole("searchbox").fill(word);
    await link(page, name).waitFor();
  }
  await page.getByRole("group", { name: "Front door" }).getByText("Closed").waitFor();
  await page.getByRole("searchbox").fill("thermo");
  assert.ok(await link(page, "Living room thermometer").evaluate((name) => name.scrollWidth <= name.clientWidth));

  await page.getByRole("searchbox").fill("cells");
  await page.getByText("300 entities").waitFor();
  await page.mouse.wheel(0, 3000);
  await link(page, "cells.170").click();
  const place = await page.evaluate(() => scrollY);
  await link(page, "Why?").click();
  await page.locator("ll-why .back").click();
  await eventually(() => page.evaluate(() => scrollY), place);
  assert.deepEqual([place > 2000, await page.getByRole("searchbox").inputValue()], [true, "cells"]);
});

browserTest("150 rules have folders, filters, descriptions and last runs", async ({ start, open }) => {
  const rules = (room) =>
    Array.from(
      { length: 50 },
      (_, n) => `  ${room}_${n}: {description: Lights number ${n}., on: {event: ${room}_${n}}, then: [log: hi]}`,
    );
  const files = Object.fromEntries(
    ["attic", "garden", "rooms/hall"].map((file) => [
      `${file}.yaml`,
      ["rules:", ...rules(path.basename(file))].join("\n"),
    ]),
  );
  const server = await start({
    ...files,
    "house.yaml": `
      rules:
        trial: {shadow: true, on: {event: x}, then: [log: hi]}
        failing: {on: {event: fail}, then: [script: err("no luck"), notify: Hello, notify: Again]}
    `,
  });
  await server.call("event/garden_7");
  await server.call("rule/attic_3/disable");
  const page = await open(server, "#/rules");
  const shown = () => page.getByRole("navigation", { name: "Rules" }).locator(".name").allInnerTexts();
  await page.getByText("152 rules").waitFor();
  await button(page, "Attic 50").click();
  await eventually(async () => (await shown())[0], "Garden 0");

  await server.call("event/fail");
  const filters = {
    "Ran in 24 h": ["Garden 7", "Failing"],
    Disabled: ["Attic 3"],
    "In shadow": ["Trial"],
    Faulty: ["Failing"],
  };
  for (const [filter, names] of Object.entries(filters)) {
    await button(page, filter).click();
    await eventually(shown, names);
  }
  await button(page, "All").click();
  await page.getByRole("searchbox").fill("hall number 49");
  await link(page, /Hall 49 Lights number 49\./).click();
  await page.getByRole("region", { name: "Actions", exact: true }).getByText("Log hi").waitFor();

  await page.getByRole("img", { name: "1 alert" }).waitFor();
  await link(page, "Home").click();
  await button(page.getByRole("region", { name: "Messages" }), "Dismiss all").click();
  await page.getByRole("region", { name: "Messages" }).waitFor({ state: "detached" });
  await page.getByRole("region", { name: "Alerts" }).getByText("no luck").waitFor();
});

browserTest("a disabled rule shows no countdown, and a block of lines is shown whole", async ({ start, open }) => {
  const server = await start(`
    switches: {lamp: {initial: on}}
    rules:
      dark:
        when: {test: lamp, for: 2m}
        if:
          between:
            - 22:00
            - 06:00
          days: mon  # only then
        then: [turn_off: lamp]
  `);
  const page = await open(server, "#/rules/dark");
  await page.getByText("between: 22:00, 06:00, days: mon", { exact: true }).waitFor();
  await page.getByText(/ends in/).waitFor();
  await page.getByRole("switch", { name: "Enabled" }).click();
  await link(page, "Dark Disabled").waitFor();
  await eventually(() => page.locator(".countdown").count(), 0);
});

browserTest(
  "logging in replaces a revoked token in the address, and says plainly if the server is away",
  async (scene) => {
    const server = await scene.start(`${ACCESS}\nswitches: {lamp: {}}`);
    const page = await scene.open(server, "?token=a-revoked-token-0123#/home");
    await page.getByLabel("Token").fill(GUEST);
    await server.stop();
    await button(page, "Log in").click();
    await page.getByText("Offline. The server cannot be reached. Trying again…").waitFor();
    await server.start();
    await page.getByRole("switch", { name: "lamp" }).waitFor();
    await page.reload();
    await page.getByRole("switch", { name: "lamp" }).waitFor();
  },
);

browserTest(
  "a guest sees no path of the server, and on a phone nothing is cut off or covered",
  async ({ start, open }) => {
    const server = await start(`
    ${ACCESS}
    switches: {lamp: {}}
    keep: {lamp: [{state: off}]}
    rules: {failing: {on: start, then: [script: err("no luck")]}}
  `);
    const page = await open(server, `?token=${GUEST}#/home`, { ...PHONE, locale: "en-US" });
    await page.getByText("no luck").waitFor();
    await page.getByRole("switch", { name: "lamp" }).tap();
    await page.getByText("lamp was not changed.").waitFor();
    assert.equal((await page.locator("body").innerText()).includes(server.house), false);

    await page.goto(`${server.url}?token=${GUEST}#/why/lamp`);
    const squeeze = await page.getByLabel("As of").evaluate((input) => {
      const { offsetWidth } = input;
      input.style.position = "fixed";
      return input.offsetWidth - offsetWidth;
    });
    assert.equal(squeeze, 0);
    await server.stop();
    const [banner, title] = await Promise.all([
      page.locator(".connection p").boundingBox(),
      page.locator("ll-why h1").boundingBox(),
    ]);
    assert.ok(banner.y > title.y + title.height);
  },
);

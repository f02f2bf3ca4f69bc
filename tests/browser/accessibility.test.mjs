/** axe-core on every page, wide and light, then narrow and dark. With SCREENSHOTS=FOLDER it also takes pictures, in all four. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import axe from "axe-core";
import { add, chooseSubject, dialog, part, review } from "./builder.mjs";
import { browserTest, ROOT } from "./harness.mjs";

const { SCREENSHOTS } = process.env;
const LOOKS = [
  [1280, "light"],
  [390, "dark"],
  ...(SCREENSHOTS
    ? [
        [1280, "dark"],
        [390, "light"],
      ]
    : []),
];
const TOKEN = "an-admins-token-0123";

const RULES = `
  access: {tokens: {owner: {token: ${TOKEN}, scope: admin}}}
  devices:
    stubborn: {adapter: hub, name: Porch socket, initial: off, error: the fuse is out}
    zone: {adapter: hub, name: Study, initial: {state: heat_cool, class: climate, setpoint_low: 18, setpoint_high: 24}}
  packs: {game: {use: lights_out}}
  variables: {door_code: {initial: 4711, private: true}}
  rules:
    evening_light:
      description: Lights the living room when it gets dark and somebody is in.
      when: [{test: hall_lux < 30, for: 5m}, any: [not away, between: [18:00, 23:00], "door_code == doubled({x: 1}).x"]]
      then:
        - set: {bedside_lamp: {brightness: 40}}
        - {if: front_door, then: [notify: The door is open.]}
      reset: [turn_off: bedside_lamp]
    greet: {on: start, then: [notify: Good to see you., turn_on: stubborn]}
    trial: {shadow: true, on: {changed: hall_motion, to: on}, then: [turn_on: cellar_lamp]}
`;

/** Gives a function that checks the page as it stands, and one that fails if any check has. */
function auditor(page) {
  const faults = [];
  const audit = async (name, landmark) => {
    await landmark.first().waitFor();
    if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
    for (const [width, colorScheme] of LOOKS) {
      await page.setViewportSize({ width, height: 844 });
      await page.emulateMedia({ colorScheme });
      await page.locator(`html[data-theme=${colorScheme}]`).waitFor({ state: "attached" });
      await page.evaluate(() =>
        Promise.allSettled(
          document
            .getAnimations()
            .filter((each) => each.effect.getTiming().iterations === 1)
            .map((each) => each.finished),
        ),
      );
      const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
      const where = `${name} at ${width}, ${colorScheme}`;
      faults.push(
        ...violations.flatMap(({ id, nodes }) =>
          nodes.slice(0, 3).map((node) => `${where}: ${id}: ${node.html.slice(0, 160)}`),
        ),
      );
      if ((await page.evaluate(() => document.documentElement.scrollWidth)) > width)
        faults.push(`${where}: it scrolls sideways`);
      if (SCREENSHOTS) await page.screenshot({ path: path.join(SCREENSHOTS, `${name}-${width}-${colorScheme}.png`) });
    }
    await page.setViewportSize({ width: 1280, height: 844 });
  };
  return { audit, assertClean: () => assert.ok(faults.length === 0, faults.join("\n")) };
}

browserTest("set-up", async ({ start, open }) => {
  const page = await open(await start({}));
  const { audit, assertClean } = auditor(page);
  const button = (name) => page.getByRole("button", { name });
  await audit("setup", button("MQTT"));
  await button("MQTT").click();
  await audit("setup-hub", button("Test the connection"));
  await button("Back").click();
  await button("Just try it").click();
  await button("Create the house").click();
  await audit("setup-done", page.getByRole("link", { name: "Build a rule" }));
  assertClean();
});

browserTest("the pages of a house", async ({ start, open }) => {
  const server = await start({
    "house.yaml": fs.readFileSync(path.join(ROOT, "examples/ordinary-house/house.yaml")),
    "rules.yaml": RULES,
    "maths.lamp":
      'record Point { x: number }\n\n# Twice as far.\ndefine doubled(point: Point) {x: 2 * point.x, unit: "m"}\n',
  });
  const page = await open(server);
  const { audit, assertClean } = auditor(page);
  const button = (name) => page.getByRole("button", { name });
  const visit = async (name, route, landmark) => {
    await page.goto(`${server.url}#/${route}`);
    await audit(name, landmark);
  };
  await audit("login", button("Log in"));
  await page.getByLabel("Token").fill(TOKEN);
  await button("Log in").click();
  await visit("home", "home", page.getByText("A command failed"));
  await visit("entity", "home/zone", dialog(page));
  await visit("rule-list", "rules", page.getByRole("link", { name: "Evening light" }));
  await visit("rule", "rules/evening_light", part(page, "Actions"));
  await visit("why", "why/stubborn", page.getByText("the fuse is out"));
  await visit("moving", "moving", page.getByRole("article"));
  await visit("lights-out", "pack/game", button("Hint"));
  await visit("gallery", "gallery", page.getByRole("link", { name: "Use Thermostat" }));
  await visit("pack-form", "edit/packs/heating", page.getByRole("group", { name: "Heater" }));
  await visit("settings", "settings", part(page, "Tokens"));
  await visit("switch-form", "edit/switches/living_dial", page.getByRole("group", { name: "Kind" }));
  await visit("builder", "edit/rules/evening_light", page.getByRole("img", { name: "true now" }));
  await add(part(page, "Afterwards"), "action", "Turn off");
  await button("Choose…").click();
  await audit("picker", dialog(page).getByRole("searchbox"));
  await page.keyboard.press("Escape");
  await chooseSubject(page, "Lawn valve");
  await review(page);
  await dialog(page).getByText("The change to").click();
  await audit("review", dialog(page).getByText("By the journal"));
  await button("Save").click();
  await part(page, "Actions").waitFor();
  await visit("editor", "editor/rules.yaml", page.getByText("None found"));
  await button("Earlier versions").click();
  await audit("versions", dialog(page).locator("del"));
  await page.keyboard.press("Escape");
  await visit("script", "editor/maths.lamp", page.getByText("Twice as far."));
  assertClean();
});

browserTest("verify", async ({ start, open }) => {
  const page = await open(
    await start("switches: {pump: {}, drain: {}}\ninvariants: {apart: pump and drain}"),
    "#/verify",
  );
  const { audit, assertClean } = auditor(page);
  await page.getByRole("button", { name: "Verify the house" }).click();
  await audit("verify", page.getByRole("heading", { name: "Broken" }));
  assertClean();
});

browserTest("the games", async ({ start, open }) => {
  const server = await start("packs: {board: {use: lumos_board}, library: {use: lumos_library}, maze: {use: maze}}");
  const page = await open(server);
  const { audit, assertClean } = auditor(page);
  for (const game of ["board", "library", "maze"]) {
    await page.goto(`${server.url}#/pack/${game}`);
    await audit(game, page.locator("ll-pack").getByRole("button"));
  }
  assertClean();
});

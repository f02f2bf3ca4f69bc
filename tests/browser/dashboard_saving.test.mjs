/** What the editor says of a save, a result or a value is so. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { browserTest, eventually } from "./harness.mjs";

const HOUSE = `adapters: {hub: {type: simulated}}
devices:
  lamp: {adapter: hub, initial: {state: off, brightness: 0}}
  absent: hub>8
switches:
  motion: {}
rules:
  hall: {when: motion, then: [turn_on: lamp]}
`;
const SCENARIOS = `scenarios:
  - name: light
    given: {lamp: off}
    steps: [set: {motion: on}, expect: lamp, show: 40 + 2]
`;
const FILES = { "house.yaml": HOUSE, "house.test.yaml": SCENARIOS, "more.yaml": "# more\n" };
const REFUSED = "Saved, with errors: the last good version runs on";

const text = (page, file) => page.getByRole("textbox", { name: `Text of ${file}` });
const panel = (page, name) => page.getByRole("region", { name });
const status = (page) => page.locator(".desk footer [role=status]");

async function replace(page, file, content) {
  await page.getByRole("navigation", { name: "Files" }).getByRole("link", { name: file }).click();
  await text(page, file).press("Control+a");
  await page.keyboard.insertText(content);
  await status(page).getByText("Not saved").waitFor();
}

/** Gives the first thing that the page says once it is no longer saving. */
async function save(page) {
  await page.keyboard.press("Control+s");
  await status(page)
    .getByText(/^Saved/)
    .waitFor();
  return status(page).innerText();
}

browserTest("a save that the house refuses is never called just saved", async ({ start, open }) => {
  const page = await open(await start(FILES), "#/editor");
  await replace(page, "house.yaml", HOUSE.replace("motion: {}", "motion: {}\n  party: {}"));
  await replace(page, "more.yaml", "rules: {dance: {when: party, then: [turn_on: lamp]}}");
  assert.equal(await save(page), REFUSED);
  await page
    .locator(".desk")
    .getByText(/was not loaded.*unknown name "party"/)
    .waitFor();
  await panel(page, "Problems").getByText("None found with your edits").waitFor();
  await replace(page, "more.yaml", "# nothing");
  assert.equal(await save(page), "Saved");

  await replace(page, "house.yaml", HOUSE.replace(/^/gm, "# "));
  await panel(page, "Problems").getByText("the house would be empty").waitFor();
  assert.equal(await save(page), REFUSED);
});

browserTest("scenario files are checked, and results say when they are out of date", async ({ start, open }) => {
  const server = await start(FILES);
  const page = await open(server, "#/editor/house.yaml");
  await text(page, "house.yaml").waitFor();
  await page.getByRole("button", { name: "Run the scenarios" }).click();
  await panel(page, "Scenarios").getByText("1 of 1 passed.", { exact: true }).waitFor();
  await panel(page, "Scenarios").getByText("42").waitFor();
  await replace(page, "house.yaml", HOUSE.replace("turn_on: lamp", "set: {lamp: {brightnes: 5}}"));
  await panel(page, "Problems").getByText('did you mean "brightness"?').waitFor();
  await replace(page, "house.yaml", HOUSE.replace("turn_on", "turn_off"));
  await save(page);
  await panel(page, "Scenarios").getByText("The text has changed since.").waitFor();

  await replace(page, "house.test.yaml", SCENARIOS.replace("given", "givn").replace("expect", "expekt"));
  await page.locator(".cm-lintRange-error", { hasText: "givn" }).waitFor();
  assert.equal(await save(page), "Saved, with errors");
  await page.getByRole("button", { name: "Run the scenarios" }).click();
  await eventually(
    () => panel(page, "Scenarios").getByRole("link").allInnerTexts(),
    ["house.test.yaml:3", "house.test.yaml:4"],
  );
  assert.equal((await panel(page, "Scenarios").innerText()).includes(server.house), false);
});

browserTest(
  "the scratchpad tells unknown, Infinity and NaN from null, and follows the rules",
  async ({ start, open }) => {
    const server = await start(FILES);
    const page = await open(server, "#/editor");
    const answers = { "absent + 1": "unknown", "1/0": "Infinity", 'int("x")': "NaN", 'isRuleEnabled("hall")': "true" };
    for (const [expression, answer] of Object.entries(answers)) {
      await page.getByRole("textbox", { name: "Expression" }).fill(expression);
      await eventually(() => page.locator("output").innerText(), answer);
    }
    await server.call("rule/hall/disable");
    await eventually(() => page.locator("output").innerText(), "false");
  },
);

browserTest(
  "a save that hangs or loses its answer ends, says what is known, and covers nothing",
  async ({ start, open }) => {
    const server = await start(FILES);
    const page = await open(server, "#/home");
    await page.clock.install();
    await page.getByRole("link", { name: "Editor" }).click();
    await replace(page, "more.yaml", "# mine");
    const putting = (handle) =>
      page.route(/\/file\?/, (route) => (route.request().method() === "PUT" ? handle(route) : route.fallback()));
    await putting(() => {});
    await Promise.all([page.waitForRequest((request) => request.method() === "PUT"), page.keyboard.press("Control+s")]);
    await page.clock.runFor(26_000);
    await page.getByText("more.yaml may or may not have been saved.").waitFor();

    await putting(async (route) => {
      await route.fetch();
      await route.abort();
    });
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await status(page).getByText("Saved", { exact: true }).waitFor();
    assert.deepEqual([await page.getByText("may or may not").count(), String(server.read("more.yaml"))], [0, "# mine"]);
  },
);

browserTest("changes elsewhere are followed: a scenario file, a new name, and a conflict", async ({ start, open }) => {
  const server = await start(FILES);
  const page = await open(server, "#/editor/house.test.yaml");
  await text(page, "house.test.yaml").waitFor();
  server.write("house.test.yaml", `${SCENARIOS}# theirs`);
  await text(page, "house.test.yaml").getByText("# theirs").waitFor();

  await replace(page, "more.yaml", "# mine");
  fs.renameSync(path.join(server.house, "more.yaml"), path.join(server.house, "other.yaml"));
  await text(page, "other.yaml").getByText("# mine").waitFor();
  server.write("other.yaml", "# theirs");
  await page.getByText("Compare").click();
  assert.deepEqual(await page.locator(".comparison :is(del, ins)").allInnerTexts(), ["-# theirs", "+# mine"]);
  await page.getByRole("button", { name: "Save mine over it" }).click();
  await status(page).getByText("Saved", { exact: true }).waitFor();
  assert.deepEqual(fs.readdirSync(server.house).sort(), ["house.test.yaml", "house.yaml", "other.yaml"]);
});

/** Nothing that is typed in the editor is changed or lost, in Chromium and in Firefox. */

import assert from "node:assert/strict";
import { browserTest, eventually, ownNetworkTest } from "./harness.mjs";

const HOUSE = `adapters: {hub: {type: simulated}}
devices:
  motion: {adapter: hub, initial: off}
  lamp: {adapter: hub, initial: {brightness: 40}}
switches:
${Array.from({ length: 55 }, (_, n) => `  spare${n}: {}\n`).join("")}rules:
`;

const text = (page) => page.getByRole("textbox", { name: "Text of house.yaml" });
const offers = (page) =>
  page.getByRole("listbox", { name: "Completions" }).locator(".cm-completionLabel").allInnerTexts();

async function typeAndSave(page, server) {
  const saved = async (expected) => {
    await page.getByText("Not saved").waitFor();
    await page.keyboard.press("Control+s");
    await eventually(() => String(server.read("house.yaml")), expected);
    await page.getByText("Saved", { exact: true }).waitFor();
  };
  await text(page).click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("  hall:\non:\nchanged: motion\n");
  for (const line of ["to: on", "from: of"]) {
    await page.keyboard.type(line);
    await page.getByRole("listbox", { name: "Completions" }).waitFor();
    if (line.endsWith("of")) await page.keyboard.type("f");
    await page.keyboard.press("Enter");
  }
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.type("then: [turn_on: lam");
  await eventually(async () => (await offers(page))[0], "lamp");
  await page.keyboard.press("Tab");
  await page.keyboard.type("]");
  const typed = `${HOUSE}  hall:\n    on:\n      changed: motion\n      to: on\n      from: off\n    then: [turn_on: lamp]`;
  await saved(typed);

  // As dictation does it. @codemirror/view 6.44.0 to 6.44.5 then drop the line break at the top of the screen.
  await page.evaluate(() => document.execCommand("insertText", false, "\n# one\n# two\n"));
  await saved(`${typed}\n# one\n# two\n`);
  await page.keyboard.press("Control+a");
  await page.keyboard.type("switches: {only: {}}");
  await saved("switches: {only: {}}");
}

browserTest("Chromium: Enter keeps a word, and lines put in at once damage no others", async ({ start, open }) => {
  const server = await start(HOUSE);
  await typeAndSave(await open(server, "#/editor"), server);
});

ownNetworkTest("Firefox: Enter keeps a word, and lines put in at once damage no others", async (scene) => {
  const server = await scene.start(HOUSE);
  const page = await scene.openInFirefox(server, "#/editor");
  await typeAndSave(page, server);
  await page.keyboard.type("\nrulez:");
  await page.locator(".cm-lintRange-error", { hasText: "rulez" }).waitFor();
});

browserTest("completion offers what fits the place", async ({ start, open }) => {
  const page = await open(await start(HOUSE), "#/editor");
  const places = [
    ["adapters:\n  other:\n    type: ", ["home_assistant", "imperihome", "mqtt", "simulated", "vera"]],
    ["devices:\n  fan:\n    adapter: ", ["hub"]],
    ["packs:\n  hall:\n    use: home/motion", ["home/motion_light"]],
    ["packs:\n  hall:\n    use: home/motion_light\n    with:\n      dark", ["dark_below"]],
    ["rules:\n  hall:\n    when: lamp.bri", ["lamp.brightness"]],
  ];
  for (const [before, expected] of places) {
    await text(page).press("Control+a");
    await page.keyboard.insertText(before);
    await page.keyboard.press("Control+Space");
    await eventually(() => offers(page), expected);
  }
});

browserTest(
  "a new file takes the keys, and a name that cannot be had is refused in the form",
  async ({ start, open }) => {
    const server = await start({ "house.yaml": HOUSE, "house.test.yaml": "scenarios: []" });
    const page = await open(server, "#/editor/house.yaml");
    await page.getByRole("button", { name: "New file" }).click();
    const refusals = { house: "already", secrets: "for the secrets", ".hidden": "may be edited" };
    for (const [name, reason] of Object.entries(refusals)) {
      await page.getByRole("textbox", { name: "Name of the new file" }).fill(name);
      await page.keyboard.press("Enter");
      await page.locator("ll-name-form").getByText(reason).waitFor();
      await text(page).waitFor();
    }
    await page.getByRole("textbox", { name: "Name of the new file" }).fill("garden");
    await page.keyboard.press("Enter");
    await page.getByRole("textbox", { name: "Text of garden.yaml" }).and(page.locator(":focus")).waitFor();
    await page.keyboard.type("# mine");
    await page.keyboard.press("Control+Shift+S");
    await page.getByText("Saved", { exact: true }).waitFor();
    assert.equal(String(server.read("garden.yaml")), "# mine");

    await page.getByRole("link", { name: "house.test.yaml" }).click();
    await page.getByRole("button", { name: "Rename house.test.yaml" }).click();
    await page.keyboard.type("hall\n");
    await page.getByRole("link", { name: "hall.test.yaml" }).waitFor();
  },
);

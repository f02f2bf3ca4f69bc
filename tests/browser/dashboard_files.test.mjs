/** Renaming and deleting files in the editor. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { browserTest, eventually, holdReplies, PHONE } from "./harness.mjs";

const HOUSE = "switches: {lamp: {}}\n";
const GARDEN = "switches: {pump: {}}\n";
const FILES = { "house.yaml": HOUSE, "garden.yaml": GARDEN };

const text = (page, file) => page.getByRole("textbox", { name: `Text of ${file}` });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const files = (page) => page.getByRole("navigation", { name: "Files" });
const tab = (page, name) => files(page).getByRole("link", { name });
const tabs = (page) => files(page).getByRole("link").allInnerTexts();
const focused = (page) =>
  page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent.trim());
const alert = (page, words) => page.getByRole("alert").filter({ hasText: words }).waitFor();

/** The text of every YAML file in the house's folder, by path. */
function disk(server, folder = "") {
  const entries = fs.readdirSync(path.join(server.house, folder), { withFileTypes: true }).map((entry) => {
    const name = path.join(folder, entry.name);
    if (entry.isDirectory()) return disk(server, name);
    return name.endsWith(".yaml") ? { [name]: server.read(name).toString() } : {};
  });
  return Object.assign({}, ...entries);
}

async function append(page, file, words) {
  await text(page, file).press("Control+End");
  await page.keyboard.insertText(words);
  await page.getByText("Not saved").waitFor();
}

async function create(page, file, words) {
  await button(page, "New file").click();
  await page.getByLabel("Name of the new file").fill(file);
  await page.keyboard.press("Enter");
  await append(page, file, words);
}

async function submitName(page, from, to) {
  await page.getByLabel(`New name of ${from}`).fill(to);
  await page.keyboard.press("Enter");
}

browserTest("a file is renamed by keyboard, and its unsaved edits and their undo follow", async ({ start, open }) => {
  const server = await start(FILES);
  const page = await open(server, "#/editor/garden.yaml");
  await append(page, "garden.yaml", "# mine");
  await button(page, "Rename garden.yaml").press("Enter");
  await eventually(() => focused(page), "New name of garden.yaml");
  await page.keyboard.press("Escape");
  await eventually(() => focused(page), "Rename garden.yaml");

  // The name is selected without its ending.
  const name = "out/<img src=x> & #1+é";
  await page.keyboard.press("Enter");
  await eventually(() => focused(page), "New name of garden.yaml");
  await page.keyboard.insertText(name);
  await page.keyboard.press("Enter");
  const moved = `${name}.yaml`;
  await page.getByRole("status").getByText(`Renamed garden.yaml to ${moved}.`).waitFor();
  assert.deepEqual(disk(server), { "house.yaml": HOUSE, [moved]: GARDEN });
  await eventually(() => tabs(page), ["house.yaml", moved]);
  await eventually(() => focused(page), `Rename ${moved}`);
  assert.equal(new URL(page.url()).hash, `#/editor/${encodeURIComponent(moved)}`);
  assert.equal(await page.locator("main img[src]").count(), 0);

  await text(page, moved).press("Control+s");
  await eventually(() => disk(server), { "house.yaml": HOUSE, [moved]: `${GARDEN}# mine` });
  await page.getByText("Saved", { exact: true }).waitFor();
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+s");
  await eventually(() => disk(server), { "house.yaml": HOUSE, [moved]: GARDEN });
});

browserTest("a refused rename says why, and leaves every file and edit", async ({ start, open }) => {
  const server = await start(FILES);
  const page = await open(server, "#/editor/garden.yaml");
  await text(page, "garden.yaml").waitFor();
  await create(page, "unsaved.yaml", "# only here");
  await tab(page, "garden.yaml").click();
  await append(page, "garden.yaml", "# mine");
  await button(page, "Rename garden.yaml").click();
  for (const [to, reason] of [
    ["house", 'there is a file "house.yaml" already'],
    ["unsaved", 'there is a file "unsaved.yaml" already'],
    ["secrets", '"secrets.yaml" is not a YAML or script file of the house that may be edited'],
  ]) {
    await submitName(page, "garden.yaml", to);
    await alert(page, `garden.yaml was not renamed: ${reason}`);
    assert.deepEqual(disk(server), FILES);
  }
  await server.stop();
  await submitName(page, "garden.yaml", "yard");
  await alert(page, "The server cannot be reached.");
  await text(page, "garden.yaml").getByText("# mine").waitFor();
  await tab(page, "unsaved.yaml").click();
  await text(page, "unsaved.yaml").getByText("# only here").waitFor();
});

browserTest("what is typed and saved during a slow rename goes to the new name", async ({ start, open }) => {
  const server = await start(FILES);
  const page = await open(server, "#/editor/garden.yaml");
  const release = await holdReplies(page, "**/file/move?*");
  await button(page, "Rename garden.yaml").click();
  await submitName(page, "garden.yaml", "yard");
  await eventually(() => disk(server), { "house.yaml": HOUSE, "yard.yaml": GARDEN });

  // The page looks at the disk again, where the old name has gone.
  const listed = page.waitForResponse("**/api/v1/files");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await listed;
  await append(page, "garden.yaml", "# meanwhile");
  await page.keyboard.press("Control+s");
  await page.getByText("Saving…").waitFor();
  release();
  await eventually(() => disk(server), { "house.yaml": HOUSE, "yard.yaml": `${GARDEN}# meanwhile` });
  await page.getByText("Saved", { exact: true }).waitFor();
  await eventually(() => tabs(page), ["house.yaml", "yard.yaml"]);
});

browserTest("on a phone, deleting asks first, and warns of unsaved edits", async ({ start, open }) => {
  const server = await start(FILES);
  const page = await open(server, "#/editor/garden.yaml", PHONE);
  const question = page.getByRole("alertdialog", { name: "Delete garden.yaml?" });
  await append(page, "garden.yaml", "# mine");
  await button(page, "Delete garden.yaml").tap();
  await question.getByText("your unsaved edits").waitFor();
  assert.equal(await focused(page), "Keep it");
  await button(question, "Keep it").tap();
  await eventually(() => page.locator("dialog").count(), 0);
  assert.equal(await focused(page), "Delete garden.yaml");
  assert.deepEqual(disk(server), FILES);
  await text(page, "garden.yaml").getByText("# mine").waitFor();

  await button(page, "Delete garden.yaml").tap();
  await button(question, "Delete").tap();
  await text(page, "house.yaml").waitFor();
  assert.deepEqual(disk(server), { "house.yaml": HOUSE });
  await eventually(() => tabs(page), ["house.yaml"]);
  await eventually(() => page.locator("dialog").count(), 0);
  await button(page, "Rename house.yaml").tap();
  await page.getByLabel("New name of house.yaml").waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

browserTest("a file that changes while the question is open is not deleted", async ({ start, open }) => {
  const server = await start(FILES);
  const page = await open(server, "#/editor/garden.yaml");
  const question = page.getByRole("alertdialog");
  await button(page, "Delete garden.yaml").click();
  await question.waitFor();
  server.write("garden.yaml", `${GARDEN}# theirs\n`);
  await page.locator(".cm-line", { hasText: "# theirs" }).waitFor();
  await button(question, "Delete").click();
  await alert(page, /garden\.yaml was not deleted.*changed elsewhere/);
  assert.deepEqual(disk(server), { ...FILES, "garden.yaml": `${GARDEN}# theirs\n` });

  await button(page, "Delete garden.yaml").click();
  await button(question, "Delete").click();
  await eventually(() => disk(server), { "house.yaml": HOUSE });
});

browserTest("a file that was never saved is renamed and discarded without the server", async ({ start, open }) => {
  const server = await start(HOUSE);
  const page = await open(server, "#/editor/house.yaml");
  await text(page, "house.yaml").waitFor();
  await create(page, "scrap.yaml", "# scrap");
  await create(page, "first.yaml", "# keep");
  await server.stop();

  await button(page, "Rename first.yaml").click();
  await submitName(page, "first.yaml", "house.yaml");
  await alert(page, 'there is a file "house.yaml" already');
  await submitName(page, "first.yaml", "second");
  await text(page, "second.yaml").getByText("# keep").waitFor();
  await tab(page, "scrap.yaml").click();
  await button(page, "Discard scrap.yaml").click();
  await button(page.getByRole("alertdialog", { name: "Discard scrap.yaml?" }), "Discard").click();
  await text(page, "house.yaml").waitFor();
  await eventually(() => tabs(page), ["house.yaml", "second.yaml"]);
  assert.deepEqual(disk(server), { "house.yaml": HOUSE });

  await page.getByText("Offline.").waitFor();
  await server.start();
  await page.getByText("Offline.").waitFor({ state: "detached" });
  await tab(page, "second.yaml").click();
  await text(page, "second.yaml").press("Control+s");
  await eventually(() => disk(server), { "house.yaml": HOUSE, "second.yaml": "# keep" });
});

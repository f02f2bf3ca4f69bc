/** When the list of completions is open, in the scratchpad and in a file. */

import assert from "node:assert/strict";
import { browserTest, eventually, holdReplies } from "./harness.mjs";

const FILES = {
  "house.yaml": "switches: {hall_lamp: {}, hall_lux: {}}\nvariables:\n  copy:\n    expr: hall_lux",
  "other.yaml": "# other\n",
};

const list = (page) => page.getByRole("listbox", { name: "Completions" });

/** Puts the cursor where a name may be typed. The page's timers can be run ahead with `page.clock`. */
async function openField({ start, open }, name) {
  const page = await open(await start(FILES), "#/home");
  await page.clock.install();
  await page.getByRole("link", { name: "Editor" }).click();
  await page.getByRole("textbox", { name: "Text of house.yaml" }).waitFor();
  const field = page.getByRole("textbox", { name });
  await field.press("Control+End");
  await page.keyboard.insertText(" or ");
  return { page, field };
}

/** Runs every timer that could open the list, and then looks. */
async function assertStaysClosed(page) {
  await page.clock.runFor(1000);
  assert.equal(await list(page).count(), 0);
}

for (const name of ["Expression", "Text of house.yaml"]) {
  browserTest(`${name}: names that come after the field was left open no list`, async (scene) => {
    const { page, field } = await openField(scene, name);
    const release = await holdReplies(page, "**/api/v1/names");
    const asked = page.waitForRequest("**/api/v1/names");
    await page.keyboard.type("hall_");
    await asked;
    await page.getByRole("heading", { name: "Problems" }).click();
    release();
    await (await (await asked).response()).finished();
    await assertStaysClosed(page);

    await field.press("Control+End");
    await page.keyboard.type("l");
    await list(page).waitFor();
    await page.getByRole("heading", { name: "Problems" }).click();
    await list(page).waitFor({ state: "detached" });
  });

  browserTest(`${name}: leaving straight after a key opens no list`, async (scene) => {
    const { page, field } = await openField(scene, name);
    await page.keyboard.type("hall");
    await list(page).waitFor();
    await page.keyboard.press("Escape");
    await list(page).waitFor({ state: "detached" });
    await field.evaluate((element) => element.addEventListener("input", () => setTimeout(() => element.blur())));
    await page.keyboard.type("_");
    await eventually(() => field.evaluate((element) => element.matches(":focus")), false);
    await assertStaysClosed(page);
  });

  browserTest(`${name}: the list closes when the name has been typed in full`, async (scene) => {
    const { page, field } = await openField(scene, name);
    await page.keyboard.type("hall_lam");
    await eventually(() => list(page).getByRole("option").count(), 1);
    await page.keyboard.type("p");
    await assertStaysClosed(page);
    assert.match(await field.innerText(), /hall_lamp$/);
  });
}

browserTest("a file does not come back with the list that was open when it was left", async (scene) => {
  const { page, field } = await openField(scene, "Text of house.yaml");
  for (const [route, landmark] of [
    ["#/editor/other.yaml", page.getByRole("textbox", { name: "Text of other.yaml" })],
    ["#/home", page.getByRole("switch", { name: "hall_lamp" })],
  ]) {
    await field.press("Control+Space");
    await list(page).waitFor();
    await page.evaluate((hash) => location.assign(hash), route);
    await landmark.waitFor();
    await page.evaluate(() => location.assign("#/editor/house.yaml"));
    await field.waitFor();
    await assertStaysClosed(page);
  }
});

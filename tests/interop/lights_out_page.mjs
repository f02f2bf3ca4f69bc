/**
 * Lights Out in Home Assistant's own front end, on the example's dashboard. test_example.py runs both servers.
 * With SCREENSHOT set to a file's path, it also takes the manual's picture.
 */

import assert from "node:assert/strict";
import { browserTest, eventually, PHONE } from "../browser/harness.mjs";
import { HASS_URL } from "./hass.mjs";

const { HOUSE_URL, SCREENSHOT } = process.env;
const CELLS = ["Top left", "Top", "Top right", "Left", "Centre", "Right", "Bottom left", "Bottom", "Bottom right"];

const card = (page, name) => page.getByRole("button", { name, exact: true });

async function logIn(page) {
  await page.locator("input[name=username]").fill("owner");
  await page.locator("input[name=password]").fill("test-password");
  await page.keyboard.press("Enter");
}

/** The board as the player sees it: 1 for a bulb that is drawn in amber, and 0 for one in blue. */
async function boardOn(page) {
  const colours = await Promise.all(
    CELLS.map((name) =>
      card(page, name)
        .locator("ha-state-icon")
        .evaluate((icon) => getComputedStyle(icon).color),
    ),
  );
  return colours.map((colour) => ({ "rgb(255, 193, 7)": 1, "rgb(68, 115, 158)": 0 })[colour] ?? "?").join("");
}

async function expectGame(page, board, words) {
  await page.getByText(words).waitFor();
  await eventually(() => boardOn(page), board);
}

async function askHouse(path) {
  const reply = await fetch(`${HOUSE_URL}/api/v1/${path}`);
  assert.ok(reply.ok, path);
  return reply.json();
}

browserTest("a game is begun with a mouse, and won on a phone", async ({ open }) => {
  const visit = async (options) => {
    const page = await open({ url: HASS_URL }, "/lights-out/game", options);
    await logIn(page);
    return page;
  };
  const desk = await visit({ viewport: { width: 900, height: 710 } });
  await expectGame(desk, "000000000", "Press New game.");

  await card(desk, "New game").click();
  await card(desk, "OK").click();
  await desk.getByText("0 moves so far").waitFor();
  const dealt = (await askHouse("variable/game.board")).value.map(Number).join("");
  assert.match(dealt, /1/);
  await expectGame(desk, dealt, "0 moves so far");

  await askHouse("variable/LightsOutGame/set?value=load:100101010");
  await expectGame(desk, "100101010", "0 moves so far");
  await card(desk, "Centre").click();
  await expectGame(desk, "110010000", "1 move so far");
  await card(desk, "Undo").click();
  await expectGame(desk, "100101010", "0 moves so far");
  await card(desk, "Hint").dblclick();
  await expectGame(desk, "010001010", "1 move so far");
  await card(desk, "New game").click();
  await card(desk, "Cancel").click();
  await card(desk, "Top").dblclick();
  await expectGame(desk, "101011010", "2 moves so far");
  if (SCREENSHOT) {
    await desk.mouse.click(880, 680);
    await desk.screenshot({ path: SCREENSHOT, animations: "disabled" });
  }

  const phone = await visit({ ...PHONE, viewport: { width: 390, height: 664 } });
  await expectGame(phone, "101011010", "2 moves so far");
  const { y, height } = await card(phone, "New game").boundingBox();
  assert.ok(y + height <= 664, "the whole game fits on a small phone");
  for (const [name, board, words] of [
    ["Top right", "110010010", "3 moves so far"],
    ["Left", "010100110", "4 moves so far"],
    ["Centre", "000011100", "5 moves so far"],
    ["Bottom", "000001011", "6 moves so far"],
  ]) {
    await card(phone, name).tap();
    await expectGame(phone, board, words);
  }
  await card(phone, "Bottom right").tap();
  for (const page of [phone, desk]) await expectGame(page, "000000000", "Won in 7 moves.");

  await card(desk, "Notifications").click();
  await desk.getByText("Solved in 7 moves.").waitFor();
});

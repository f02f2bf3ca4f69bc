/** The board game with clumsy fingers, impatient clicks, and players who go away. */

import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { browserTest, eventually, holdReplies, PHONE, writesAnswered } from "./harness.mjs";
import { button, DESKTOP, house, join, middleOf, onScreen, swipe } from "./lumos_board_page.mjs";

const SMALL_PHONE = { ...PHONE, viewport: { width: 390, height: 664 } };

/** Makes a move for the viewer with this key, who has no page. */
function move(server, key, name, body = {}) {
  return server.call(`/lumos/${name}?viewer_key=${key.repeat(32)}`, body);
}

function isInSight(locator) {
  return locator.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });
}

function hasFocus(locator) {
  return eventually(() => locator.evaluate((element) => element.matches(":focus")), true);
}

/** The second tap comes once the page has changed, with a time stamp that makes the two a double tap. */
async function doubleTap(page, target, appears) {
  const device = await page.context().newCDPSession(page);
  const touchPoints = [await middleOf(target)];
  const began = Date.now() / 1000;
  for (const timestamp of [began, began + 0.2]) {
    await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints, timestamp });
    await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp: timestamp + 0.05 });
    await appears.waitFor();
  }
}

browserTest("on a small phone the knob turns at any angle, and a double tap does one thing", async (scene) => {
  const server = await scene.start(house({ bot_tries: 1 }));
  const page = await scene.open(server, "#/pack/game", SMALL_PHONE);
  await join(page, "Ada");
  await button(page, "Start against a bot").tap();
  await button(page, "Ready").waitFor();
  await page.evaluate(() => scrollTo(0, 0));
  for (const part of [page.getByRole("timer"), page.locator(".board"), page.locator(".tray"), button(page, "Ready")]) {
    assert.ok(await isInSight(part), `${part} is out of sight`);
  }

  await button(page, "Ready").tap();
  await doubleTap(page, button(page, "Next turn"), button(page, "Lens 2 left"));
  await button(page, "Mirror 2 left").tap({ position: { x: 8, y: 8 } });
  await button(page, "Mirror 1 left").waitFor();
  await writesAnswered(page);
  const ownPieces = async () => (await server.value("game.layouts"))[0];
  assert.deepEqual(
    (await ownPieces()).map((piece) => piece.kind),
    ["mirror"],
  );

  // Each turn sets up the next, so that the knob is tried on all sides, by a point and by a fingertip.
  const centre = await onScreen(page, 0.3, 0.55);
  for (const [kind, step] of Object.entries({ mirror: 70, lens: 100, prism: 130 })) {
    await button(page, "Put back").tap();
    await eventually(ownPieces, []);
    await swipe(page, await middleOf(page.locator(`.slot:has(.${kind})`)), centre);
    await eventually(async () => (await ownPieces())[0]?.kind, kind);
    const [cos, sin] = [Math.cos, Math.sin].map((part) => part((step * Math.PI) / 180));
    for (const radius of [1, 12, 12, 1]) {
      const [before] = await ownPieces();
      const knob = await middleOf(page.locator(".knob .button"));
      const [x, y] = [knob.x - centre.x, knob.y - centre.y];
      const to = { x: centre.x + x * cos - y * sin, y: centre.y + x * sin + y * cos };
      await swipe(page, { ...knob, radiusX: radius, radiusY: radius }, to);
      await eventually(async () => isDeepStrictEqual(await ownPieces(), [before]), false);
      const [after] = await ownPieces();
      assert.deepEqual([after.x, after.y], [before.x, before.y]);
      assert.ok(Math.abs(((after.angle - before.angle + 360) % 360) - step) <= 2, `${before.angle} to ${after.angle}`);
    }
  }
  assert.ok((await page.locator(".knob .button").evaluate((knob) => knob.getBoundingClientRect().width)) >= 27);

  await page.getByText("How to play").click();
  await button(page, "End this game").scrollIntoViewIfNeeded();
  assert.ok(!(await isInSight(page.getByRole("heading", { name: "Turn 2 of 20" }))));
  assert.ok(await isInSight(page.getByRole("timer")));
});

browserTest("a shared screen takes double presses, keeps the focus, and asks whose seat is left", async (scene) => {
  const server = await scene.start(house({ bot_tries: 1 }));
  const page = await scene.open(server, "#/pack/game", DESKTOP);
  const problem = page.locator(".problem");
  const sent = [];
  page.on("request", (request) => sent.push(request.url().split("/").at(-1)));
  const timesSent = (name) => sent.filter((each) => each === name).length;

  const name = page.getByRole("textbox", { name: "Name" });
  await name.fill("Ada");
  await button(page, "Join").dblclick();
  await eventually(() => name.inputValue(), "");
  const release = await holdReplies(page, "**/join");
  await name.fill("Ben");
  await name.press("Enter");
  await name.press("Enter");
  release();
  await button(page, "Remove Ben").waitFor();
  await join(page, "Cat");
  await move(server, "D", "join", { name: "Dan" });
  await button(page, "Start").dblclick();
  await button(page, "I am Ada").press("Enter");
  await hasFocus(page.getByRole("heading", { name: "Turn 1 of 20" }));

  await button(page, "Prism 1 left").press("Enter");
  await hasFocus(page.locator(".piece"));
  await page.keyboard.press("Delete");
  await hasFocus(button(page, "Prism 1 left"));
  await page.keyboard.press("Enter");
  await hasFocus(page.locator(".piece"));
  await button(page, "Put back").press("Enter");
  await hasFocus(button(page, "Prism 1 left"));
  await writesAnswered(page);

  await server.stop();
  await button(page, "Ready").click();
  await page.getByText("The server cannot be reached.").waitFor();
  await server.start();
  await eventually(() => problem.textContent(), "");

  sent.length = 0;
  await button(page, "Ready").evaluate((ready) => [ready.click(), ready.click()]);
  await button(page, "I am Ben").click();
  await button(page, "Ready").dblclick();
  await button(page, "I am Cat").click();
  await button(page, "Ready").click();
  await move(server, "D", "ready");
  await button(page, "Next turn").waitFor();
  await button(page, "Leave Ben's seat to a bot").dblclick();
  await page.getByRole("alertdialog", { name: "Give Ben's seat to a bot" }).waitFor();
  await button(page, "Leave the seat").click();
  await eventually(() => server.value("game.present"), [0, 2, 3]);
  await move(server, "D", "next");
  await button(page, "Next turn").dblclick();
  await button(page, "I am Ada").waitFor();
  await writesAnswered(page);
  assert.deepEqual(["ready", "leave", "next", "place"].map(timesSent), [3, 1, 1, 0]);
  assert.equal(await problem.textContent(), "");

  // Cat has the screen when she leaves, so Ada's pieces stay covered.
  await button(page, "I am Ada").click();
  await button(page, "Lens 2 left").click();
  await button(page, "Ready").click();
  await button(page, "I am Cat").waitFor();
  await button(page, "Leave Cat's seat to a bot").click();
  await button(page, "Leave the seat").click();
  await button(page, "I am Ada").waitFor();
  assert.equal(await page.locator(".piece").count(), 0);
});

browserTest("a result stays until its player moves on, and nobody waits for one who has gone", async (scene) => {
  const server = await scene.start(house({ turns: 1, silent_after: "1ms" }));
  const ada = await scene.open(server, "#/pack/game", DESKTOP);
  await join(ada, "Ada");
  for (const name of ["Ben", "Cat"]) await move(server, name[0], "join", { name });
  await move(server, "B", "start");
  for (const key of "BC") await move(server, key, "ready");
  await button(ada, "Ready").click();
  await ada.getByText("Ada, Ben and Cat reached 0 arcs in the same turn.").waitFor();

  await move(server, "0", "new");
  await ada.reload();
  await ada.getByRole("heading", { name: "A draw" }).waitFor();
  await button(ada, "Play again").click();
  await ada.getByText("Last game: A draw").waitFor();

  await move(server, "B", "leave", { name: "Ada" });
  await ada.getByText("There is no seat for Ada any more.").waitFor();
  await button(ada, "Join").click();
  await button(ada, "Remove Ben").click();
  await button(ada, "Remove").click();
  await button(ada, "Remove Ben").waitFor({ state: "detached" });

  await button(ada, "Start").click();
  await button(ada, "Let a bot stand in for Cat").click();
  await button(ada, "End this game").click();
  await button(ada, "End it").click();
  await button(ada, "Start against a bot").waitFor();
});

browserTest("a read token watches, and is told why it cannot play", async (scene) => {
  const server = await scene.start(`${house({ bot_tries: 1 })}
access:
  tokens:
    wall: {token: a-token-for-the-wall-panel, scope: read}
    owner: {token: a-token-for-the-owner, scope: admin}
`);
  server.token = "a-token-for-the-owner";
  await move(server, "B", "bot");
  const page = await scene.open(server, "#/pack/game", DESKTOP);
  await page.getByLabel("Token").fill("a-token-for-the-wall-panel");
  await page.keyboard.press("Enter");
  await page.getByText("You can watch this game, but not play it").waitFor();
  await page.getByRole("listitem").filter({ hasText: "Altair" }).waitFor();
  assert.equal(await page.locator(".lumos").getByRole("button").count(), 0);
  await move(server, "B", "start");
  await page.getByText(/^The beam /).waitFor();
  assert.equal(await page.locator(".lumos").getByRole("button").count(), 0);
});

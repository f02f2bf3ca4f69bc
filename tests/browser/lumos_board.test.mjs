import assert from "node:assert/strict";
import { browserTest, eventually, holdReplies, PHONE, waitUntil, writesAnswered } from "./harness.mjs";
import { button, DESKTOP, drag, holdAndMove, house, join, middleOf, onScreen, swipe } from "./lumos_board_page.mjs";

/** Waits until the server has a seat's first piece about there. */
async function pieceIsAt(server, seat, x, y, angle) {
  let piece;
  await waitUntil(
    async () => {
      piece = (await server.value("game.layouts"))[seat][0];
      return piece && Math.hypot(piece.x - x, piece.y - y) < 0.012 && Math.abs(piece.angle - angle) <= 1;
    },
    () => `a piece at ${[x, y, angle]}, not ${JSON.stringify(piece)}`,
  );
}

function litArcs(page) {
  return page.locator(".arc").evaluateAll((arcs) => arcs.map((arc) => arc.classList.contains("lit")));
}

browserTest("two browsers play a game to its end, through a crash of the server", async ({ start, open }) => {
  const server = await start(house({ turns: 3 }));
  const ada = await open(server, "#/pack/game", { ...DESKTOP, reducedMotion: "no-preference" });
  const ben = await open(server, "#/pack/game", PHONE);
  await join(ada, "Ada");
  await join(ben, "<b>Ben</b>");
  await button(ada, "Start").click();

  // Ada drags a mirror from the tray, and its knob through an eighth of a turn.
  await drag(ada, await middleOf(button(ada, "Mirror 2 left")), await onScreen(ada, 0, 0.6));
  await pieceIsAt(server, 0, 0, 0.6, 90);
  await drag(ada, await middleOf(ada.locator(".knob .button")), await onScreen(ada, -0.3, 0.3));
  await pieceIsAt(server, 0, 0, 0.6, 135);
  const bounces = () =>
    ada.locator(".trail .core").evaluateAll((rays) => Math.max(...rays.map((ray) => ray.points.length - 2)));
  await eventually(bounces, 1);
  const floor = await onScreen(ada, 0.8, 0.3);
  await ada.mouse.click(floor.x, floor.y);
  await eventually(bounces, 0);

  // The dark centre is refused while she holds the mirror there, and again when she lets go.
  await holdAndMove(ada, await onScreen(ada, 0, 0.6), await onScreen(ada, 0, 0.15));
  await ada.locator(".piece.illegal").waitFor();
  await ada.mouse.up();
  await ada.locator(".piece:not(.illegal)").waitFor();
  await ada.getByText("Nothing may stand in the dark centre.").waitFor();
  await pieceIsAt(server, 0, 0, 0.6, 135);

  await ada.locator(".piece").press("ArrowDown");
  await ada.locator(".piece").press("q");
  await pieceIsAt(server, 0, 0, 0.62, 130);

  // Ben's board is turned so that his sector is at the bottom too.
  await swipe(ben, await middleOf(button(ben, "Lens 2 left")), await onScreen(ben, 0, -0.5));
  await pieceIsAt(server, 1, 0, -0.5, 270);
  await swipe(ben, await onScreen(ben, 0, -0.5), await onScreen(ben, 0.3, -0.6));
  await pieceIsAt(server, 1, 0.3, -0.6, 270);
  await button(ben, "Prism 1 left").tap();
  await eventually(() => ben.locator(".piece").count(), 2);
  await button(ben, "Ready").tap();
  await ben.getByText("Waiting for Ada.").waitFor();
  await ada.getByRole("listitem").filter({ hasText: "<b>Ben</b>ready" }).waitFor();
  assert.equal(await ada.locator(".piece").count(), 1);

  for (const page of [ada, ben]) await writesAnswered(page);
  await server.restart("SIGKILL");
  await ada.reload();
  await ben.reload();
  await button(ada, "Ready").click();
  for (const turn of [1, 2]) {
    for (const page of [ada, ben]) {
      await page.getByText(/^The beam /).waitFor();
      assert.equal(await page.locator(".piece").count(), 3);
      assert.deepEqual(await litArcs(page), await server.value("game.lit"));
    }
    await ada.emulateMedia({ reducedMotion: "reduce" });
    for (const page of [ada, ben]) await button(page, "Next turn").click();
    for (const page of [ada, ben]) {
      await page.getByRole("heading", { name: `Turn ${turn + 1} of 3` }).waitFor();
      await button(page, "Ready").click();
    }
  }

  await eventually(() => server.value("game.phase"), "over");
  const { winners } = await server.value("game.outcome");
  const ending = winners.length > 1 ? "A draw" : `${["Ada", "<b>Ben</b>"][winners[0]]} wins`;
  const scores = (await server.value("game.scores")).map((score) => `${score}/30`);
  for (const page of [ada, ben]) {
    await page.getByRole("heading", { name: ending }).waitFor();
    assert.deepEqual(await page.locator(".score").allTextContents(), scores);
  }
  await button(ben, "Play again").tap();
  await button(ben, "Remove Ada").waitFor();
  await button(ada, "Play again").click();
  await button(ada, "Remove Ada").waitFor();
});

browserTest("two people pass one screen, and neither sees the other's pieces", async ({ start, open }) => {
  const server = await start(house({ turns: 1 }));
  const page = await open(server, "#/pack/game", DESKTOP);
  // Ben types his name before the answer to Ada's has come.
  const name = page.getByRole("textbox", { name: "Name" });
  const release = await holdReplies(page, "**/join");
  await join(page, "Ada");
  await name.fill("Ben");
  release();
  await writesAnswered(page);
  await button(page, "Join").click();
  await button(page, "Remove Ben").waitFor();
  await eventually(() => name.inputValue(), "");
  await button(page, "Add adept bot").click();
  await button(page, "Remove Altair").waitFor();
  await button(page, "Start").click();

  for (const [name, slot] of Object.entries({ Ada: "Prism 1 left", Ben: "Lens 2 left" })) {
    await page.getByText(`Pass the screen to ${name}`).waitFor();
    assert.equal(await page.locator(".piece, .trail, .forecast path").count(), 0);
    await button(page, `I am ${name}`).click();
    await button(page, slot).click();
    await eventually(() => page.locator(".piece").count(), 1);
    await button(page, "Ready").click();
  }

  await button(page, "Play again").waitFor();
  const { pieces } = await server.value("game.last_reveal");
  assert.deepEqual(new Set(pieces.map((piece) => piece.seat)), new Set([0, 1, 2]));
  assert.equal(await page.locator(".piece").count(), pieces.length);
});

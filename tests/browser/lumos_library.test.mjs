/** The library game, played in the dashboard by keyboard, mouse and touch. */

import assert from "node:assert/strict";
import { browserTest, eventually, PHONE, waitUntil, writesAnswered } from "./harness.mjs";

const HOUSE = "packs: {library: lumos_library}";

async function openLibrary({ start, open }, { house = HOUSE, command, options } = {}) {
  const server = await start(house);
  if (command) await server.set("library.command", command);
  // A small window, since the tests draw without a graphics card.
  const page = await open(server, "#/pack/library", { viewport: { width: 900, height: 660 }, ...options });
  const board = page.getByRole("application");
  await board.waitFor();
  const rows = async () => (await server.call("/library")).picture;

  /** Where a cell's centre is on the board. */
  const position = async (x, y) => {
    const size = (await board.boundingBox()).height / (await rows()).length;
    return { position: { x: (x - 0.5) * size, y: (y - 0.5) * size } };
  };
  /** The sum of red, green and blue at a cell's centre. */
  const brightness = async (x, y) =>
    page.locator("canvas").evaluate(
      (canvas, [x, y, rows]) => {
        const size = canvas.height / rows;
        const [red, green, blue] = canvas.getContext("2d").getImageData((x - 0.5) * size, (y - 0.5) * size, 1, 1).data;
        return red + green + blue;
      },
      [x, y, (await rows()).length],
    );
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const notice = (text) => page.locator(".library").getByRole("status").getByText(text).waitFor();
  const meter = (letter) => page.getByRole("meter", { name: `Student ${letter}` }).getAttribute("aria-valuenow");
  const standsAt = (x, y) => page.getByRole("application", { name: `column ${x}, row ${y}.` }).waitFor();
  return { server, page, board, position, brightness, press, notice, meter, standsAt };
}

browserTest("a level is finished by keyboard, across a restart of the server", async (scene) => {
  const { server, page, press, notice, meter, standsAt } = await openLibrary(scene);
  // A refusal shows only for a moment, so the page keeps what it has shown.
  const shown = await page
    .locator(".library")
    .getByRole("status")
    .evaluateHandle((status) => {
      const texts = [];
      new MutationObserver(() => texts.push(status.textContent)).observe(status, { childList: true, subtree: true });
      return texts;
    });
  await press("ArrowLeft");
  await waitUntil(async () => (await shown.jsonValue()).join().includes("A wall is in the way."), "the refusal");
  await press("ArrowRight", "Space");
  await eventually(() => meter("A"), "69");
  await press("Backspace", "ArrowUp", "ArrowUp");
  await standsAt(3, 5);
  assert.equal(await meter("A"), "0");

  await writesAnswered(page);
  await server.restart("SIGKILL");
  await server.set("library.command", "right");
  await standsAt(4, 5);
  await press("Space");
  await notice("Everyone can read. 100 points.");
  await page.getByRole("button", { name: "Room 1, The Reading Nook: best 100 points, with 1 torch" }).waitFor();
  await press("Enter");
  await page.getByRole("heading", { name: "The Card Catalogue" }).waitFor();
});

browserTest("a click takes a torch back, and its light and its shadow go with it", async (scene) => {
  const { board, position, brightness, meter } = await openLibrary(scene, {
    command: "room 2, go 5 3, place, go 10 6",
  });
  // Both are about two cells from the torch, and the second is behind a shelf.
  await waitUntil(async () => (await brightness(5, 5)) > 400, "the floor by the torch to be bright");
  const [lit, shaded] = [await brightness(5, 5), await brightness(7, 2)];
  assert.ok(lit > 2 * shaded, `${lit} in the light, and ${shaded} in the shadow`);
  assert.equal(await meter("D"), "100");

  await board.click(await position(5, 3));
  await eventually(() => meter("D"), "0");
  await waitUntil(async () => (await brightness(5, 5)) < lit / 2, "the floor to go dark");
  assert.equal(await brightness(7, 2), shaded);
});

browserTest("on a phone, taps move a student and get under the optimum", async (scene) => {
  const { page, board, position, notice, standsAt } = await openLibrary(scene, { options: PHONE });
  await page.getByRole("button", { name: "Room 4, The Common Room" }).tap();
  await standsAt(7, 9);
  await board.tap(await position(8, 7));
  await notice("M will not move.");
  await board.tap(await position(12, 9));
  await notice("Z will move.");
  await page.getByRole("button", { name: "at column 10, row 4" }).tap();

  await board.tap(await position(9, 3));
  await board.tap(await position(9, 3));
  await board.tap(await position(6, 7));
  await standsAt(6, 7);
  await page.getByRole("button", { name: "Walk left" }).tap();
  await page.getByRole("button", { name: "Place torch" }).tap();
  await notice("150 points");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

browserTest("a room of the house's own is played with its text left as text, and with motion", async (scene) => {
  const room = { name: "<b>Den</b>", floor: 4, optimum: 1, agree: ["A"], hint: "<img src=x>", map: "tA@..ht\n......." };
  const { server, page, press, notice } = await openLibrary(scene, {
    house: JSON.stringify({ packs: { library: { use: "lumos_library", with: { rooms: [room] } } } }),
    command: "room 13",
    options: { reducedMotion: "no-preference" },
  });
  await page.getByRole("heading", { name: "<b>Den</b>" }).waitFor();
  await notice("<img src=x>");
  await press("ArrowLeft");
  await notice("A will move.");
  await press("1", "ArrowRight", "Space");
  await notice("100 points");
  assert.equal((await server.call("/library")).picture[0], "th.*.At");
});

browserTest("nothing is lost unasked, a double click does one thing, and a click means its own cell", async (scene) => {
  const { server, page, board, position, press, standsAt } = await openLibrary(scene, { command: "place" });
  const button = (name) => page.getByRole("button", { name });
  /** A step that comes after all that was sent before it. Gives the torches then. */
  const torchesAfter = async (key, x, y) => {
    await press(key);
    await standsAt(x, y);
    return (await server.call("/library")).torches.map((torch) => `${torch.x} ${torch.y}`);
  };

  await button("Room 1,").click();
  await button("Room 2,").click();
  await standsAt(6, 8);
  await button("Room 1,").click();
  await standsAt(2, 7);
  await button("Start over").dblclick();
  await button("Cancel").click();
  assert.deepEqual(await torchesAfter("ArrowUp", 2, 6), ["2 7"]);

  await board.dblclick(await position(2, 6));
  assert.deepEqual(await torchesAfter("ArrowDown", 2, 7), ["2 7", "2 6"]);
  await board.dblclick(await position(2, 7));
  assert.deepEqual(await torchesAfter("ArrowRight", 3, 7), ["2 6"]);
  await board.dblclick(await position(8, 3));
  assert.deepEqual(await torchesAfter("ArrowLeft", 7, 3), ["2 6", "8 3"]);

  // The second half slips on to the torch in the next cell.
  const corner = await board.boundingBox();
  for (const [index, x] of [3, 2].entries()) {
    const { position: within } = await position(x, 6);
    await page.mouse.move(corner.x + within.x, corner.y + within.y);
    for (const half of ["down", "up"]) await page.mouse[half]({ clickCount: index + 1 });
  }
  await standsAt(3, 6);
  assert.deepEqual(await torchesAfter("ArrowDown", 3, 7), ["2 6", "8 3"]);

  // Another client cuts the walk short, so the next click is a first one again.
  await board.click(await position(8, 5));
  await page.getByRole("application", { name: "column 3, row 7." }).waitFor({ state: "hidden" });
  await writesAnswered(page);
  await server.set("library.command", "go 2 3");
  await standsAt(2, 3);
  await board.click(await position(8, 5));
  await standsAt(8, 5);
  assert.deepEqual(await torchesAfter("ArrowDown", 8, 6), ["2 6", "8 3"]);

  await board.click(await position(5, 3));
  await standsAt(5, 3);
  await server.set("library.command", "go 8 7");
  await standsAt(8, 7);
  await board.click(await position(5, 3));
  await standsAt(5, 3);
  await page.getByRole("button", { name: /^Use the .* theme/ }).click();
  await press("Space");
  await page.getByRole("button", { name: /^Use the .* theme/ }).focus();
  assert.deepEqual(await torchesAfter("ArrowLeft", 4, 3), ["2 6", "8 3", "5 3"]);

  await button("Start over").click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Start over" }).click();
  await standsAt(2, 7);
  assert.deepEqual(await torchesAfter("ArrowUp", 2, 6), []);
});

browserTest("on a phone no chair covers a speech, the last room says so, and a guest watches", async (scene) => {
  const [player, guest] = ["player-token-0123456789", "guest-token-0123456789"];
  const server = await scene.start(
    JSON.stringify({
      packs: {
        library: { use: "lumos_library", with: { rooms: [{ name: "Den", floor: 4, optimum: 1, map: "tA@" }] } },
      },
      access: { tokens: { player: { token: player, scope: "admin" }, guest: { token: guest, scope: "read" } } },
    }),
  );
  server.token = player;
  const page = await scene.open(server, `?token=${guest}#/pack/library`, PHONE);
  await page.getByText("You can watch this game, but not play it").waitFor();

  const { agree, map } = (await server.value("library.catalogue"))[9];
  assert.ok(agree.length > 0);
  for (const letter of agree) {
    const y = map.split("\n").findIndex((row) => row.includes(letter));
    const { chairs } = await server.call("/library", {
      command: `visit 10, go ${map.split("\n")[y].indexOf(letter) + 1} ${y + 1}`,
    });
    await page.getByText(`${letter} will move.`).waitFor();
    const [bubble, ...buttons] = await page
      .locator(".talk > *")
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
    const isClear = ({ left, right, top, bottom }) =>
      right <= bubble.left || left >= bubble.right || bottom <= bubble.top || top >= bubble.bottom;
    assert.equal(buttons.filter(isClear).length, chairs.length, letter);
    assert.ok(bubble.left >= 0 && bubble.right <= PHONE.viewport.width && bubble.top >= 0, letter);
  }
  assert.equal(await page.getByRole("button", { name: "Room 1," }).isDisabled(), true);

  await server.set("library.command", "visit 1, go 4 5, place, visit 13, place");
  await page.goto(`${server.url}?token=${player}#/pack/library`);
  await page.getByText("This is the last room.").waitFor();
  await page.getByRole("button", { name: "Back to room 2" }).tap();
  await page.getByRole("heading", { name: "The Card Catalogue" }).waitFor();

  for (let number = 2; number <= 13; number++) {
    for (let command = `visit ${number}`; command; ) {
      const dark = (await server.call("/library", { command })).students.find(({ lit }) => !lit);
      command = dark && `go ${dark.x} ${dark.y}, place`;
    }
  }
  await page.getByText("the whole library is lit!").waitFor();
  assert.equal(await page.locator(".library").getByRole("status").getByRole("button").count(), 0);
});

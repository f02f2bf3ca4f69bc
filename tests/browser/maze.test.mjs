/** The maze's view. Set LAMPLIGHTER_SCREENSHOTS to a folder to keep what the tests see. */

import assert from "node:assert/strict";
import path from "node:path";
import { browserTest, eventually, PHONE, waitUntil } from "./harness.mjs";

// Without a graphics card every pixel costs.
const SMALL = {
  viewport: { width: 720, height: 560 },
  deviceScaleFactor: process.env.LAMPLIGHTER_SCREENSHOTS ? 1 : 0.5,
};
const ROUTE = "#/pack/maze";

const house = (parameters) => JSON.stringify({ packs: { maze: { use: "maze", with: parameters } } });
const look = (server, name = "") => server.call(`/apps/maze3D/maze3D.php?action=get&name=${name}`);
const scoreboard = (page) => page.getByRole("region", { name: "Objective" });

async function keepScreenshot(page, name) {
  const folder = process.env.LAMPLIGHTER_SCREENSHOTS;
  if (folder) await page.screenshot({ path: path.join(folder, `maze-${name}.png`) });
}

/** Waits until the mean colour of the middle of the 3D picture passes `test`. */
async function waitForColour(page, what, test) {
  const scene = page.getByRole("img", { name: "The maze" });
  // A frame can be read only until it is shown, so this runs just after the view has drawn it.
  const read = (canvas) =>
    new Promise((resolve) =>
      requestAnimationFrame(() => {
        const pen = new OffscreenCanvas(16, 16).getContext("2d");
        pen.drawImage(
          canvas,
          canvas.width * 0.4,
          canvas.height * 0.4,
          canvas.width / 5,
          canvas.height / 5,
          0,
          0,
          16,
          16,
        );
        const { data } = pen.getImageData(0, 0, 16, 16);
        resolve(
          [0, 1, 2].map((channel) => data.reduce((sum, value, at) => sum + (at % 4 === channel ? value : 0), 0) / 256),
        );
      }),
    );
  let colour;
  await waitUntil(
    async () => {
      colour = await scene.evaluate(read);
      return test(...colour);
    },
    () => `${what}, and last saw the colour ${colour}`,
  );
}

const isBrick = (red, green, blue) => red > green * 1.2 && green > blue && red > 50;
const isGrass = (red, green, blue) => green > red * 1.2 && green > blue * 1.2;

browserTest("the keys walk the maze, under a light and up to a picture", async ({ start, open }) => {
  const server = await start(house({ map: "XX\nL\nb", objective: "visit_all", speed: 2 }));
  const page = await open(server, ROUTE, SMALL);
  await scoreboard(page).getByText("1 of 4 cells").waitFor();

  await page.keyboard.down("ArrowUp");
  await scoreboard(page).getByText("3 of 4 cells").waitFor();
  await eventually(async () => (await look(server)).dist, 0.1);
  await page.keyboard.up("ArrowUp");
  await eventually(async () => (await look(server)).move, 0);
  await waitForColour(page, "the yellow smiley", (red, green, blue) => red > 180 && green > 140 && blue < green * 0.7);

  // A program with the same address and name drives the robot that the page shows.
  await fetch(`${server.url}apps/maze3D/maze3D.php?action=set&animate=180&rotate=90`);
  await waitForColour(page, "a brick wall", isBrick);
  await eventually(() => server.state("maze.lights.0"), true);
  await fetch(`${server.url}apps/maze3D/maze3D.php?action=set&animate=180&rotate=-90&forward=1`);
  await scoreboard(page).getByText("Done! 4 of 4 cells").waitFor();
  await keepScreenshot(page, "done");

  await page.keyboard.down("KeyD");
  await eventually(async () => (await look(server)).right, 1);
  await page.evaluate(() => {
    location.hash = "#/home";
  });
  await eventually(async () => (await look(server)).right, 0);
});

browserTest("the settings panel names a bad cell, and then sets up a game", async ({ start, open }) => {
  const server = await start(house({ map: "X" }));
  const page = await open(server, ROUTE, SMALL);
  await waitForColour(page, "a brick wall", isBrick);
  await page.getByRole("button", { name: "Settings" }).click();
  const panel = page.getByRole("dialog");
  await panel.getByLabel("Player name").pressSequentially("<b>Wade</b>");
  await panel.getByLabel("Game name").fill("garden");
  await panel.getByLabel("Map", { exact: true }).fill("XXX\n  ?");
  const blue = await page.evaluate(() => {
    const pen = document.createElement("canvas").getContext("2d");
    pen.fillStyle = "blue";
    pen.fillRect(0, 0, 300, 150);
    return pen.canvas.toDataURL().split(",")[1];
  });
  const choosing = page.waitForEvent("filechooser");
  await panel.getByLabel("Wall").selectOption("Choose an image…");
  await (await choosing).setFiles({ name: "blue.png", mimeType: "image/png", buffer: Buffer.from(blue, "base64") });
  await eventually(async () => (await panel.getByLabel("Wall").inputValue()).startsWith("data:image/"), true);
  await panel.getByLabel("Objective").selectOption("Tag");
  await panel.getByRole("button", { name: "Apply" }).click();
  await panel.getByText("row 2, column 3").waitFor();
  await keepScreenshot(page, "settings");

  await panel.getByLabel("Map", { exact: true }).fill("XXX");
  await panel.getByRole("button", { name: "Apply" }).click();
  await scoreboard(page).getByText("You are IT!").waitFor();
  await scoreboard(page).getByText("<b>Wade</b>").waitFor();
  await waitForColour(page, "the chosen image", (red, green, blue) => blue > 100 && red + green < 60);
  assert.deepEqual(Object.keys(await server.value("maze.progress")), ["garden"]);

  await server.restart();
  await eventually(async () => (await server.value("maze.progress")).garden?.players[0].name, "<b>Wade</b>");
  assert.equal((await server.call("/apps/maze3D/settings?game=garden")).map, "XXX");
});

browserTest("the Observer sees the floor from above, and takes no part", async ({ start, open }) => {
  const server = await start(house({ map: "XXXXX\n".repeat(5), floor: "grass", objective: "tag", forget_after: "1h" }));
  await server.set("maze.command", "name=Ada&forward=4");
  const page = await open(server, ROUTE, SMALL);
  await scoreboard(page).getByText("Ada is IT").waitFor();
  await page.getByRole("button", { name: "Observe" }).click();
  await waitForColour(page, "grass", isGrass);
  await keepScreenshot(page, "observer");
  await page.keyboard.down("ArrowUp");
  await waitForColour(page, "the dark beyond the maze", (red, green) => red < 20 && green < 20);
  const { players } = (await server.value("maze.progress")).default;
  assert.deepEqual(
    players.map(({ name }) => name),
    ["Ada"],
  );
  await page.getByRole("button", { name: "Observe" }).press("Enter");
  await scoreboard(page).getByText("Unnamed").waitFor();
  assert.equal((await look(server)).posZ, 0);
});

browserTest("without WebGL the map is shown, and a finger drives", async ({ start, open }) => {
  const server = await start(house({ speed: 4 }));
  // The first page would be the maze, which might get its WebGL before that is taken away.
  const page = await open(server, "#/home", PHONE);
  await page.evaluate((route) => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...options) {
      return kind.startsWith("webgl") ? null : getContext.call(this, kind, ...options);
    };
    location.hash = route;
  }, ROUTE);
  await page.getByText(/This browser has no WebGL.*Hold the arrows/).waitFor();
  assert.ok((await page.getByRole("img", { name: "Map" }).boundingBox()).width > 300);

  const { x, y } = await page.getByRole("button", { name: "Forwards" }).boundingBox();
  const touch = await page.context().newCDPSession(page);
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 30, y: y + 30 }] });
  await scoreboard(page).getByText("9 cells visited").waitFor();
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await eventually(async () => (await look(server)).move, 0);
  await keepScreenshot(page, "phone");
});

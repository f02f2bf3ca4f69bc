/** Script files in the editor, and on the pages that read the house's files. */

import assert from "node:assert/strict";
import { browserTest, eventually } from "./harness.mjs";

const FILES = {
  "house.yaml": `
    packs: {game: ./lantern}
    variables:
      corner: {initial: {x: 1, y: 2}, holds: Point}
    rules:
      trip: {on: start, then: [script: "trip_up()"]}
      shine: {on: start, then: [script: "corner.x = distance(corner)"]}
  `,
  "geometry.lamp": `
    record Point { x: number, y: number }

    # How far a point is from the middle.
    define distance(point: Point) -> number
      hypot(point.x, point.y) * 1 /* exactly
      so */

    define trip_up() err("tripped")
  `,
  "lantern/pack.yaml": "parameters: {reach: {default: 1}}\nvariables: {rays: {initial: [], holds: [Ray]}}",
  "lantern/optics.lamp":
    "record Ray { angle: number, colour: text }\n\n# Turns it round.\ndefine bounce(ray: Ray) -> Ray ray\n",
};

const textOf = (page, path) => page.getByRole("textbox", { name: `Text of ${path}` });
const offers = (page) => page.getByRole("listbox", { name: "Completions" }).getByRole("option");
const offered = async (page) => (await offers(page).allInnerTexts()).map((text) => text.replace(/\s+/g, " "));

async function typeAndSee(page, text, expected) {
  await page.keyboard.type(text);
  await eventually(async () => (await offered(page)).slice(0, expected.length), expected);
}

browserTest("a script file is made, completed, checked, saved and renamed", async ({ start, open }) => {
  const server = await start(FILES);
  const page = await open(server, "#/editor");
  await textOf(page, "house.yaml").waitFor();
  await page.getByRole("button", { name: "New file" }).click();
  await page.getByRole("textbox", { name: "Name of the new file" }).fill("lantern/beams.lamp");
  await page.keyboard.press("Enter");
  await textOf(page, "lantern/beams.lamp").click();

  await page.keyboard.insertText("record Beam { parts: [Ray] }\n");
  await typeAndSee(page, "define widest(beam: Be", ["Beam record"]);
  await page.keyboard.press("Tab");
  await typeAndSee(page, ") do\neach part in beam.", ["parts [Ray]"]);
  await page.keyboard.press("Tab");
  await typeAndSee(page, ":\nboun", ["bounce (ray: Ray) -> Ray"]);
  await page.keyboard.press("ArrowDown");
  await page.getByText("Turns it round.").waitFor();
  await page.keyboard.press("Enter");
  await typeAndSee(page, "(par", ["part Ray"]);
  await typeAndSee(page, "t).", ["angle number", "colour text"]);
  await typeAndSee(page, "angle * rea", ["reach parameter"]);
  await typeAndSee(page, "ch + rays[0].", ["angle number", "colour text"]);
  await page.keyboard.type("width\ndone");
  await eventually(() => page.locator(".cm-lintRange-error").allInnerTexts(), ["width"]);

  await page.getByRole("link", { name: "lantern/beams.lamp:4" }).click();
  await page.locator(".cm-focused .cm-activeLine", { hasText: "width" }).waitFor();
  await page.keyboard.press("Shift+End");
  await page.keyboard.insertText("angle");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("\nnot yet");
  await page.keyboard.press("Control+/");
  await page.getByText("None found with your edits").waitFor();
  await page.keyboard.press("Control+s");
  await page.getByText("Saved", { exact: true }).waitFor();
  const saved = `record Beam { parts: [Ray] }
define widest(beam: Beam) do
  each part in beam.parts:
    bounce(part).angle * reach + rays[0].angle
done
# not yet`;
  assert.equal(server.read("lantern/beams.lamp").toString(), saved);

  await page.getByRole("button", { name: "Rename lantern/beams.lamp" }).click();
  await page.getByRole("textbox", { name: "New name of" }).fill("lantern/wide");
  await page.keyboard.press("Enter");
  await textOf(page, "lantern/wide.lamp").waitFor();
  assert.equal(server.read("lantern/wide.lamp").toString(), saved);
});

browserTest("the other pages lead into script files, and know what they define", async ({ start, open }) => {
  const server = await start(FILES);
  const page = await open(server, "#/why/trip");
  for (const route of ["why/trip", "home"]) {
    await page.goto(`${server.url}#/${route}`);
    await page.getByRole("link", { name: "geometry.lamp:8" }).first().click();
    await eventually(
      () => page.locator("ll-editor .cm-activeLine").allInnerTexts(),
      ['define trip_up() err("tripped")'],
    );
  }

  const colourOf = (word) =>
    textOf(page, "geometry.lamp")
      .getByText(word, { exact: true })
      .first()
      .evaluate((element) => getComputedStyle(element).color);
  const kinds = ["record", "Point", "distance", "1", '"tripped"', "so */"];
  assert.equal(new Set(await Promise.all(kinds.map(colourOf))).size, kinds.length);
  assert.equal(await colourOf("number"), await colourOf("Point"));

  await page.goto(`${server.url}#/editor/house.yaml/4`);
  await textOf(page, "house.yaml").and(page.locator(":focus")).waitFor();
  await page.keyboard.insertText("  far:\n    expr: \n");
  await page.keyboard.press("ArrowLeft");
  await typeAndSee(page, "dist", ["distance (point: Point) -> number"]);
  await page.keyboard.press("ArrowDown");
  await page.getByText("How far a point is from the middle.").waitFor();
  await page.keyboard.press("Enter");
  await typeAndSee(page, "(corner) + corner.", ["x number", "y number"]);
  await typeAndSee(page, "x + game.bou", ["game.bounce (ray: game.Ray) -> game.Ray"]);

  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Edit corner" }).waitFor();
  assert.doesNotMatch(await page.locator("main").innerText(), /\.lamp/);
  await page.goto(`${server.url}#/new/rules`);
  await page.getByRole("button", { name: "Review" }).waitFor();
  assert.doesNotMatch(await page.locator("main").innerHTML(), /\.lamp/);
});

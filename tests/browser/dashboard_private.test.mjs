/** No page shows what is private until the admin asks for that one thing. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { add, choose, dialog, part, review } from "./builder.mjs";
import { browserTest, eventually, ROOT, waitUntil } from "./harness.mjs";

const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Gives checks of whether `secret` is anywhere in the page: in its text, an attribute or a field. */
function watcher(page, secret) {
  const isThere = async () =>
    (await page.locator("body").innerHTML()).includes(secret) ||
    (await page.locator("input, textarea").evaluateAll((all) => all.map((each) => each.value).join())).includes(secret);
  const assertHidden = async (landmark) => {
    await landmark.first().waitFor();
    assert.equal(await isThere(), false, page.url());
  };
  const assertShownOnlyBy = async (show) => {
    await assertHidden(show);
    await show.first().dblclick();
    await eventually(isThere, true);
    await page.getByRole("button", { name: /^Hide / }).click();
    await eventually(isThere, false);
  };
  return { assertHidden, assertShownOnlyBy };
}

browserTest("the pieces of a player who is placing in the board example", async ({ start, open }) => {
  const server = await start({ "house.yaml": fs.readFileSync(path.join(ROOT, "examples/lumos-board/house.yaml")) });
  const player = await open(server, "#/pack/game");
  await player.getByRole("textbox", { name: "Name" }).fill("Ada");
  await button(player, "Join").click();
  await player.getByRole("button", { name: /^Start/ }).click();
  await player
    .getByRole("button", { name: /mirror/i })
    .first()
    .click();
  const piece = await waitUntil(async () => (await server.value("game.layouts"))[0]?.[0], "a piece");

  const page = await open(server, "#/home");
  const { assertHidden, assertShownOnlyBy } = watcher(page, piece.kind.concat('"'));
  await page.getByRole("searchbox").fill("layouts");
  const row = page.getByRole("group", { name: "game.layouts" });
  await assertHidden(row.getByText("Private", { exact: true }));
  await assertShownOnlyBy(button(page, "Show the value of game.layouts"));

  // Asking for one thing shows no other, and holds only until the page is left.
  await page.getByRole("searchbox").fill("game.");
  await button(page, "Show the value of game.seats").click();
  await assertHidden(page.getByRole("group", { name: "game.seats" }).getByText("Ada"));
  await row.getByRole("link").click();
  await assertShownOnlyBy(button(page, "Show the timeline of game.layouts"));
  await page.goBack();
  await button(page, "Show the value of game.seats").waitFor();

  await page.getByRole("link", { name: "Editor" }).click();
  await page.getByRole("textbox", { name: "Expression" }).fill("[game.layouts]");
  await assertShownOnlyBy(button(page, "Show the answer"));
  await page.getByRole("textbox", { name: "Expression" }).fill("game.phase");
  await part(page, "Scratchpad").getByText('"placing"').waitFor();
});

const HOUSE = `
  switches: {door: {}, bell: {}}
  variables:
    code: {initial: 0, private: true, type: number}
    next_code: {expr: code + 0}
    digits: {expr: "[code]"}
    knocks: {initial: 0}
  functions: {peek: code}
  rules:
    open_up: {when: [code > 5, knocks < 3], then: [turn_on: door]}
    guard: {private: true, when: next_code > 5, then: [turn_on: bell]}
    each_digit: {for_each: digits, when: knocks > 0, then: [turn_on: bell]}
    slip: {on: {changed: code}, then: [script: 'err("not " + code)']}
`;

browserTest("rules, timelines, alerts, answers and forms that rest on a private value", async ({ start, open }) => {
  const server = await start(HOUSE);
  await server.set("code", 918273);
  const page = await open(server, "#/home");
  const { assertHidden, assertShownOnlyBy } = watcher(page, "918273");
  const visit = (route) => page.goto(`${server.url}#/${route}`);
  await assertShownOnlyBy(button(page, "Show the value of next_code"));
  await assertShownOnlyBy(button(page, "Show all of this alert"));

  await visit("rules/slip");
  await assertShownOnlyBy(button(page, "Show all of this alert"));
  await visit("rules/each_digit");
  await assertShownOnlyBy(button(page, "Show this member"));
  await visit("rules/open_up");
  await assertShownOnlyBy(button(page, "Show the values of when"));
  const marks = page.locator(".tree .verdict");
  assert.deepEqual(await marks.evaluateAll((all) => all.map(({ title }) => title)), ["private", "private", "true"]);
  await visit("rules/guard");
  await assertHidden(button(page, "Show the rule guard"));
  assert.equal(await page.locator("ll-rule .lamp").count(), 0);
  assert.match(await page.getByRole("link", { name: "Guard" }).innerText(), /^Guard\s+Private$/);
  await button(page, "Show the rule guard").click();
  await page.locator("ll-rule .lamp.set").waitFor();
  await button(page, "Active").click();
  await eventually(() => page.locator(".rule-row .name").allInnerTexts(), ["Open up"]);

  for (const subject of ["door", "open_up", "slip"]) {
    await visit(`why/${subject}`);
    await page.getByRole("heading", { name: subject }).waitFor();
    await assertHidden(button(page, "Show all of this event"));
  }
  await button(page, "Show all of this event").first().click();
  await page.getByText("918273").first().waitFor();

  await visit("editor");
  for (const expression of ["peek()", "err(code)"]) {
    await page.getByRole("textbox", { name: "Expression" }).fill(expression);
    await page.locator(expression === "peek()" ? "output:not(.bad)" : "output.bad").waitFor();
    await assertShownOnlyBy(button(page, "Show the answer"));
  }

  await visit("edit/rules/open_up");
  const verdicts = () => page.locator(".builder .verdict").evaluateAll((all) => all.map(({ title }) => title));
  await eventually(verdicts, ["private", "private", "true now"]);
  await button(page, "Show how this private condition stands").last().click();
  await eventually(verdicts, ["private", "true now", "true now"]);
  await add(part(page, "Then"), "action", "Set");
  await button(page, "Choose what to set").click();
  await assertHidden(dialog(page).getByRole("button", { name: "code private" }));
  await page.keyboard.press("Escape");
  await choose(button(page, "Choose what to set"), "code");
  await assertHidden(page.getByRole("textbox", { name: "Value of code" }));

  await visit("edit/variables/next_code");
  await page.getByRole("textbox", { name: "Expr" }).fill('"is " + code');
  await review(page);
  await assertShownOnlyBy(button(page, "Show this step"));
});

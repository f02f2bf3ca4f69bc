/** The timeline, and the editor's replay. */

import assert from "node:assert/strict";
import { browserTest, eventually, PHONE } from "./harness.mjs";

const HOUSE = `home: {timezone: Asia/Kolkata}
adapters:
  hub: {type: simulated}
devices:
  lamp: {adapter: hub, id: lamp, initial: off}
switches:
  motion: {}
  door: {}
  lux: {kind: number, initial: 12}
variables:
  note: {initial: 0, type: text}
rules:
  hall:
    when: motion
    if: lux < 30
    then:
      - turn_on: lamp
    reset:
      - turn_off: lamp
  ajar:
    when: {test: door, for: 5m}
    then:
      - log: The door is ajar.
`;

const region = (page, name) => page.getByRole("region", { name, exact: true });
const headlines = (page, name) => region(page, name).locator(".headline").allInnerTexts();

async function walkPast(server) {
  await server.perform("motion", "turn_on");
  await eventually(() => server.state("lamp"), true);
  await server.perform("motion", "turn_off");
  await eventually(() => server.state("lamp"), false);
}

browserTest("an entity's timeline follows the house, with causes and what did not happen", async ({ start, open }) => {
  const server = await start(HOUSE);
  const page = await open(server, "#/home/hub%3Elamp");
  await page.getByRole("link", { name: "Why?" }).click();
  await page.getByRole("heading", { level: 1, name: "lamp" }).waitFor();

  await walkPast(server);
  await eventually(() => headlines(page, "Why"), ["lamp went off"]);
  const wentOn = region(page, "Timeline").locator(".event", { hasText: "lamp went on" });
  assert.match(await wentOn.innerText(), /because hall fired, with .*lux 12 below 30.*because motion went on/s);

  // The lamp does not change here, so the page would take seconds to ask again.
  await server.perform("lux", "set", { value: 80 });
  await server.perform("motion", "turn_on");
  await page.reload();
  await region(page, "Why").getByText("lux 80 not below 30").waitFor();
  await page.getByRole("link", { name: "Timeline of hall" }).click();
  await page.getByRole("heading", { level: 1, name: "hall" }).waitFor();
  await region(page, "Timeline").getByRole("link", { name: "house.yaml:17" }).click();
  await page.locator(".cm-activeLine", { hasText: "turn_on: lamp" }).waitFor();
});

browserTest("a variable's timeline goes back page by page, and its values stay text", async ({ start, open }) => {
  const server = await start(HOUSE);
  for (let count = 1; count <= 55; count += 1) await server.set("note", count);
  const page = await open(server, "#/home");
  await page.getByRole("link", { name: "note" }).click();
  await server.set("note", "<img src=x>");
  await region(page, "Why").getByText("<img src=x>").waitFor();
  assert.equal(await page.locator("main img").count(), 0);

  const latest = await headlines(page, "Timeline");
  assert.equal(latest.length, 50);
  await page.getByRole("link", { name: "Earlier events" }).click();
  await page.getByText("The journal has nothing earlier.").waitFor();
  const all = [...new Set([...latest, ...(await headlines(page, "Timeline"))])];
  const oldValues = all.map((text) => Number(/from "(\d+)"/.exec(text)[1]));
  assert.deepEqual(oldValues, [...Array(56).keys()].reverse());

  // The field is in the house's time, which is five and a half hours ahead of UTC.
  const field = page.getByLabel("As of");
  const at = Number(page.url().split("/").at(-1));
  assert.equal(await field.inputValue(), new Date(at + 5.5 * 3_600_000).toISOString().slice(0, 16));
  const oldField = await field.elementHandle();
  await page.getByRole("button", { name: "Go" }).click();
  await page.waitForURL(/T\d\d/);
  // The address changes before the page does.
  await oldField.waitForElementState("hidden");
  await region(page, "Timeline").getByText('from "6" to "7",').waitFor();
  await field.fill("2020-01-01T12:00");
  await page.getByRole("button", { name: "Go" }).click();
  await page.getByText("Nothing was recorded by then").waitFor();

  await page.goto(`${server.url}#/why/nite`);
  await page.getByText('there is no entity, variable or rule "nite"').waitFor();
});

browserTest("on a phone, a reader opens a rule's timeline and sees a count break", async ({ start, open }) => {
  const [reader, owner] = ["reader-0123456789abcdef", "owner-0123456789abcdef"];
  const tokens = `reader: {token: ${reader}, scope: read}, owner: {token: ${owner}, scope: admin}`;
  const server = await start(`${HOUSE}access: {tokens: {${tokens}}}`);
  server.token = owner;
  const page = await open(server, `?token=${reader}#/rules/ajar`, PHONE);
  await eventually(() => page.getByRole("heading", { level: 1 }).allInnerTexts(), ["Rule ajar"]);
  await page.getByRole("link", { name: "Why?" }).click();
  await page.getByText("Nothing has been recorded yet").waitFor();

  await server.perform("door", "turn_on");
  await server.perform("door", "turn_off");
  const broken = region(page, "Timeline").locator(".event", { hasText: /the for broke after .* of 5m/ });
  assert.equal(await broken.locator("code").innerText(), "for");
  assert.equal(await broken.locator("span.source").innerText(), "house.yaml:21");
  assert.equal(await page.locator("a.source").count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

browserTest("the editor replays unsaved edits, and says why each command would differ", async ({ start, open }) => {
  const server = await start(HOUSE);
  await walkPast(server);
  await server.perform("lux", "set", { value: 80 });
  await server.perform("motion", "turn_on");
  const page = await open(server, "#/editor");
  const replay = region(page, "Replay");
  const replayWith = async (test) => {
    await page.getByRole("textbox", { name: "Text of house.yaml" }).press("Control+a");
    await page.keyboard.press("Delete");
    await page.keyboard.insertText(HOUSE.replace("lux < 30", test));
    await replay.getByText("The text has changed since.").waitFor();
    await page.getByRole("button", { name: "Replay first" }).click();
  };
  await page.getByRole("button", { name: "Run the replay" }).click();
  await replay.getByText(/No difference in .* sent 2 commands/).waitFor();

  await replayWith("lux < 5");
  await replay.getByText("2 differences").waitFor();
  const differences = replay.locator("details");
  assert.match(await differences.first().innerText(), /^Would not send lamp.*hall did not fire.*lux 12 not below 5/s);

  await replayWith("lux < 90");
  await replay.getByText("1 difference ").waitFor();
  assert.match(await differences.innerText(), /^Would send lamp.*lux 80 below 90.*motion went on/s);
  assert.equal(await server.state("lamp"), false);
  assert.equal(server.read("house.yaml").toString(), HOUSE);

  await replayWith("lox > 30");
  await replay.getByText(/An error is in the way.*lox/).waitFor();
  assert.equal(await differences.count(), 0);
});

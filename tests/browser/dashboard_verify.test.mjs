/** The Verify page: verdicts, findings and their stories, and saving a story as a scenario. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { browserTest, eventually, PHONE } from "./harness.mjs";

const ROUTE = "**/api/v1/verify";

const SWITCHES = `
  switches: {a: {}, b: {}}
  invariants:
    sound: a and not a
    dark: a
`;

const HEATER = `
  home: {timezone: Europe/Berlin}
  adapters: {hub: {type: simulated}}
  devices: {temperature: hub>temperature, window: hub>window, heater: hub>heater}
  keep:
    heater:
      - {when: {written: heater, linger: 10m}}
      - {when: window, state: off}
      - {when: temperature < 19, state: on}
      - {state: off}
  invariants:
    no_waste: {never: heater and window, for: 1m, inputs: [window, temperature]}
`;

const startButton = (page) => page.getByRole("button", { name: /^Verify (the house|again)$/ });
const saveButton = (within) => within.getByRole("button", { name: "Save as scenario" });
const card = (page, name) => page.getByRole("article", { name, exact: true });
const section = (page, name) => page.getByRole("region", { name, exact: true });
const sections = (page) => page.getByRole("heading", { level: 2 }).allInnerTexts();
const tab = (page, name) => page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name });
const alert = (page, words) => page.getByRole("alert").filter({ hasText: words }).waitFor();
const play = (server) => spawnSync(process.env.LAMPLIGHTER, ["test", server.house], { encoding: "utf8" });

async function verify(page) {
  const answered = page.waitForResponse(ROUTE);
  await startButton(page).click();
  const reply = await (await answered).json();
  await page.getByRole("button", { name: "Verify again" }).waitFor();
  return reply.verify;
}

browserTest("what is broken comes first, and each place leads to the editor and back", async ({ start, open }) => {
  const server = await start(SWITCHES);
  const page = await open(server, "#/home");
  await tab(page, "Verify").click();
  const { invariants } = await verify(page);
  await page.getByRole("status").getByText("Invariants: 1 broken, 1 proved. No findings.").waitFor();
  assert.deepEqual(await sections(page), ["Broken", "Proved", "No findings"]);
  assert.deepEqual(
    await card(section(page, "Proved"), "sound").getByRole("listitem").allInnerTexts(),
    invariants.find(({ name }) => name === "sound").lines,
  );
  assert.equal(await saveButton(page).count(), 1);

  await card(section(page, "Broken"), "dark").getByRole("link", { name: "house.yaml:4" }).click();
  await eventually(() => page.locator(".cm-activeLine").first().innerText(), "  dark: a");
  await page.keyboard.insertText("#");
  await page.getByText("Not saved").waitFor();
  await page.goBack();
  await card(page, "dark").waitFor();
  await page.getByText("You have unsaved edits in 1 file.").waitFor();
});

browserTest("a breach is saved beside a file of the same name, and fails as a test", async ({ start, open }) => {
  const mine = "scenarios: [{name: mine, steps: [{expect: not a}]}]\n";
  const server = await start({ "house.yaml": SWITCHES, "dark.test.yaml": mine });
  assert.equal(play(server).status, 0);
  const page = await open(server, "#/verify");
  const { story } = (await verify(page)).invariants.find(({ name }) => name === "dark");
  await saveButton(page).press("Enter");
  await page.getByRole("status").getByText("Saved as dark-2.test.yaml.").waitFor();
  assert.equal(await saveButton(page).count(), 0);
  assert.equal(server.read("dark.test.yaml").toString(), mine);
  assert.equal(server.read("dark-2.test.yaml").toString(), story.scenario);

  const played = play(server);
  assert.equal(played.status, 1);
  assert.match(played.stdout + played.stderr, /the invariant dark is broken/);

  await eventually(() => page.evaluate(() => document.activeElement.textContent), "Open it in the editor");
  await page.keyboard.press("Enter");
  await page.getByRole("textbox", { name: "Text of dark-2.test.yaml" }).getByText("dark is never broken").waitFor();
  await page.goBack();
  await page.getByText("Saved as dark-2.test.yaml.").waitFor();
});

browserTest("a story names its kinds and its gaps, and fits a phone", async ({ start, open }) => {
  const page = await open(await start(HEATER), "#/verify", { ...PHONE, colorScheme: "dark" });
  const { timeline } = (await verify(page)).invariants[0].story;
  const story = card(page, "no_waste").getByRole("list", { name: "Timeline" });
  const moments = await story.locator(".moment p").allInnerTexts();
  assert.deepEqual(
    moments.map((words) => words.replace(/\s+/g, " ").toLowerCase()),
    timeline.map(({ kind, text }) => `${kind} ${text}`.toLowerCase()),
  );
  assert.deepEqual(await story.locator("time").allInnerTexts(), [...new Set(timeline.map(({ time }) => time))]);
  assert.equal(await story.locator(".gap").last().innerText(), "1m later");
  await card(page, "no_waste").getByText("The scenario's text").click();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

browserTest("findings follow what is broken, and one with a story can be saved", async ({ start, open }) => {
  const server = await start(`
    adapters: {hub: {type: simulated}}
    devices: {motion: hub>motion, lamp: hub>lamp}
    switches: {a: {}, b: {}, spare: {}}
    rules:
      hall: {when: motion, then: [turn_on: lamp]}
      idle: {when: a and not a, then: [turn_on: b]}
    invariants: {sound: a and not a, dark: a}
  `);
  const page = await open(server, "#/verify");
  await verify(page);
  assert.deepEqual(await sections(page), ["Broken", "Findings", "Proved"]);
  await page.getByRole("link", { name: /warnings? in the editor/ }).waitFor();
  await card(page, "idle can never fire").getByRole("link", { name: "house.yaml:6" }).waitFor();
  assert.equal(await saveButton(card(page, "idle can never fire")).count(), 0);

  await saveButton(card(page, "lamp can stay on for ever")).click();
  await page.getByText("Saved as lamp-can-stay-on-for-ever.test.yaml.").waitFor();
  const played = play(server);
  assert.equal(played.status, 1);
  assert.match(played.stdout + played.stderr, /not lamp/);
});

browserTest("the house's own text is not markup", async ({ start, open }) => {
  const server = await start(`
    variables: {word: {initial: plain, type: text}}
    invariants:
      marked: word == "<img src=x>"
  `);
  const page = await open(server, "#/verify");
  await verify(page);
  await card(page, "marked").getByText('Never: word == "<img src=x>"').waitFor();
  await card(page, "marked").getByRole("listitem").getByText("sets word to").getByText("<img src=x>").waitFor();
  assert.equal(await page.locator("main img").count(), 0);
});

browserTest("a house with nothing to report gets advice, and a faulty one its errors", async ({ start, open }) => {
  const server = await start("switches: {a: {}}");
  const page = await open(server, "#/verify");
  await verify(page);
  await section(page, "No invariants").getByText("what must never happen").waitFor();
  await section(page, "No findings").getByText("It looked for").waitFor();

  server.write("house.yaml", "switches: {a: {}}\ninvariants: {dark: missing}\n");
  await verify(page);
  await page.getByRole("status").getByText("The house has errors, so nothing was verified.").waitFor();
  assert.deepEqual(await sections(page), ["Errors"]);
  await section(page, "Errors").getByRole("link", { name: "house.yaml:2" }).waitFor();
});

browserTest("a refusal gives its reason, and the next try is not hindered", async ({ start, open }) => {
  const server = await start(SWITCHES);
  const page = await open(server, "#/verify");
  for (const [status, error, words] of [
    [400, "<b>no</b>", "The house could not be verified: <b>no</b>"],
    [429, "two drafts are being checked already", "The server is busy: two drafts are being checked already."],
    [500, "it took too long", "The house could not be verified: it took too long"],
  ]) {
    await page.route(ROUTE, (route) => route.fulfill({ status, json: { error } }), { times: 1 });
    await startButton(page).click();
    await alert(page, words);
  }
  await verify(page);
  assert.equal(await page.locator("ll-verify .notice").count(), 0);

  const full = { status: 503, json: { error: "the disk is full" } };
  await page.route("**/api/v1/file?*", (route) => route.fulfill(full), { times: 1 });
  await saveButton(page).click();
  await alert(page, "It was not saved: the disk is full");
  assert.deepEqual(fs.readdirSync(server.house), ["house.yaml"]);
  await saveButton(page).click();
  await page.getByText("Saved as dark.test.yaml.").waitFor();
});

browserTest("the page shows that it is working, and leaving it ends the request", async ({ start, open }) => {
  // A counter without a bound uses up all the time that there is.
  const server = await start(`
    switches: {a: {}}
    variables: {count: {initial: 0, type: number}}
    rules:
      tally: {when: a, then: [script: count += 1]}
    invariants:
      odd: count * count == 2
  `);
  const page = await open(server, "#/verify");
  const asked = page.waitForRequest(ROUTE);
  await startButton(page).click();
  const request = await asked;
  await page.getByRole("progressbar", { name: "Verifying" }).waitFor();
  assert.equal(await startButton(page).isDisabled(), true);

  await tab(page, "Home").click();
  await eventually(() => request.failure()?.errorText, "net::ERR_ABORTED");
  await tab(page, "Verify").click();
  assert.equal(await startButton(page).isDisabled(), false);
  assert.equal(await page.locator("ll-verify .notice").count(), 0);
});

browserTest("the page is for admins, and a log-out forgets its report", async ({ start, open }) => {
  const server = await start(`${SWITCHES}
  access:
    tokens:
      owner: {token: owner-token-0123456789, scope: admin}
      guest: {token: guest-token-0123456789, scope: control}
  `);
  const page = await open(server, "?token=owner-token-0123456789#/verify");
  const logInAgain = async (token) => {
    await page.getByRole("button", { name: "Log out" }).click();
    await page.getByLabel("Token").fill(token);
    await page.keyboard.press("Enter");
  };
  await verify(page);
  await logInAgain("guest-token-0123456789");
  await page.getByText("Verify is for admins").waitFor();
  assert.equal(await tab(page, "Verify").count(), 0);
  await logInAgain("owner-token-0123456789");
  await page.getByRole("button", { name: "Verify the house" }).waitFor();
  assert.deepEqual(await sections(page), []);
});

/** Logging out, in a browser with several tabs. */

import assert from "node:assert/strict";
import { browserTest, eventually, holdReplies } from "./harness.mjs";

const OWNER = "owner-token-0123456789";
const GUEST = "guest-token-0123456789";
const HOUSE = `switches: {lamp: {}}
variables: {safe_code: {initial: 4711, private: true}}
packs: {game: lights_out}
access:
  tokens:
    owner: {token: ${OWNER}, scope: admin}
    guest: {token: ${GUEST}, scope: read}
`;

const lamp = (page) => page.getByRole("switch", { name: "lamp" });
const text = (page) => page.getByRole("textbox", { name: "Text of house.yaml" });
const form = (page) => page.getByRole("button", { name: "Log in" });
const logOut = (page) => page.getByRole("button", { name: "Log out" }).click();

async function logIn(page, token, { stay = true } = {}) {
  await page.getByLabel("Token").fill(token);
  await page.getByLabel("Stay logged in").setChecked(stay);
  await form(page).click();
}

async function openTab(beside, address) {
  const tab = await beside.context().newPage();
  await tab.goto(address);
  return tab;
}

async function liveClients(server) {
  const reply = await fetch(`${server.url}metrics`, { headers: { Authorization: `Bearer ${OWNER}` } });
  return Number(/^lamplighter_live_clients (\d+)/m.exec(await reply.text())[1]);
}

async function assertLoggedOut(page) {
  await form(page).waitFor();
  const traces = await page.evaluate(() =>
    JSON.stringify([location.href, document.title, document.body.innerHTML, localStorage, sessionStorage]),
  );
  assert.doesNotMatch(traces, /token-0123|safe_code|4711|not accepted/);
}

browserTest("logging out in one tab logs out every tab, wherever it has its token", async ({ start, open }) => {
  const server = await start(HOUSE);
  const unstored = await open(server, "#/home");
  await logIn(unstored, OWNER, { stay: false });
  await unstored.getByRole("group", { name: "safe_code" }).waitFor();
  const first = await openTab(unstored, `${server.url}#/home`);
  await logIn(first, OWNER);
  await lamp(first).waitFor();
  const game = await openTab(first, `${server.url}#/pack/game`);
  await game.getByRole("button", { name: "Row 1, column 1" }).waitFor();
  const card = await openTab(first, `${server.url}?embed&token=${GUEST}#/home/virtual>lamp`);
  await card.getByRole("dialog").waitFor();
  const stranger = await open(server, `?token=${GUEST}#/home`);
  await eventually(() => liveClients(server), 5);

  await logOut(first);
  const tabs = [first, unstored, game, card];
  for (const tab of tabs) await assertLoggedOut(tab);
  await eventually(() => liveClients(server), 1);
  assert.equal(await lamp(stranger).count(), 1);
  assert.equal(new URL(card.url()).search, "?embed=");
  await card.reload();
  await assertLoggedOut(card);

  // A token reaches the other tabs only once it has been accepted.
  await logIn(first, "wrong");
  await first.getByText("That token was not accepted.").waitFor();
  assert.doesNotMatch(await first.evaluate(() => JSON.stringify(localStorage)), /wrong/);
  await logIn(first, OWNER);
  await game.getByRole("button", { name: "Row 1, column 1" }).click();
  await game.getByText("3 windows are lit.").waitFor();
  await eventually(() => liveClients(server), 5);
  await logOut(game);
  for (const tab of tabs) await assertLoggedOut(tab);
});

browserTest("Back does not bring back a token that was in the address", async ({ start, open }) => {
  const server = await start(HOUSE);
  const address = `${server.url}?token=${OWNER}`;
  const page = await open(server, `?token=${OWNER}`);
  await lamp(page).waitFor();
  await page.getByRole("link", { name: "Rules" }).click();
  const away = await openTab(page, `${address}#/home`);
  await away.getByRole("link", { name: "Licences" }).click();
  await away.waitForURL(/licences/);

  await logOut(page);
  for (const tab of [page, away]) {
    await tab.goBack();
    await eventually(() => tab.url(), `${server.url}#/home`);
    await assertLoggedOut(tab);
    await tab.reload();
    await assertLoggedOut(tab);
  }

  // Opening the link anew is a log-in, and lasts through a reload.
  await page.goto(address);
  await lamp(page).waitFor();
  await page.reload();
  await lamp(page).waitFor();
});

browserTest("unsaved edits outlast a log-out, out of sight until an admin is back", async ({ start, open }) => {
  const server = await start(HOUSE);
  const editor = await open(server, "#/editor");
  await logIn(editor, OWNER);
  await text(editor).press("Control+End");
  await editor.keyboard.insertText("# half a thought\n");
  await editor.getByText("Not saved").waitFor();
  const other = await openTab(editor, `${server.url}#/home`);

  await logOut(other);
  await assertLoggedOut(editor);
  await editor.getByText("This tab has unsaved edits in 1 file.").waitFor();
  assert.equal(await editor.getByText("half a thought").count(), 0);

  await logIn(other, GUEST);
  await editor.getByText("The editor is for admins").waitFor();
  assert.equal(await editor.getByText("half a thought").count(), 0);
  await logOut(editor);

  await logIn(editor, OWNER);
  await text(editor).getByText("half a thought").waitFor();
  await editor.getByRole("button", { name: "Save", exact: true }).click();
  await eventually(() => server.read("house.yaml").toString(), `${HOUSE}# half a thought\n`);
});

browserTest("a notice that was on its way is not shown to whoever logs in next", async ({ start, open }) => {
  const server = await start(HOUSE.replace("private: true", "private: true, type: number"));
  const page = await open(server, `?token=${OWNER}#/home`);
  const release = await holdReplies(page, "**/variable/safe_code/set");
  await page.getByRole("button", { name: "Show the value of safe_code" }).click();
  await page.getByRole("textbox", { name: "safe_code" }).fill("words");
  await Promise.all([page.waitForRequest("**/safe_code/set"), page.keyboard.press("Enter")]);
  await logOut(page);
  await logIn(page, GUEST);
  await lamp(page).waitFor();
  const answered = page.waitForEvent("requestfinished", (request) => request.url().endsWith("/set"));
  release();
  await answered;
  await page.getByRole("searchbox").fill("lamp");
  await page.getByText("found").waitFor();
  assert.equal(await page.getByText("safe_code").count(), 0);
});

browserTest("tabs log out together while offline, and where nothing can be stored", async ({ start, open }) => {
  const server = await start(HOUSE);
  const blank = await open(server, "ui/licences.txt");
  await blank.context().addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("There is no room.", "QuotaExceededError");
    };
  });
  const address = `${server.url}?token=${OWNER}#/home`;
  const tabs = [await openTab(blank, address), await openTab(blank, address)];
  for (const tab of tabs) await lamp(tab).waitFor();
  await server.stop();
  for (const tab of tabs) await tab.getByText("Offline.").waitFor();
  await logOut(tabs[0]);
  for (const tab of tabs) await assertLoggedOut(tab);
});

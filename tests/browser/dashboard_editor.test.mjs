import assert from "node:assert/strict";
import { browserTest, eventually } from "./harness.mjs";

const HOUSE = `switches:
  motion: {}
  hall_lamp: {}
rules:
  hall:
    when: motion
    then:
      - turn_on: hall_lamp
`;

const text = (page, file = "house.yaml") => page.getByRole("textbox", { name: `Text of ${file}` });
const panel = (page, name) => page.getByRole("region", { name });
const disk = (server, file = "house.yaml") => server.read(file).toString();

async function append(page, words, file) {
  await text(page, file).press("Control+End");
  await page.keyboard.insertText(words);
}

async function save(page) {
  await page.getByText("Not saved").waitFor();
  await page.keyboard.press("Control+s");
}

browserTest("a broken rule is mended with completion, and takes effect", async ({ start, open }) => {
  const server = await start("switches: {motion: {}, hall_lamp: {}}");
  server.write("house.yaml", HOUSE.replace("turn_on: hall_lamp", "turn_on: hal_lamp"));
  const page = await open(server, "#/editor");
  await page.locator(".cm-lintRange-error", { hasText: "hal_lamp" }).waitFor();
  await page.getByText("the last good version runs on").waitFor();

  await panel(page, "Problems").getByRole("link", { name: "house.yaml:8" }).click();
  await page.locator(".cm-activeLine", { hasText: "hal_lamp" }).waitFor();
  await page.keyboard.press("Shift+End");
  await page.keyboard.type("hall_");
  await page.getByRole("option", { name: "hall_lamp" }).click();
  await panel(page, "Problems").getByText("None found").waitFor();
  assert.equal(await page.locator(".cm-lintRange-error").count(), 0);

  await append(page, "    ");
  await page.keyboard.type("mod");
  await page.getByRole("option", { name: "mode key" }).click();
  await page.keyboard.type("qu");
  await page.getByRole("option", { name: "queue" }).click();

  // A draft outlives a visit to another page.
  await page.getByRole("link", { name: "Rules" }).click();
  await page.getByRole("link", { name: "Editor" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await eventually(() => disk(server), `${HOUSE}    mode: queue`);

  await page.getByRole("link", { name: "Home" }).click();
  await page.getByRole("switch", { name: "motion" }).click();
  await page.getByRole("switch", { name: "hall_lamp", checked: true }).waitFor();
});

browserTest("saving keeps every byte that was not edited, and secrets are not offered", async ({ start, open }) => {
  const mixed = "\ufeff# Küche 💡  \r\nswitches:\n  a: {}\r\n\r\n";
  const wide = "\ufeffswitches:\r\n  b: {name: Tür}\r\n";
  const server = await start({
    "house.yaml": Buffer.from(mixed),
    "wide.yaml": Buffer.from(wide, "utf16le"),
    "secrets.yaml": "key: hunter2hunter2",
  });
  const latin = Buffer.from("# K\xfcche\n", "latin1");
  const page = await open(server, "#/editor");
  await append(page, "# one\n# two");
  await save(page);
  await eventually(() => server.read("house.yaml"), Buffer.from(`${mixed}# one\r\n# two`));

  const files = page.getByRole("navigation", { name: "Files" }).getByRole("link");
  await eventually(() => files.allInnerTexts(), ["house.yaml", "wide.yaml"]);
  await files.last().click();
  await append(page, "# é\n", "wide.yaml");
  await save(page);
  await eventually(() => server.read("wide.yaml"), Buffer.from(`${wide}# é\r\n`, "utf16le"));

  server.write("latin.yaml", latin);
  await page.goto(`${server.url}#/editor/latin.yaml`);
  await page.getByText("neither UTF-8 nor UTF-16").waitFor();
  assert.equal(await text(page, "latin.yaml").getAttribute("aria-readonly"), "true");

  await page.goto(`${server.url}#/editor/secrets.yaml`);
  await page.getByText("secrets.yaml could not be opened").waitFor();
  assert.equal(await page.getByText("hunter2").count(), 0);
});

browserTest("an edit made elsewhere is taken over, or offered as a choice", async ({ start, open }) => {
  const server = await start(HOUSE);
  const page = await open(server, "#/editor");
  const conflict = page.getByText("changed elsewhere");
  await text(page).waitFor();
  server.write("house.yaml", `${HOUSE}# first\n`);
  await text(page).getByText("# first").waitFor();

  await append(page, "# mine");
  server.write("house.yaml", `${HOUSE}# second\n`);
  await save(page);
  await conflict.waitFor();
  // The conflict can show before the save has been refused.
  await page.getByText("Not saved").waitFor();
  assert.equal(disk(server), `${HOUSE}# second\n`);
  await page.getByRole("button", { name: "Take that version" }).click();
  await text(page).getByText("# second").waitFor();

  await append(page, "# mine again");
  server.write("house.yaml", `${HOUSE}# third\n`);
  await page.getByRole("button", { name: "Save mine over it" }).click();
  await eventually(() => disk(server), `${HOUSE}# second\n# mine again`);
  await conflict.waitFor({ state: "hidden" });
});

browserTest("scenarios run on a new, unsaved file, and the scratchpad follows the house", async ({ start, open }) => {
  const server = await start(HOUSE);
  const page = await open(server, "#/editor");
  await page.getByRole("button", { name: "New file" }).click();
  await page.getByLabel("Name of the new file").fill("hall.test");
  await page.keyboard.press("Enter");
  const scenarios = `scenarios:
  - {name: lights up, steps: [set: {motion: on}, expect: hall_lamp]}
  - {name: lit for no reason, steps: [expect: hall_lamp]}
`;
  await append(page, scenarios, "hall.test.yaml");
  await page.getByRole("button", { name: "Run the scenarios" }).click();
  await panel(page, "Scenarios").getByText("1 of 2 passed.").waitFor();
  const failed = panel(page, "Scenarios")
    .getByRole("listitem")
    .filter({ has: page.getByLabel("failed") });
  assert.match(await failed.innerText(), /lit for no reason.*hall_lamp.*hall\.test\.yaml:3$/s);
  await save(page);
  await page.getByText("Saved", { exact: true }).waitFor();
  assert.equal(disk(server, "hall.test.yaml"), scenarios);

  const answer = panel(page, "Scratchpad").getByRole("status");
  await page.getByRole("textbox", { name: "Expression" }).fill("hall_lamp ? 6 * 7 : -1");
  await eventually(() => answer.innerText(), "-1");
  await server.perform("motion", "turn_on");
  await eventually(() => answer.innerText(), "42");
  await page.getByRole("textbox", { name: "Expression" }).fill("hall_lump + 1");
  await answer.getByText("hall_lump").waitFor();
});

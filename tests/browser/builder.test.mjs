/** The forms for rules and other entries, on simulated devices. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { add, choose, chooseSubject, confirmReview, dialog, part, review, save } from "./builder.mjs";
import { browserTest, eventually, ownNetworkTest, PHONE, ROOT } from "./harness.mjs";

const HOUSE = `# The hall.
adapters: {hub: {type: simulated}}

devices:
  motion: {adapter: hub, name: Motion, class: motion, area: Hall, initial: off}
  lux:    {adapter: hub, name: Daylight, kind: number, unit: lx, initial: 10}
  lamp:   {adapter: hub, name: Lamp, kind: dimmer, area: Hall, initial: off}
  door:   {adapter: hub, name: Door lock, class: lock, initial: on}

switches:
  scene: {kind: select, options: [day, night]}

rules:
  # Since May.
  hall:
    when: 'motion'   # the new sensor
    if: lux < 30
    then: [turn_on: lamp]
`;

const button = (scope, name) => scope.getByRole("button", { name });
const field = (scope, name) => scope.getByRole("textbox", { name, exact: true });
const list = (scope, name) => scope.getByRole("combobox", { name, exact: true });
const disk = (server, file = "house.yaml") => String(server.read(file));

browserTest(
  "a rule with nested conditions, a timed option and branches is built on a phone",
  async ({ start, open }) => {
    const server = await start(HOUSE);
    const page = await open(server, "#/rules", PHONE);
    await page.getByRole("link", { name: "New rule" }).tap();
    await field(page, "Name").fill("Night light");
    await button(page, "Review").tap();
    await part(page, "When").getByText("Fill this in").waitFor();

    const when = part(page, "When");
    await button(when, "Choose…").tap();
    await dialog(page).getByRole("heading", { name: "Hall" }).waitFor();
    await server.perform("lux", "set", { value: 12 });
    await button(dialog(page), /Daylight.*12\slx/).tap();
    await field(when, "Value").fill("20");
    await when.getByRole("img", { name: "true now" }).waitFor();
    await server.perform("lux", "set", { value: 25 });
    await when.getByRole("img", { name: "false now" }).waitFor();
    await choose(button(when, "Options of this condition"), "For");
    await add(when, "condition", "Any of these");
    await choose(button(when, "Add condition").first(), "A device or a value");
    await chooseSubject(when, "scene");
    await list(when, "Value").selectOption("night");
    await choose(button(when, "Add condition").first(), "On days");
    await list(when, "On days").fill("mon..sun");
    await eventually(() => when.getByRole("img", { name: "true now" }).count(), 2);

    const then = part(page, "Then");
    await add(then, "action", "Choose");
    await chooseSubject(then, "Motion");
    await choose(button(then, "Add action").first(), "Set");
    await choose(button(then, "Choose what to set"), "Lamp");
    await field(then, "Brightness of Lamp").fill("40");
    await choose(button(then, "Options of this action").last(), "Otherwise");
    await choose(button(then.getByRole("group", { name: "Otherwise" }), "Add action"), "Notify");
    await field(then, "Notify").fill("Dark: 5 #1");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    await save(page);

    await part(page, "Actions").getByText("lamp to brightness: 40").waitFor();
    assert.equal(
      disk(server),
      `${HOUSE}  night_light:
    when:
      - test: lux < 20
        for: 5m
      - any:
          - scene == "night"
          - days: mon..sun
    then:
      - choose:
          - if: motion
            then:
              - set:
                  lamp:
                    brightness: 40
        else:
          - notify: "Dark: 5 #1"
`,
    );
  },
);

browserTest(
  "an edit changes only its own bytes, and the version before can be compared and restored",
  async (scene) => {
    const bytes = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
    const server = await scene.start({ "house.yaml": bytes(HOUSE) });
    const page = await scene.open(server, "#/rules/hall");
    await page.getByRole("link", { name: "Edit", exact: true }).click();
    await list(part(page, "When"), "State").selectOption("is still");
    await field(part(page, "Only if"), "Value").fill("5");
    await save(page);
    assert.deepEqual(
      server.read("house.yaml"),
      bytes(HOUSE.replace("'motion'", "'not motion'").replace("< 30", "< 5")),
    );

    await page.getByRole("link", { name: "Editor" }).click();
    await button(page, "Earlier versions").click();
    await dialog(page).locator("ins", { hasText: "lux < 30" }).waitFor();
    await dialog(page).locator("del", { hasText: "lux < 5" }).waitFor();
    await button(page, "Restore").click();
    await page.getByText("Not saved").waitFor();
    await button(page, "Save").click();
    await eventually(() => server.read("house.yaml"), bytes(HOUSE));
  },
);

browserTest("the review tells what a save will do at once, and in shadow nothing is sent", async ({ start, open }) => {
  const server = await start(HOUSE);
  const page = await open(server, "#/new/rules");
  await field(page, "Name").fill("dusk");
  await chooseSubject(part(page, "When"), "Daylight");
  await field(page, "Value").fill("50");
  for (const [action, device] of [
    ["Turn on", "Lamp"],
    ["Turn off", "Door lock"],
  ]) {
    await add(part(page, "Then"), "action", action);
    await chooseSubject(part(page, "Then"), device);
  }
  await review(page);
  await part(page, "At once").getByText("lamp was told to go on").waitFor();
  await part(page, "At once")
    .getByText(/door.*held back/)
    .waitFor();
  assert.equal(await server.state("lamp"), false);

  await page.getByRole("checkbox", { name: "In shadow" }).check();
  await part(page, "At once")
    .getByText(/lamp.*the rule is in shadow/)
    .first()
    .waitFor();
  await confirmReview(page);
  await page.getByText("In shadow: it sends nothing").waitFor();
  assert.deepEqual([await server.state("lamp"), await server.state("door")], [false, true]);
});

const AGE_JOURNAL = "import packed_rows, sys; packed_rows.age_journal(sys.argv[1], 3 * 86_400_000)";

browserTest(
  "a journal that is days old gives the last run, last week, and the editor's replay",
  async ({ start, open }) => {
    const server = await start(HOUSE);
    await server.perform("motion", "turn_on");
    await eventually(() => server.state("lamp"), true);
    await server.stop();
    execFileSync("python3", ["-B", "-c", AGE_JOURNAL, path.join(server.data, "state.db")], {
      cwd: path.join(ROOT, "tests/e2e"),
    });
    await server.start();
    const page = await open(server, "#/rules/hall");
    await page.getByRole("link", { name: /Hall.*ran 3d ago/ }).waitFor();

    await page.getByRole("link", { name: "Edit", exact: true }).click();
    await field(part(page, "Only if"), "Value").fill("5");
    await review(page);
    const dropped = part(page, "Last week").locator("summary", { hasText: "Would not send lamp on" });
    const age = Date.now() - Date.parse(await dropped.locator("time").getAttribute("datetime"));
    assert.equal(Math.floor(age / 86_400_000), 3);
    await confirmReview(page);

    await page.getByRole("link", { name: "Editor" }).click();
    await field(page, "Text of house.yaml").press("Control+End");
    await page.keyboard.insertText("  greet: {on: {changed: motion, to: on}, then: [notify: Hello]}\n");
    await button(page, "Replay first").click();
    await part(page, "Replay")
      .getByText(/1 difference in.*Edits that were saved earlier make 1 difference/s)
      .waitFor();
    await button(part(page, "Replay"), "Day").click();
    await part(page, "Replay").getByText("No difference").waitFor();
  },
);

browserTest(
  "what has no form is YAML or an expression in its place, and nothing typed is lost",
  async ({ start, open }) => {
    const server = await start({
      "house.yaml": `${HOUSE.replace("lux < 30", "lux < 30 or lamp")}    reset:\n      - http: !secret hook\n`,
      "secrets.yaml": "hook: http://127.0.0.1:1/hook",
    });
    const before = disk(server);
    const page = await open(server, "#/edit/rules/hall");
    assert.equal(await field(page, "Send an HTTP request as YAML").inputValue(), "!secret hook");
    await field(part(page, "Only if"), "Expression").fill("lux < 30 or lmap");
    await part(page, "Only if").getByText('did you mean "lamp"?').waitFor();
    await button(page, "Undo").click();

    await choose(button(part(page, "When"), "Options of this condition"), "Edit as YAML");
    await field(page, "condition as YAML").fill("test: [motion");
    await page.getByText("This is not YAML yet").waitFor();
    await button(page, "Review").click();
    assert.equal(await field(page, "condition as YAML").inputValue(), "test: [motion");
    await field(page, "condition as YAML").fill("test: motion # still it\nlinger: 2m");
    await page.getByRole("link", { name: "Home" }).click();
    await page.goBack();
    await save(page);
    const when = "when:   # the new sensor\n      test: motion # still it\n      linger: 2m";
    assert.equal(disk(server), before.replace("when: 'motion'   # the new sensor", when));
  },
);

browserTest(
  "an edit made elsewhere meanwhile is kept, and one of the same rule is pointed out",
  async ({ start, open }) => {
    const server = await start(HOUSE);
    const page = await open(server, "#/edit/rules/hall");
    await field(page, "Name").fill("entry");
    await review(page);
    const theirs = `${HOUSE.replace("[turn_on: lamp]", "[toggle: lamp]")}# Theirs.\n`;
    server.write("house.yaml", theirs);
    await button(dialog(page), "Save").click();
    await dialog(page).getByText("Somebody else has changed this rule meanwhile.").waitFor();
    assert.equal(disk(server), theirs);
    await confirmReview(page);
    assert.equal(disk(server), `${HOUSE.replace("  hall:", "  entry:")}# Theirs.\n`);

    await page.getByRole("link", { name: "Edit", exact: true }).click();
    await choose(button(page, "Options of this rule"), "Delete this rule");
    await confirmReview(page);
    await page.getByText("There are no rules yet").waitFor();
  },
);

browserTest("a pack from the gallery, a switch, a variable and a group get their forms", async ({ start, open }) => {
  const server = await start(HOUSE);
  const page = await open(server, "#/gallery");
  const question = (name) => page.getByRole("group", { name, exact: true });
  await page.getByRole("link", { name: "Use Motion light" }).click();
  await chooseSubject(question("Motion"), "Motion");
  await chooseSubject(question("Lights"), "Lamp");
  await field(page, "Brightness").fill("500");
  await question("Brightness").getByText(/100/).waitFor();
  await field(page, "Brightness").fill("50");
  await save(page);
  await button(page, "Motion light pack").waitFor();

  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Add switch" }).click();
  await field(page, "Name").fill("lamp");
  await list(page, "Kind").selectOption("number");
  await field(page, "Max").fill("9");
  await page.getByText(/lamp.*(twice|taken|already)/).waitFor();
  await field(page, "Name").fill("Dial");
  await save(page);
  await page.getByRole("link", { name: "Add variable" }).click();
  await field(page, "Name").fill("code");
  await field(page, "Initial").fill('"007"');
  await save(page);
  await page.getByRole("link", { name: "Add group" }).click();
  await field(page, "Name").fill("Either");
  await chooseSubject(page, "Lamp");
  await choose(button(page, "Add to Members"), "Door lock");
  await field(page, "At most").fill("1");
  await save(page);

  await page.goto(`${server.url}#/edit/variables/code`);
  await question("Name").getByText("code", { exact: true }).waitFor();
  assert.equal(await field(page, "Name").count(), 0);

  assert.equal(await server.value("code"), "007");
  await assert.rejects(server.perform("dial", "set", { value: 10 }), /highest/);
  await assert.rejects(server.perform("lamp", "turn_on"), /either/);
  assert.match(disk(server), /packs:\n {2}motion_light:\n {4}use: home\/motion_light\n {4}with:\n {6}motion: motion\n/);
});

// Some of them name hubs, which must not be reached.
ownNetworkTest("opening and saving every rule of every example changes no byte", async ({ start, open }) => {
  const top = path.join(ROOT, "examples");
  // The program that embeds the engine has an adapter of its own.
  const houses = fs
    .readdirSync(top, { recursive: true })
    .filter((name) => /(?<!^embedding.*)\/house\.yaml$/.test(name));
  const server = await start(HOUSE);
  const page = await open(server, "#/home");
  // The loader and the past are other tests' subjects, and a process for each of these would take minutes.
  await page.route(/api\/v1\/(check|preview|replay|hindsight|hub\/services)$/, (route) =>
    route.fulfill({ json: { diagnostics: [] } }),
  );
  server.write("secrets.yaml", "hass_token: a-token-that-no-hub-knows");
  let count = 0;
  for (const house of houses) {
    const bytes = fs.readFileSync(path.join(top, house));
    if (!/^rules:/m.test(bytes)) continue;
    const hubs = path.join(top, path.dirname(house), "hubs.yaml");
    server.write("hubs.yaml", fs.existsSync(hubs) ? fs.readFileSync(hubs) : "{}");
    const folder = path.join(top, path.dirname(house));
    const scripts = fs.readdirSync(folder).filter((name) => name.endsWith(".lamp"));
    server.write("all.lamp", scripts.map((name) => fs.readFileSync(path.join(folder, name))).join("\n"));
    server.write("house.yaml", bytes);
    await server.call("reload");
    for (const rule of (await server.call("rules")).filter((each) => /^\w+$/.test(each.name))) {
      await page.goto(`${server.url}#/edit/rules/${rule.name}`);
      await part(page, "Then").waitFor();
      await save(page);
      assert.deepEqual(server.read("house.yaml"), bytes, `${house}: ${rule.name}`);
      count += 1;
    }
  }
  assert.ok(count > 30, `only ${count} rules`);
});

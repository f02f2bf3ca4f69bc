/** From an empty folder to a house, and the hubs and tokens that are added later. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { startBroker } from "./broker.mjs";
import { add, choose, chooseSubject, confirmReview, dialog, part, save } from "./builder.mjs";
import { browserTest, eventually, ownNetworkTest, PHONE, waitUntil } from "./harness.mjs";

const button = (page, name) => page.getByRole("button", { name });
const field = (page, name) => page.getByRole("textbox", { name, exact: true });
const statusWith = async (server, token) =>
  (await fetch(`${server.url}api/v1/entities`, { headers: { Authorization: `Bearer ${token}` } })).status;

browserTest(
  "the tutorial: just trying it gives the sample house in the browser's time zone, and a rule is built",
  async ({ start, open }) => {
    const server = await start({});
    const page = await open(server, "#/rules", { timezoneId: "Asia/Tokyo" });
    await button(page, "Just try it").click();
    await button(page, "Create the house").click();
    await page.getByRole("link", { name: "See your devices" }).click();
    await page.getByRole("switch", { name: "motion" }).click();
    await page.getByRole("switch", { name: "lamp", checked: true }).waitFor();
    assert.equal((await server.call("systime")).timezone, "Asia/Tokyo");

    await page.getByRole("link", { name: "Rules" }).click();
    await page.getByRole("link", { name: "New rule" }).click();
    await field(page, "Name").fill("Welcome");
    await chooseSubject(part(page, "When"), "guests");
    await add(part(page, "Then"), "action", "Notify");
    await field(page, "Notify").fill("The guests are here.");
    await save(page);
    await page.getByRole("link", { name: "Home" }).click();
    await page.getByRole("switch", { name: "guests" }).click();
    await part(page, "Messages").getByText("The guests are here.").waitFor();
    assert.match(
      execFileSync(process.env.LAMPLIGHTER, ["test", server.house], { encoding: "utf8" }),
      /2 passed, 0 failed/,
    );
  },
);

ownNetworkTest("beyond loopback it takes the code, and ends with an admin token", async ({ start, open }) => {
  const server = await start({}, { address: "0.0.0.0" });
  const [, code] = await waitUntil(() => /set-up code is (\S+)/.exec(server.log), "the code");
  // A name that the server cannot know, as a container's host has. Chromium takes it for loopback.
  const page = await open({ url: server.url.replace("127.0.0.1", "pi.localhost") }, "", PHONE);
  await field(page, "Set-up code").fill("0000-0000-0000-0000");
  await button(page, "Begin").tap();
  await page.getByText("That code was not accepted.").waitFor();
  await field(page, "Set-up code").fill(code);
  await button(page, "Begin").tap();
  await button(page, "Just try it").tap();
  const token = await field(page, "Admin token").inputValue();
  await button(page, "Create the house").tap();
  await page.getByRole("heading", { name: "Your house is running" }).waitFor();
  assert.equal(await field(page, "Admin token").inputValue(), token);

  assert.deepEqual([await statusWith(server, code), await statusWith(server, token)], [401, 200]);
  assert.equal(`${server.log}${server.read("house.yaml")}`.includes(token), false);
  assert.equal(fs.statSync(path.join(server.house, "secrets.yaml")).mode & 0o777, 0o600);
  await page.reload();
  await page.getByRole("link", { name: "Settings" }).tap();
  await part(page, "Tokens").getByText("this browser uses it").waitFor();
});

ownNetworkTest("a house on Mosquitto is set up, and gets a rule that works", async ({ start, open, defer }) => {
  const server = await start({});
  const password = 'p"a${{ss}} #1';
  const [users, settings] = ["users", "broker.conf"].map((name) => path.join(server.house, "..", name));
  execFileSync("mosquitto_passwd", ["-b", "-c", users, "home", password]);
  fs.writeFileSync(settings, `user root\nlistener 1883 127.0.0.1\nallow_anonymous true\npassword_file ${users}\n`);
  const page = await open(server);
  await button(page, "MQTT").click();
  await field(page, "Address").fill("127.0.0.1");
  await button(page, "Test the connection").click();
  await page.getByText(/It did not connect: .*refused/).waitFor();

  const { publish, retained } = await startBroker(defer, ["-c", settings]);
  const devices = [
    {
      friendly_name: "Hall lamp",
      exposes: [
        {
          type: "switch",
          features: [{ type: "binary", name: "state", property: "state", access: 7, value_on: "ON", value_off: "OFF" }],
        },
      ],
    },
    {
      friendly_name: "Hall/door",
      exposes: [{ type: "binary", name: "contact", property: "contact", access: 1, value_on: false, value_off: true }],
    },
  ].map(({ exposes, ...rest }, at) => ({
    ...rest,
    ieee_address: `0x0${at}`,
    type: "Router",
    supported: true,
    definition: { exposes },
  }));
  publish("zigbee2mqtt/bridge/state", '{"state": "online"}', "-r");
  publish("zigbee2mqtt/bridge/devices", JSON.stringify(devices), "-r");
  publish("zigbee2mqtt/Hall lamp", '{"state": "OFF"}', "-r");
  publish("zigbee2mqtt/Hall/door", '{"contact": true}', "-r");
  await field(page, "User").fill("home");
  await field(page, "Password").fill("wrong");
  await button(page, "Test the connection").click();
  await page.getByText(/It did not connect: .*(authori|password)/i).waitFor();
  assert.equal(await button(page, "Create the house").isDisabled(), true);
  assert.deepEqual(fs.readdirSync(server.house), []);

  await field(page, "Password").fill(password);
  await page.getByRole("combobox", { name: "Zigbee2mqtt" }).selectOption("true");
  await button(page, "Test the connection").click();
  await page.getByRole("list", { name: "Devices" }).getByText("Hall lamp").waitFor();
  await button(page, "Create the house").click();
  await page.getByRole("link", { name: "Build a rule" }).click();

  await field(page, "Name").fill("Door light");
  await chooseSubject(part(page, "When"), "Hall/door");
  await part(page, "When").getByRole("img", { name: "false now" }).waitFor();
  await add(part(page, "Then"), "action", "Turn on");
  await chooseSubject(part(page, "Then"), "Hall lamp");
  await add(part(page, "Then"), "action", "Publish");
  await field(page, "Publish").fill("hall/seen");
  for (const option of ["Payload", "Retain"]) await choose(button(page, "Options of this action").last(), option);
  await field(page, "Payload").fill("somebody");
  await save(page);
  await page.getByRole("heading", { name: "Door light" }).waitFor();

  publish("zigbee2mqtt/Hall/door", '{"contact": false}');
  assert.equal(retained("hall/seen"), "somebody");
  await eventually(
    async () => (await server.call("why/hall_lamp")).events.some(({ kind }) => kind === "commanded"),
    true,
  );
  assert.match(
    String(server.read("house.yaml")),
    /devices:\n {2}hall_door: broker>Hall\/door\n {2}hall_lamp: broker>Hall lamp\n/,
  );
  assert.equal(String(server.read("house.yaml")).includes("{{ss"), false);
});

ownNetworkTest("a hub is added and removed, but not while a rule needs it", async ({ start, open, defer }) => {
  await startBroker(defer);
  const house = "# Mine.\nswitches: {lamp: {}}\n";
  const server = await start(house);
  const page = await open(server, "#/settings");
  await part(page, "Hubs").getByRole("link", { name: "MQTT" }).click();
  await field(page, "Address").fill("127.0.0.1");
  await save(page);
  await part(page, "Hubs").getByText("connected", { exact: true }).waitFor();

  server.write("more.yaml", "rules: {echo: {on: {mqtt: a}, then: [publish: b]}}");
  await page.getByRole("link", { name: "Edit broker" }).click();
  await choose(button(page, "Options of this hub"), "Delete this hub");
  await dialog(page).getByText("The house would not take this").first().waitFor();
  assert.equal(await button(dialog(page), "Delete").getAttribute("aria-disabled"), "true");
  await button(dialog(page), "Back").click();

  fs.rmSync(path.join(server.house, "more.yaml"));
  await choose(button(page, "Options of this hub"), "Delete this hub");
  await confirmReview(page);
  assert.equal(String(server.read("house.yaml")), `${house}adapters: {}\n`);
});

browserTest("tokens are added and revoked, and the last admin cannot be", async ({ start, open }) => {
  const server = await start("switches: {lamp: {}}");
  const page = await open(server, "#/settings");
  page.on("dialog", (question) => question.accept());
  const addToken = async (name, scope) => {
    await field(page, "Whose token").fill(name);
    await page.getByRole("combobox", { name: "Its scope" }).selectOption(scope);
    await button(page, "Add token").click();
    return field(page, `Token of ${name}`).inputValue();
  };
  server.token = await addToken("owner", "admin");
  await page.getByText("this browser uses it").waitFor();
  const token = await addToken("panel", "control");
  const panel = await open(server, `?token=${token}#/home`);
  await panel.getByRole("switch", { name: "lamp" }).click();
  await eventually(() => server.state("lamp"), true);

  await button(page, "Revoke owner").click();
  await page.getByText("This is the only admin token.").waitFor();

  server.write("broken.yaml", "rulez:");
  await button(page, "Revoke panel").click();
  await page.getByText("It still works, because the house cannot load its files").waitFor();
  fs.rmSync(path.join(server.house, "broken.yaml"));
  await button(panel, "Log in").waitFor();
  assert.equal(await statusWith(server, token), 401);
});

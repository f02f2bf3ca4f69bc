/** From an empty folder to a rule, against a real Home Assistant that test_moving.py starts and names in the environment. */

import assert from "node:assert/strict";
import { add, choose, chooseSubject, confirmReview, part, review } from "../browser/builder.mjs";
import { browserTest, eventually } from "../browser/harness.mjs";
import { HASS_TOKEN, HASS_URL, hass, stateOf, turn } from "./hass.mjs";

browserTest("set-up, a first rule, and commands that Home Assistant cannot take", async ({ start, open }) => {
  for (const state of ["on", "off", "on", "off"]) await turn("input_boolean.guests", state);
  const server = await start({});
  const page = await open(server, "", { timezoneId: "Asia/Tokyo" });
  const button = (name) => page.getByRole("button", { name });
  const field = (name) => page.getByRole("textbox", { name, exact: true });

  await button("Home Assistant").click();
  await field("Address").fill(`${HASS_URL}/lovelace/0`);
  await field("Token").fill("wrong");
  await button("Test the connection").click();
  await page.getByText("it refused the token").waitFor();
  await field("Token").fill(` ${HASS_TOKEN} `);
  await button("Test the connection").click();
  await page.getByText("Time zone: Europe/Berlin").waitFor();
  await button("Create the house").click();
  await page.getByRole("link", { name: "Import your automations" }).waitFor();
  await page.getByRole("link", { name: "Build a rule" }).click();

  await field("Name").fill("Welcome");
  await choose(part(page, "When").getByRole("button", { name: "Choose…" }), "hass>input_boolean.guests", "guests");
  await part(page, "When").getByRole("img", { name: "false now" }).waitFor();
  await add(part(page, "Then"), "action", "Call a service");
  await choose(button("Choose a service"), "Turn on light", "light.turn_on");
  await chooseSubject(part(page, "Then"), "Bed Light");
  await choose(button("Add field"), "Brightness", "brightness_pct");
  await field("Brightness").fill("20");
  await turn("input_boolean.guests", "on");
  await part(page, "When").getByRole("img", { name: "true now" }).waitFor();
  // The recorder is a moment behind.
  await eventually(async () => (await hass("history/period?filter_entity_id=input_boolean.guests"))[0].length, 6);
  await review(page);
  await part(page, "At once")
    .getByText(/welcome fired/)
    .waitFor();
  await part(page, "Last week").getByText("it would have run 3 times").waitFor();
  await part(page, "Last week")
    .getByText('light.turn_on on light.bed_light with {"brightness_pct":20}')
    .first()
    .waitFor();
  assert.equal(await stateOf("light.bed_light"), "off");
  await confirmReview(page);
  await eventually(async () => (await hass("states/light.bed_light")).attributes.brightness, 51);
  assert.equal((await server.call("systime")).timezone, "Europe/Berlin");
  assert.equal(String(server.read("house.yaml")).includes(HASS_TOKEN), false);

  await page.getByRole("link", { name: "Editor" }).click();
  await field("Expression").pressSequentially("hass>light.bed");
  await page.getByRole("option", { name: "Bed Light" }).click();
  await page.keyboard.type(".brightness");
  await eventually(() => page.locator("output").innerText(), "20");

  await page.getByRole("link", { name: "Home" }).click();
  await page.getByRole("searchbox").fill("ecobee");
  const low = page.getByRole("spinbutton", { name: "Heat below of Ecobee" });
  await low.fill("50");
  await low.press("Enter");
  await page.getByText(/Ecobee was not changed\..*from 7 to 35/).waitFor();
  await low.fill("19");
  await low.press("Enter");
  await eventually(async () => (await hass("states/climate.ecobee")).attributes.target_temp_low, 19);
  // Each is in range, and Home Assistant refuses the pair.
  await low.fill("30");
  await low.press("Enter");
  await page
    .getByRole("group", { name: "Ecobee" })
    .getByText(/A command failed.*temperature/i)
    .waitFor();
});

/** The page "Move in" against a real Home Assistant, which test_moving.py starts and names in the environment. */

import assert from "node:assert/strict";
import { browserTest, eventually, waitUntil } from "../browser/harness.mjs";
import { HASS_TOKEN, HASS_URL, stateOf, turn } from "./hass.mjs";

async function move(state) {
  await turn("input_boolean.motion", state);
  await eventually(() => stateOf("input_boolean.lamp"), state);
}

browserTest("import, back-test, shadow, take over and hand back", async ({ start, open }) => {
  await move("on");
  await move("off");
  const server = await start({
    "house.yaml": `adapters: {hass: {type: home_assistant, url: "${HASS_URL}", token: !secret hass_token}}`,
    "secrets.yaml": `hass_token: ${HASS_TOKEN}`,
  });
  const page = await open(server, "#/home");
  await page.getByRole("link", { name: "Move in" }).click();
  const step = (name) => page.getByRole("listitem", { name, exact: true });
  const hall = page.getByRole("article", { name: "Hall lamp" });

  await step("Import").getByRole("button").click();
  await step("Import").getByText("8 automations: 7 native, 1 assisted, 0 left.").waitFor();
  await hall.getByText("The automation does the job.").waitFor();

  // The recorder is a moment behind.
  await eventually(
    async () => (await server.call("moving/backtest", {})).items.some((each) => each.same_calls === 2),
    true,
  );
  await step("Back-test").getByRole("button").click();
  await hall.getByText("Back-test: agrees").waitFor();
  await hall.getByText("Evidence and text").click();
  await hall.getByRole("region", { name: "Back-test" }).getByText("2 runs and 2 calls the same").waitFor();
  await hall.getByRole("region", { name: "The automation, as imported" }).getByText("alias: Hall lamp").waitFor();
  const rule = hall.getByRole("region", { name: "The rule" });
  await rule.getByText("replaces: hass>automation.hall_lamp").waitFor();
  assert.doesNotMatch(await rule.innerText(), /hook/);

  await move("on");
  await hall.getByText("Live: agrees").waitFor();
  await hall.getByRole("list", { name: "Withheld" }).getByText("input_boolean.turn_on").waitFor();

  await page.getByRole("button", { name: "Look for trouble" }).click();
  await page.getByRole("region", { name: "Trouble" }).getByText("Nobody does anything, yet after a dropout").waitFor();
  await page.getByRole("article", { name: "Unlock" }).getByText("1 finding").waitFor();

  // The second click of the two must not hand it back.
  await hall.getByRole("button", { name: "Take over" }).dblclick({ delay: 100 });
  await hall.getByText("The rule does the job.").waitFor();
  assert.equal(await stateOf("automation.hall_lamp"), "off");
  await move("off");
  await step("Take over").getByText("1 of 8 taken over.").waitFor();

  await turn("automation.hall_lamp", "on");
  await hall.getByText("Somebody has turned the automation on again").waitFor();
  await page.getByRole("img", { name: "1 alert" }).waitFor();
  const press = (name, outcome) =>
    waitUntil(async () => {
      await hall.getByRole("button", { name }).evaluateAll((found) => found[0]?.click());
      return hall.getByText(outcome).isVisible();
    }, outcome);
  await press("Take over", "The rule does the job.");
  await press("Hand back", "The automation does the job.");
  assert.equal(await stateOf("automation.hall_lamp"), "on");
  assert.deepEqual(await server.call("alerts"), []);
});

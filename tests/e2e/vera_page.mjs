/** Set-up and Home against the simulated Vera, which test_setup.py starts and names in the environment. */

import { browserTest } from "../browser/harness.mjs";

browserTest("a Vera is set up, and a refused and an out-of-range command are told", async ({ start, open }) => {
  const page = await open(await start({}));
  await page.getByRole("button", { name: "Vera" }).click();
  await page.getByRole("textbox", { name: "Address" }).fill(process.env.VERA_URL);
  await page.getByRole("button", { name: "Test the connection" }).click();
  await page.getByText("Place: 52.52, 13.40").waitFor();
  await page.getByRole("button", { name: "Create the house" }).click();
  await page.getByRole("link", { name: "See your devices" }).click();

  await page.getByRole("searchbox").fill("thermostat");
  const setpoint = page.getByRole("spinbutton", { name: "Setpoint of Thermostat" });
  await setpoint.fill("500");
  await setpoint.press("Enter");
  await page.getByText(/Thermostat was not changed\..*out of range/).waitFor();
  await page.getByRole("searchbox").fill("kettle");
  await page.getByRole("switch", { name: "Kettle" }).click();
  await page.getByRole("group", { name: "Kettle" }).getByText("A command failed").waitFor();
});

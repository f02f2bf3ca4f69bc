/** Works the page of Lumos, the board game. */

export const DESKTOP = { viewport: { width: 1280, height: 900 } };

export function house(parameters) {
  const given = JSON.stringify({ turn_time: "1h", reveal_time: "1h", ...parameters });
  return `packs: {game: {use: lumos_board, with: ${given}}}`;
}

export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

export async function join(page, name) {
  await page.getByRole("textbox", { name: "Name" }).fill(name);
  await button(page, "Join").click();
  await button(page, `Remove ${name}`).waitFor();
}

/** Where a point of the board is in the window. */
export function onScreen(page, x, y) {
  return page.locator(".world").evaluate(
    (world, at) => {
      const point = new DOMPoint(...at).matrixTransform(world.getScreenCTM());
      return { x: point.x, y: point.y };
    },
    [x * 1000, y * 1000],
  );
}

export async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export async function holdAndMove(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y);
}

export async function drag(page, from, to) {
  await holdAndMove(page, from, to);
  await page.mouse.up();
}

/** `from` may have the `radiusX` and `radiusY` of a finger. */
export async function swipe(page, from, to) {
  const device = await page.context().newCDPSession(page);
  await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
  await device.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [to] });
  await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

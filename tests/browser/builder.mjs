/** What the tests of the forms share. */

export const part = (page, name) => page.getByRole("region", { name, exact: true });
export const dialog = (page) => page.getByRole("dialog");

/** Presses a button that opens the picker, and chooses what begins with `title`. */
export async function choose(button, title, search) {
  const page = button.page();
  await button.click();
  if (search) await dialog(page).getByRole("searchbox").fill(search);
  await dialog(page)
    .getByRole("button")
    .filter({ has: page.getByText(title, { exact: true }) })
    .first()
    .click();
  await page.locator("ll-picker").waitFor({ state: "detached" });
}

export async function chooseSubject(scope, title) {
  await choose(scope.getByRole("button", { name: "Choose…" }).first(), title, title);
}

/** Adds an `action`, a `condition` or an `event` to the outermost list in `scope`. */
export async function add(scope, noun, title) {
  await choose(scope.getByRole("button", { name: `Add ${noun}` }).last(), title);
}

export async function review(page) {
  await page.getByRole("button", { name: "Review" }).click();
  await dialog(page).locator(".primary[aria-disabled=false]").waitFor();
}

export async function confirmReview(page) {
  await dialog(page).locator(".primary[aria-disabled=false]").click();
  await page.locator("ll-entry").waitFor({ state: "detached" });
}

export async function save(page) {
  await review(page);
  await confirmReview(page);
}

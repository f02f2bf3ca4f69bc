/** The example packs of docs/views.md, which quotes them from here. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { browserTest, ROOT } from "./harness.mjs";

const COUNTER = `
variables:
  clicks: {initial: 0, type: number}

switches:
  more: {kind: button}

rules:
  count:
    on: {reported: more}
    then:
      - script: clicks += 1

feeds:
  total: clicks
`;

const CARD = `
variables:
  holder: {initial: null, private: true}
  word: {initial: lantern, private: true}

rules:
  take_card:
    on: {request: /card/take, method: POST}
    then:
      - if: trigger.viewer == null or holder != null
        then:
          - respond: {status: 409, body: {error: You cannot take the card.}}
        else:
          - script: holder = trigger.viewer

feeds:
  card: 'viewer == holder ? word : "face down"'
`;

const CARD_SCENARIOS = `
scenarios:
  - name: only the holder sees the card
    steps:
      - request: {path: /card/take, method: POST, viewer: first}
      - expect: card("first") == "lantern" and card("second") == "face down"
`;

browserTest("the manual's examples work", async ({ start, open }) => {
  const [, view] = /```js\n(.*?)```/s.exec(fs.readFileSync(path.join(ROOT, "docs/views.md"), "utf8"));
  const server = await start({
    "house.yaml": "packs: {tally: ./counter}",
    "counter/pack.yaml": COUNTER,
    "counter/view/view.js": view,
    "card/pack.yaml": CARD,
    "card/card.test.yaml": CARD_SCENARIOS,
  });
  const page = await open(server, "#/pack/tally");
  await page.getByRole("button", { name: "0 clicks" }).click();
  await page.getByRole("button", { name: "1 clicks" }).waitFor();

  const played = spawnSync(process.env.LAMPLIGHTER, ["test", path.join(server.house, "card")], { encoding: "utf8" });
  assert.equal(played.status, 0, played.stdout + played.stderr);
  assert.match(played.stdout, /1 passed/);
});

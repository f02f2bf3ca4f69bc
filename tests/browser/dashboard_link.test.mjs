/** How the pages reach the server: log-in, proxies, frames, outages, and the client that pack views get. */

import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { browserTest, eventually } from "./harness.mjs";

const LAMP = "switches: {lamp: {}}\n";
const lamp = (page) => page.getByRole("switch", { name: "lamp" });

/** Serves `server` below `prefix` and nowhere else, and at /frame a page that frames it. */
async function startProxy(server, prefix, defer) {
  const strays = [];
  const sockets = new Set();
  const inner = (request) => request.url.slice(prefix.length);
  const proxy = http.createServer((request, response) => {
    if (request.url === "/frame") {
      response.setHeader("Content-Type", "text/html");
      response.end(`<link rel="icon" href="data:,"><iframe width="700" height="600" src="${prefix}/?embed#/home">`);
    } else if (request.url.startsWith(`${prefix}/`)) {
      const { method, headers } = request;
      const onward = http.request({ host: "127.0.0.1", port: server.port, path: inner(request), method, headers });
      onward.on("response", (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)));
      request.pipe(onward.on("error", () => response.destroy()));
    } else {
      strays.push(request.url);
      response.writeHead(404).end();
    }
  });
  proxy.on("connection", (socket) => sockets.add(socket));
  proxy.on("upgrade", (request, socket) => {
    if (!request.url.startsWith(`${prefix}/`)) strays.push(request.url);
    const onward = net.connect(server.port, "127.0.0.1");
    sockets.add(onward);
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${inner(request)} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket.on("error", () => onward.destroy()).pipe(onward);
    onward.on("error", () => socket.destroy()).pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  defer(() => {
    proxy.close();
    for (const socket of sockets) socket.destroy();
  });
  return { url: `http://127.0.0.1:${proxy.address().port}`, strays };
}

browserTest("every page works in a frame, under a path prefix", async ({ start, open, defer }) => {
  const server = await start(`${LAMP}packs: {game: lights_out}`);
  const proxy = await startProxy(server, "/ingress/a1", defer);
  const page = await open(proxy, "/frame");
  const frame = page.frameLocator("iframe");
  await lamp(frame).click();
  await eventually(() => lamp(frame).isChecked(), true);
  assert.equal(await frame.getByRole("navigation", { name: "Pages" }).count(), 0);

  await page.goto(`${proxy.url}/ingress/a1/`);
  await page.getByRole("link", { name: "Lights Out" }).click();
  await page.getByRole("button", { name: "Row 1, column 1" }).click();
  await page.getByText("3 windows are lit.").waitFor();
  await page.getByRole("link", { name: "Editor" }).click();
  await page.getByRole("textbox", { name: "Text of house.yaml" }).getByText("lights_out").waitFor();
  assert.deepEqual(proxy.strays, []);
});

browserTest("a token logs in, and its scope decides what is offered", async ({ start, open }) => {
  const server = await start(`
    ${LAMP}
    access:
      tokens:
        owner: {token: owner-token-0123456789, scope: admin}
        guest: {token: guest-token-0123456789, scope: read}
  `);
  const page = await open(server, "#/home");
  const logIn = async (token) => {
    await page.getByLabel("Token").fill(token);
    await page.keyboard.press("Enter");
  };
  await logIn("wrong");
  await page.getByText("That token was not accepted.").waitFor();

  await logIn("guest-token-0123456789");
  assert.equal(await lamp(page).isDisabled(), true);
  assert.equal(await page.getByRole("link", { name: "Editor" }).count(), 0);
  await page.getByRole("button", { name: "Log out" }).click();

  await logIn("owner-token-0123456789");
  await page.getByRole("link", { name: "Editor" }).waitFor();
  await page.reload();
  await lamp(page).click();
  await eventually(() => lamp(page).isChecked(), true);

  // A token in the address is for that page alone.
  await page.goto(`${server.url}?token=guest-token-0123456789`);
  await page.getByText("Read only").waitFor();
  await page.goto(server.url);
  await page.getByRole("link", { name: "Editor" }).waitFor();
});

browserTest("after an outage the page catches up with what changed meanwhile", async ({ start, open }) => {
  const server = await start("switches: {lamp: {}, old: {}}");
  const page = await open(server, "#/home");
  await page.getByRole("switch", { name: "old" }).waitFor();
  await server.stop();
  await page.getByText("Offline.").waitFor();

  server.write("house.yaml", "switches: {lamp: {}, fresh: {initial: on}}");
  await server.start();
  await page.getByRole("switch", { name: "fresh", checked: true }).waitFor();
  assert.equal(await page.getByRole("switch", { name: "old" }).count(), 0);
  assert.equal(await page.getByText("Offline.").count(), 0);
  await server.perform("lamp", "turn_on");
  await eventually(() => lamp(page).isChecked(), true);
});

browserTest("a view has its own viewer, feeds, requests and storage, and is cleaned up", async ({ start, open }) => {
  const server = await start({
    "house.yaml": "packs: {box: ./box}",
    "box/pack.yaml": `
      variables:
        owner: {initial: null, private: true}
      feeds:
        mine: 'owner == null ? null : owner == viewer'
      rules:
        claim:
          on: {request: /claim}
          then:
            - if: owner != null and trigger.body == null
              then: [respond: {status: 409, body: {error: It is taken.}}]
              else: [script: "owner = trigger.body == null ? trigger.viewer : null"]
    `,
    "box/view/view.js": `
      export default function mount(element, client) {
        window.client = client;
        client.feed("mine", (mine) => { element.textContent = "mine: " + mine; });
        return () => client.storage.set("left", "yes");
      }
    `,
  });
  const [first, second] = [await open(server), await open(server)];
  for (const page of [first, second]) await page.getByText("mine: null").waitFor();
  await first.evaluate(() => client.request("/claim"));
  await first.getByText("mine: true").waitFor();
  await second.getByText("mine: false").waitFor();
  assert.equal(await second.evaluate(() => client.request("/claim").catch((error) => error.message)), "It is taken.");

  await first.getByRole("link", { name: "Rules" }).click();
  await eventually(() => first.evaluate(() => client.storage.get("left")), "yes");
  await first.goBack();
  await first.reload();
  await first.getByText("mine: true").waitFor();

  await second.evaluate(() => client.request("/claim", { body: { release: true } }));
  await first.getByText("mine: null").waitFor();
  assert.equal(await first.evaluate(async () => new (await client.library("three")).Vector2(3, 4).length()), 5);
});

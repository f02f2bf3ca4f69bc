// Runs the installed zigbee2mqtt with a simulated radio, and serves the orders of bridge.py on loopback.
//
//     ZIGBEE2MQTT_DATA=FOLDER node bridge.js FOLDER_OF_ZIGBEE2MQTT PORT

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { load } from "./installed.js";
import { Radio } from "./radio.js";

const { Adapter } = load("zigbee-herdsman/dist/adapter/adapter");
const { Device } = load("zigbee-herdsman/dist/controller/model");
const { findByDevice } = load("zigbee-herdsman-converters");
const { Controller } = load("zigbee2mqtt/dist/controller");

const radio = new Radio(process.env.ZIGBEE2MQTT_DATA);
Adapter.create = async () => {
  // As in a network that was paired long ago. Otherwise the bridge would set each device up in the middle of a test.
  for (const device of Device.allIterator((each) => each.type !== "Coordinator")) {
    const definition = await findByDevice(device);
    if (!definition) throw new Error(`zigbee2mqtt does not know ${device.modelID} by ${device.manufacturerName}`);
    device.meta.configured = definition.version;
  }
  return radio;
};

// The package's index.js does the same, but first looks for a git checkout to rebuild and offers a set-up page.
const controller = new Controller(
  async () => {},
  async (/** @type {number} */ status) => process.exit(status),
);
process.on("SIGTERM", (signal) => controller.stop(false, 0, signal));
await controller.start();

/** @type {Record<string, (order: any) => unknown>} */
const orders = {
  "/busy": () => radio.isBusy,
  "/report": ({ name, endpoint, cluster, attributes }) => radio.endpoint(name, endpoint).report(cluster, attributes),
  "/command": ({ name, endpoint, cluster, command, payload }) =>
    radio.endpoint(name, endpoint).command(cluster, command, payload),
  "/data_points": ({ name, values }) => radio.endpoint(name).reportDataPoints(values),
  "/announce": ({ name }) => radio.announce(name),
  "/behave": ({ name, traits }) => radio.behave(name, traits),
};

const server = createServer(async (request, response) => {
  try {
    response.end(JSON.stringify(orders[request.url](await json(request)) ?? null));
  } catch (error) {
    response.writeHead(400).end(error.stack);
  }
});
await once(server.listen(Number(process.argv[3]), "127.0.0.1"), "listening");

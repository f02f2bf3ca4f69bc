// Prints a `bridge/devices` payload that has a device for every definition that the installed bridge knows.
//
//     node definitions.js FOLDER_OF_ZIGBEE2MQTT [FILE]
//
// The bridge's own code writes the entries. Exposes that depend on the device are those of the converters' "dummy
// device", which stands for all variants of a model. A device has the endpoints that its definition names, or else
// endpoint 1, and no clusters.
//
// FILE gets what the payload does not tell: for each device's name, the properties that a converter would take in a
// `/set` message.

import { writeFileSync } from "node:fs";
import { load } from "./installed.js";

const { Endpoint } = load("zigbee-herdsman/dist/controller/model");
const { prepareDefinition } = load("zigbee-herdsman-converters");
const { default: definitions } = load("zigbee-herdsman-converters/devices/index");
const { default: Bridge } = load("zigbee2mqtt/dist/extension/bridge");
const { default: Device } = load("zigbee2mqtt/dist/model/device");

/** @param {number} ID */
function bareEndpoint(ID) {
  return Object.assign(Endpoint.create(ID, 260, 0, [], [], 0, ""), { getDevice: () => ({}) });
}

/**
 * @param {any} definition
 * @param {number} number Counts from 1, and gives the device its addresses.
 * @param {string} name
 */
function deviceOf(definition, number, name) {
  const fingerprint = definition.fingerprint?.[0];
  const zigbee = {
    isDummyDevice: true,
    ieeeAddr: `0x${number.toString(16).padStart(16, "0")}`,
    networkAddress: number,
    type: fingerprint?.type ?? "Router",
    modelID: fingerprint?.modelID ?? definition.zigbeeModel?.[0],
    manufacturerName: fingerprint?.manufacturerName,
    interviewState: "SUCCESSFUL",
    meta: {},
    endpoints: [bareEndpoint(1)],
    getEndpoint: bareEndpoint,
  };
  const named = new Set(Object.values(definition.endpoint?.(zigbee) ?? {}));
  if (named.size > 0) zigbee.endpoints = [...named].sort((a, b) => a - b).map(bareEndpoint);
  return Object.defineProperties(new Device(zigbee), {
    definition: { value: definition },
    options: { value: { friendly_name: name } },
  });
}

/**
 * As the bridge looks a converter up: by the property less its endpoint's name. One without keys takes any.
 * @param {any[]} converters
 * @param {{property: string, endpoint?: string}} expose
 */
function hasConverter(converters, { property, endpoint }) {
  const key = endpoint ? property.replace(new RegExp(`_${endpoint}$`), "") : property;
  return converters.some(
    (each) => each.convertSet && (each.key?.includes(key) ?? true) && (each.endpoints?.includes(endpoint) ?? true),
  );
}

/** @param {any} device */
function convertedProperties(device) {
  return device
    .exposes()
    .flatMap((expose) => (expose.property ? expose : expose.features))
    .filter((expose) => hasConverter(device.definition.toZigbee, expose))
    .map((expose) => expose.property);
}

const names = new Set();
const devices = definitions.map(prepareDefinition).map((definition, index) => {
  // In a topic, these characters would be a level or a wildcard.
  const plain = `${definition.vendor} ${definition.model}`.replace(/[/+#]/g, "_");
  const name = names.has(plain) ? `${plain} ${index + 1}` : plain;
  names.add(name);
  return deviceOf(definition, index + 1, name);
});

await Bridge.prototype.publishDevices.call({
  zigbee: { devicesIterator: () => devices },
  mqtt: { publish: (_topic, payload) => console.log(payload) },
  getDefinitionPayload: Bridge.prototype.getDefinitionPayload,
});

if (process.argv[3]) {
  const converted = Object.fromEntries(devices.map((device) => [device.name, convertedProperties(device)]));
  writeFileSync(process.argv[3], JSON.stringify(converted));
}

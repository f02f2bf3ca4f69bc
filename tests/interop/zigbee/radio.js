// A stand-in for zigbee-herdsman's adapter, with the devices at the other end of it.
//
// Two files in the data folder outlive a kill, as devices do: network.json has the devices and what they remember, and
// frames.jsonl what they were sent.

import { EventEmitter } from "node:events";
import { appendFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { decodeDataPoint, encodeDataPoint } from "./data-points.js";
import { firmwares } from "./firmwares.js";
import { load } from "./installed.js";

const { Zcl, Zdo } = load("zigbee-herdsman");
const { Adapter } = load("zigbee-herdsman/dist/adapter/adapter");
const { Device, Group } = load("zigbee-herdsman/dist/controller/model");

/** Milliseconds from a frame to its acknowledgement, and from that to the device's reaction. */
const LATENCY = 20;
/** Commands that the bridge sends by itself, at times that a test cannot foresee. */
const HOUSEKEEPING = new Set(["defaultRsp", "mcuSyncTime", "mcuGatewayConnectionStatus", "mcuVersionRequest"]);

/**
 * @typedef {Record<string, any>} Values
 * @typedef {Partial<Record<"quiet" | "paused" | "jammed" | "unreachable" | "no_route", boolean>>} Traits
 *   See `Bridge.behave`.
 * @typedef {object} Memory What one endpoint remembers.
 * @property {Record<string, Values>} attributes By cluster.
 * @property {Record<string, Record<string, Values>>} scenes Attributes, by "group/scene".
 * @typedef {object} Member One device in network.json.
 * @property {string} name
 * @property {string} ieee
 * @property {number} address
 * @property {string | null} firmware A key of `firmwares`.
 * @property {Record<string, {type: string, value: any, step: number}>} data_points
 * @property {Record<string, Memory>} endpoints
 * @property {Traits} traits
 */

/** One endpoint of a simulated device. */
export class Endpoint {
  #radio;
  #activity = 0;

  /**
   * @param {Radio} radio
   * @param {Member} device
   * @param {number} id
   */
  constructor(radio, device, id) {
    this.#radio = radio;
    this.device = device;
    this.id = id;
    this.memory = device.endpoints[id];
  }

  get #customClusters() {
    return Device.byIeeeAddr(this.device.ieee)?.customClusters ?? {};
  }

  /**
   * @param {string} cluster
   * @param {string | number} key
   */
  #attribute(cluster, key) {
    return Zcl.Utils.getClusterAttribute(Zcl.Utils.getCluster(cluster, undefined, this.#customClusters), key);
  }

  /**
   * Hands the bridge a frame from this endpoint.
   * @param {{type: number, direction?: number, sequence?: number}} header
   * @param {string} cluster
   * @param {string | number} command
   * @param {unknown} payload
   */
  #transmit({ type, direction = Zcl.Direction.SERVER_TO_CLIENT, sequence }, cluster, command, payload) {
    const number = sequence ?? this.#radio.nextSequence();
    const custom = this.#customClusters;
    const frame = Zcl.Frame.create(type, direction, true, undefined, number, command, cluster, payload, custom);
    const data = frame.toBuffer();
    const packet = {
      address: this.device.address,
      endpoint: this.id,
      destinationEndpoint: 1,
      clusterID: frame.cluster.ID,
      header: Zcl.Header.fromBuffer(data),
      data,
      linkquality: 120,
      groupID: 0,
      wasBroadcast: false,
    };
    this.#radio.emit("zclPayload", packet);
    return packet;
  }

  /**
   * @param {string} cluster
   * @returns {Values}
   */
  values(cluster) {
    return this.memory.attributes[cluster] ?? {};
  }

  /**
   * Changes attributes without a word to the bridge.
   * @param {string} cluster
   * @param {Values} values
   */
  store(cluster, values) {
    this.memory.attributes[cluster] = { ...this.values(cluster), ...values };
    this.#radio.save();
  }

  /**
   * Changes attributes as the result of a command, which a `quiet` device keeps to itself.
   * @param {string} cluster
   * @param {Values} values
   */
  change(cluster, values) {
    if (this.device.traits.quiet) this.store(cluster, values);
    else this.report(cluster, values);
  }

  /**
   * @param {string} cluster
   * @param {Values} values
   */
  report(cluster, values) {
    const records = Object.entries(values).map(([name, attrData]) => {
      const attribute = this.#attribute(cluster, name);
      if (!attribute) throw new Error(`${cluster} has no attribute ${name}`);
      return { attrId: attribute.ID, dataType: attribute.type, attrData };
    });
    this.store(cluster, values);
    this.#transmit({ type: Zcl.FrameType.GLOBAL }, cluster, "report", records);
  }

  /**
   * Sends a command of the cluster's client side, as a remote does, or of its server side, as a lock does.
   * @param {string} cluster
   * @param {string} command
   * @param {Values} payload
   */
  command(cluster, command, payload) {
    const { commands } = Zcl.Utils.getCluster(cluster, undefined, this.#customClusters);
    const direction = command in commands ? Zcl.Direction.CLIENT_TO_SERVER : Zcl.Direction.SERVER_TO_CLIENT;
    this.#transmit({ type: Zcl.FrameType.SPECIFIC, direction }, cluster, command, payload);
  }

  /**
   * Sends a frame for each, since many of the bridge's converters read only a frame's first data point.
   * @param {Values} values By number.
   */
  reportDataPoints(values) {
    for (const [number, value] of Object.entries(values)) {
      const point = this.device.data_points[number];
      if (!point) throw new Error(`${this.device.name} has no data point ${number}`);
      point.value = value;
      this.#radio.save();
      const dpValues = [encodeDataPoint(Number(number), point.type, value)];
      this.command("manuSpecificTuya", "dataReport", { seq: this.#radio.nextSequence(), dpValues });
    }
  }

  /** Ends the movement that is under way, where it is. */
  halt() {
    this.#activity += 1;
  }

  /**
   * Calls `step` every `interval` milliseconds, with `count` values that lead evenly from `from` to `to`. A later
   * movement or `halt` ends it.
   * @param {{from: number, to: number, count: number, interval: number}} way
   * @param {(value: number) => void} step
   */
  async move({ from, to, count, interval }, step) {
    const activity = ++this.#activity;
    for (let done = 1; done <= count; done += 1) {
      await this.#radio.elapse(this.device, interval);
      if (activity !== this.#activity) return;
      step(Math.round(from + ((to - from) * done) / count));
    }
  }

  /**
   * The frame's payload as frames.jsonl has it, with names in place of numbers where there are any.
   * @param {any} frame
   */
  describe({ cluster, command, header, payload }) {
    const name = (/** @type {number} */ id) => this.#attribute(cluster.name, id)?.name ?? id;
    if (header.isGlobal && command.name === "read") return payload.map(({ attrId }) => name(attrId));
    if (header.isGlobal && command.name === "write") {
      return Object.fromEntries(payload.map(({ attrId, attrData }) => [name(attrId), attrData]));
    }
    if (payload.dpValues) return Object.fromEntries(payload.dpValues.map((each) => [each.dp, decodeDataPoint(each)]));
    return payload;
  }

  /**
   * Starts to carry a frame out.
   * @param {any} frame
   */
  obey(frame) {
    const payload = this.describe(frame);
    if (frame.header.isGlobal) {
      if (frame.command.name === "write") this.store(frame.cluster.name, payload);
      return;
    }
    const handler = firmwares[this.device.firmware]?.[`${frame.cluster.name}.${frame.command.name}`];
    if (!handler) return;
    this.#radio.track(async () => {
      await this.#radio.elapse(this.device, LATENCY);
      await handler(this, payload);
      this.#radio.save();
    });
  }

  /**
   * Answers a read from the attributes, and all else with success.
   * @param {any} frame
   */
  answer({ cluster, command, header, payload }) {
    const { GLOBAL, SPECIFIC } = Zcl.FrameType;
    const { SUCCESS, UNSUPPORTED_ATTRIBUTE } = Zcl.Status;
    const reply = (type, name, body) =>
      this.#transmit({ type, sequence: header.transactionSequenceNumber }, cluster.name, name, body);
    if (header.isGlobal && command.name === "read") {
      const records = payload.map(({ attrId }) => {
        const attribute = this.#attribute(cluster.name, attrId);
        const attrData = this.values(cluster.name)[attribute?.name];
        if (attrData === undefined) return { attrId, status: UNSUPPORTED_ATTRIBUTE };
        return { attrId, status: SUCCESS, dataType: attribute.type, attrData };
      });
      return reply(GLOBAL, "readRsp", records);
    }
    if (header.isGlobal) {
      const isAnswered = ["write", "configReport"].includes(command.name);
      return isAnswered ? reply(GLOBAL, `${command.name}Rsp`, [{ status: SUCCESS }]) : undefined;
    }
    if (command.response !== undefined) {
      // Two of the scene responses spell their members differently from the requests.
      const body = { ...payload, groupId: payload.groupid, sceneId: payload.sceneid, status: SUCCESS };
      return reply(SPECIFIC, command.response, body);
    }
    if (header.frameControl.disableDefaultResponse) return undefined;
    return reply(GLOBAL, "defaultRsp", { cmdId: command.ID, statusCode: SUCCESS });
  }
}

export class Radio extends EventEmitter {
  hasZdoMessageOverhead = true;
  manufacturerID = 0;
  #folder;
  /** @type {{coordinator: string, devices: Member[], groups: Record<string, string>}} */
  #network;
  /** @type {Endpoint[]} */
  #endpoints;
  #sequence = 0;
  #tasks = 0;
  /** @type {Map<Member, (() => void)[]>} The tasks that wait for a paused device. */
  #paused = new Map();

  /** @param {string} folder The bridge's data folder. */
  constructor(folder) {
    super();
    this.#folder = folder;
    this.#network = JSON.parse(readFileSync(path.join(folder, "network.json"), "utf8"));
    this.#endpoints = this.#network.devices.flatMap((device) =>
      Object.keys(device.endpoints).map((id) => new Endpoint(this, device, Number(id))),
    );
  }

  /** Whether a device has more to do or to say, not counting those that are paused or unreachable. */
  get isBusy() {
    return this.#tasks > [...this.#paused.values()].flat().length;
  }

  /**
   * @param {string} name
   * @param {number | null} [id] By default, the device's first.
   */
  endpoint(name, id) {
    const found = this.#endpoints.find((each) => each.device.name === name && each.id === (id ?? each.id));
    if (!found) throw new Error(`There is no device ${name}${id ? ` with endpoint ${id}` : ""}`);
    return found;
  }

  /**
   * @param {string} name
   * @param {Traits} traits
   */
  behave(name, traits) {
    const { device } = this.endpoint(name);
    device.traits = traits;
    this.save();
    if (traits.paused) return;
    for (const resume of this.#paused.get(device) ?? []) resume();
    this.#paused.delete(device);
  }

  /**
   * Has a device say that it is on the network, as it does when it gets power.
   * @param {string} name
   */
  announce(name) {
    const { ieee, address } = this.endpoint(name).device;
    this.emit("zdoResponse", Zdo.ClusterId.END_DEVICE_ANNOUNCE, [
      Zdo.Status.SUCCESS,
      { eui64: ieee, nwkAddress: address },
    ]);
  }

  save() {
    const file = path.join(this.#folder, "network.json");
    writeFileSync(`${file}.new`, JSON.stringify(this.#network));
    renameSync(`${file}.new`, file);
  }

  /** The bridge drops some frames that have the number of the one before. */
  nextSequence() {
    this.#sequence = (this.#sequence % 255) + 1;
    return this.#sequence;
  }

  /**
   * Counts as busy until the task ends.
   * @template T
   * @param {() => Promise<T>} task
   */
  async track(task) {
    this.#tasks += 1;
    try {
      return await task();
    } finally {
      this.#tasks -= 1;
    }
  }

  /**
   * For a tracked task: waits so many milliseconds, and then for as long as the device is paused.
   * @param {Member} device
   * @param {number} duration
   */
  async elapse(device, duration) {
    await sleep(duration);
    if (!device.traits.paused) return;
    await new Promise((resume) => this.#paused.set(device, [...(this.#paused.get(device) ?? []), resume]));
  }

  /**
   * @param {string} to
   * @param {number | null} endpoint
   * @param {any} frame
   * @param {unknown} payload
   */
  #record(to, endpoint, frame, payload) {
    // A real adapter fails here too, on a value that does not fit its field.
    frame.toBuffer();
    if (HOUSEKEEPING.has(frame.command.name)) return;
    const line = JSON.stringify({ to, endpoint, cluster: frame.cluster.name, command: frame.command.name, payload });
    appendFileSync(path.join(this.#folder, "frames.jsonl"), `${line}\n`);
  }

  /**
   * @param {string} ieee
   * @param {number} id
   */
  #endpointAt(ieee, id) {
    const found = this.#endpoints.find((each) => each.device.ieee === ieee && each.id === id);
    if (!found) throw new Error(`The simulated device ${ieee} has no endpoint ${id}`);
    return found;
  }

  // From here on, the interface of zigbee-herdsman's Adapter.

  async sendZclFrameToEndpoint(ieee, address, id, frame, timeout) {
    const endpoint = this.#endpointAt(ieee, id);
    this.#record(endpoint.device.name, id, frame, endpoint.describe(frame));
    if (endpoint.device.traits.no_route) throw new Error("Data request failed with error: 'NWK_NO_ROUTE' (0xcd)");
    if (endpoint.device.traits.unreachable) {
      await sleep(timeout);
      const { cluster, command, header } = frame;
      const { transactionSequenceNumber } = header;
      const awaited = {
        address,
        endpoint: id,
        clusterId: cluster.ID,
        commandId: command.ID,
        transactionSequenceNumber,
      };
      throw new Error(Adapter.clusterWaitressTimeoutFormatter(awaited, timeout));
    }
    return this.track(async () => {
      await sleep(LATENCY);
      endpoint.obey(frame);
      return endpoint.answer(frame);
    });
  }

  /** Nobody acknowledges a frame to a group, but its members answer a read. */
  async sendZclFrameToGroup(id, frame) {
    const members = Group.byGroupID(id).members.map((each) => this.#endpointAt(each.deviceIeeeAddress, each.ID));
    this.#record(this.#network.groups[id] ?? String(id), null, frame, members[0]?.describe(frame) ?? frame.payload);
    await this.track(async () => {
      await sleep(LATENCY);
      for (const member of members.filter(({ device: { traits } }) => !traits.unreachable && !traits.no_route)) {
        member.obey(frame);
        if (frame.header.isGlobal && frame.command.name === "read") member.answer(frame);
      }
    });
  }

  async sendZclFrameToAll() {}

  async sendZdo() {
    return [Zcl.Status.SUCCESS, {}];
  }

  async start() {
    return "resumed";
  }

  async stop() {}

  async permitJoin() {}

  async supportsBackup() {
    return false;
  }

  async getCoordinatorIEEE() {
    return this.#network.coordinator;
  }

  async getCoordinatorVersion() {
    return { type: "simulated", meta: {} };
  }

  /** The bridge's defaults, so that it does not try to change the channel. */
  async getNetworkParameters() {
    return { panID: 0x1a62, extendedPanID: "0xdddddddddddddddd", channel: 11, nwkUpdateID: 0 };
  }
}

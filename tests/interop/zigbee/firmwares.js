// How the simulated devices react to commands. They follow the Zigbee Cluster Library and what the bridge's converters
// expect, not recordings, and their motors are faster than real ones.

/**
 * @typedef {import("./radio.js").Endpoint} Endpoint
 * @typedef {Record<string, (endpoint: Endpoint, payload: any) => unknown>} Firmware Handlers, by "cluster.command".
 */

/** Milliseconds between the reports of a device that is on its way. */
const INTERVAL = 200;
/** Percent that a cover travels in one interval. */
const STRIDE = 25;
const COLOR = "lightingColorCtrl";
const COVER = "closuresWindowCovering";
const COLOR_MODE = { hueAndSaturation: 0, xy: 1, temperature: 2 };
const LOCK_STATE = { notFullyLocked: 0, locked: 1, unlocked: 2 };
const CURTAIN = { control: 1, target: 2, arrived: 3 };

/**
 * @param {Endpoint} endpoint
 * @param {boolean} on
 */
function turn(endpoint, on) {
  if (endpoint.values("genOnOff").onOff !== +on) endpoint.change("genOnOff", { onOff: +on });
}

/**
 * @param {Endpoint} endpoint
 * @param {{level: number, transtime: number}} payload The time is in tenths of a second; 0xffff is the bulb's default.
 * @param {() => void} [arrive]
 */
function fade(endpoint, { level, transtime }, arrive) {
  const duration = transtime === 0xffff ? 0 : transtime * 100;
  const count = Math.max(1, Math.round(duration / INTERVAL));
  const way = { from: endpoint.values("genLevelCtrl").currentLevel, to: Math.max(1, level) };
  let left = count;
  return endpoint.move({ ...way, count, interval: duration / count }, (currentLevel) => {
    endpoint.change("genLevelCtrl", { currentLevel });
    if (--left === 0) arrive?.();
  });
}

/**
 * A bulb that is off ignores colours. One that is on reports the values, but not its mode, which has to be read.
 * @param {Endpoint} endpoint
 * @param {number} colorMode
 * @param {Record<string, number>} values
 */
function tint(endpoint, colorMode, values) {
  if (!endpoint.values("genOnOff").onOff) return;
  endpoint.store(COLOR, { colorMode });
  endpoint.change(COLOR, values);
}

/** @param {{groupid: number, sceneid: number}} payload */
const sceneKey = ({ groupid, sceneid }) => `${groupid}/${sceneid}`;

/** @type {Firmware[string]} */
function addScene(endpoint, payload) {
  const scene = {};
  for (const { clstId, extField } of payload.extensionfieldsets) {
    if (clstId === 0x0006) scene.genOnOff = { onOff: extField[0] };
    if (clstId === 0x0008) scene.genLevelCtrl = { currentLevel: extField[0] };
    if (clstId === 0x0300) scene[COLOR] = { colorMode: COLOR_MODE.xy, currentX: extField[0], currentY: extField[1] };
  }
  endpoint.memory.scenes[sceneKey(payload)] = scene;
}

/** @type {Firmware} */
const relay = {
  "genOnOff.on": (endpoint) => turn(endpoint, true),
  "genOnOff.off": (endpoint) => {
    endpoint.halt();
    turn(endpoint, false);
  },
  "genOnOff.toggle": (endpoint) => turn(endpoint, !endpoint.values("genOnOff").onOff),
  "genScenes.add": addScene,
  "genScenes.enhancedAdd": addScene,
  "genScenes.store": (endpoint, payload) => {
    endpoint.memory.scenes[sceneKey(payload)] = structuredClone(endpoint.memory.attributes);
  },
  "genScenes.remove": (endpoint, payload) => delete endpoint.memory.scenes[sceneKey(payload)],
  "genScenes.recall": (endpoint, payload) => {
    const scene = endpoint.memory.scenes[sceneKey(payload)];
    if (!scene) return;
    endpoint.halt();
    if (scene.genOnOff) turn(endpoint, Boolean(scene.genOnOff.onOff));
    if (scene.genLevelCtrl) endpoint.change("genLevelCtrl", { currentLevel: scene.genLevelCtrl.currentLevel });
    if (scene[COLOR]) endpoint.store(COLOR, scene[COLOR]);
  },
};

/** @type {Firmware} */
const bulb = {
  ...relay,
  "genLevelCtrl.moveToLevel": (endpoint, payload) => endpoint.values("genOnOff").onOff && fade(endpoint, payload),
  "genLevelCtrl.moveToLevelWithOnOff": (endpoint, payload) => {
    if (payload.level === 0) return fade(endpoint, payload, () => turn(endpoint, false));
    turn(endpoint, true);
    return fade(endpoint, payload);
  },
  "genLevelCtrl.stop": (endpoint) => endpoint.halt(),
  [`${COLOR}.moveToColorTemp`]: (endpoint, { colortemp }) =>
    tint(endpoint, COLOR_MODE.temperature, { colorTemperature: colortemp }),
  [`${COLOR}.moveToColor`]: (endpoint, { colorx, colory }) =>
    tint(endpoint, COLOR_MODE.xy, { currentX: colorx, currentY: colory }),
  [`${COLOR}.moveToHueAndSaturation`]: (endpoint, { hue, saturation }) =>
    tint(endpoint, COLOR_MODE.hueAndSaturation, { currentHue: hue, currentSaturation: saturation }),
  [`${COLOR}.enhancedMoveToHueAndSaturation`]: (endpoint, { enhancehue, saturation }) =>
    tint(endpoint, COLOR_MODE.hueAndSaturation, { enhancedCurrentHue: enhancehue, currentSaturation: saturation }),
};

/**
 * @param {number} from
 * @param {number} to
 */
const journey = (from, to) => ({ from, to, count: Math.ceil(Math.abs(to - from) / STRIDE) || 1, interval: INTERVAL });

/**
 * @param {Endpoint} endpoint
 * @param {number} to Percent closed.
 */
function roll(endpoint, to) {
  return endpoint.move(journey(endpoint.values(COVER).currentPositionLiftPercentage, to), (lift) =>
    endpoint.change(COVER, { currentPositionLiftPercentage: lift }),
  );
}

/** @type {Firmware} */
const blind = {
  [`${COVER}.upOpen`]: (endpoint) => roll(endpoint, 0),
  [`${COVER}.downClose`]: (endpoint) => roll(endpoint, 100),
  [`${COVER}.goToLiftPercentage`]: (endpoint, payload) => roll(endpoint, payload.percentageliftvalue),
  [`${COVER}.stop`]: (endpoint) => endpoint.halt(),
};

/**
 * @param {Endpoint} endpoint
 * @param {boolean} locked
 */
function throwBolt(endpoint, locked) {
  const wanted = locked ? LOCK_STATE.locked : LOCK_STATE.unlocked;
  return endpoint.move({ from: wanted, to: wanted, count: 1, interval: INTERVAL }, () => {
    const { jammed } = endpoint.device.traits;
    endpoint.change("closuresDoorLock", { lockState: jammed ? LOCK_STATE.notFullyLocked : wanted });
    if (jammed) return;
    const byRadio = { opereventsrc: 1, userid: 0xffff, pin: Buffer.alloc(0), zigbeelocaltime: 0, data: "" };
    endpoint.command("closuresDoorLock", "operationEventNotification", { ...byRadio, opereventcode: wanted });
  });
}

/** @type {Firmware} */
const lock = {
  "closuresDoorLock.lockDoor": (endpoint) => throwBolt(endpoint, true),
  "closuresDoorLock.unlockDoor": (endpoint) => throwBolt(endpoint, false),
};

/**
 * Takes each data point that it has, rounded to its step, and reports it back.
 * @type {Firmware[string]}
 */
function takeDataPoints(endpoint, values) {
  for (const [number, value] of Object.entries(values)) {
    const point = endpoint.device.data_points[number];
    if (!point) continue;
    endpoint.reportDataPoints({ [number]: point.step > 1 ? Math.round(value / point.step) * point.step : value });
  }
}

/** @type {Firmware} */
const tuya = {
  "manuSpecificTuya.dataRequest": takeDataPoints,
  "manuSpecificTuya.sendData": takeDataPoints,
};

/**
 * Repeats its order at once, and tells where it is only when it has stopped.
 * @type {Firmware}
 */
const curtain = {
  "manuSpecificTuya.dataRequest": (endpoint, values) => {
    takeDataPoints(endpoint, values);
    const place = endpoint.device.data_points[CURTAIN.arrived];
    const [open, stop, close] = [100, place.value, 0];
    const to = values[CURTAIN.target] ?? [open, stop, close][values[CURTAIN.control]];
    if (to === undefined) return;
    return endpoint.move(journey(place.value, to), (position) => {
      place.value = position;
      if (position === to) endpoint.reportDataPoints({ [CURTAIN.arrived]: position });
    });
  },
};

/** @type {Record<string, Firmware>} */
export const firmwares = { relay, bulb, blind, lock, tuya, curtain };

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { findProgram, waitUntil } from "./harness.mjs";

/** Starts Mosquitto on its usual port, so it is only for an `ownNetworkTest`. */
export async function startBroker(defer, options = ["-p", "1883"]) {
  const [mosquitto, publisher, subscriber] = ["mosquitto", "mosquitto_pub", "mosquitto_sub"].map(
    (name) => findProgram(name) ?? assert.fail(`${name} is not on PATH`),
  );
  const client = (program, ...args) => spawnSync(program, ["-h", "127.0.0.1", ...args], { encoding: "utf8" });
  const broker = spawn(mosquitto, options, { stdio: "ignore" });
  const brokerEnded = once(broker, "close");
  defer(() => broker.kill() && brokerEnded);
  await waitUntil(() => !/Connection refused$/m.test(client(publisher, "-t", "probe", "-n").stderr), "the broker");
  return {
    stop: () => broker.kill(),
    publish: (topic, payload, ...flags) => client(publisher, "-t", topic, "-m", payload, ...flags),
    retained: (topic) => client(subscriber, "-t", topic, "-C", "1", "-W", "20").stdout.trim(),
  };
}

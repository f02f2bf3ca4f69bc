"""Writes a Node-RED user folder (flows.json and settings.js) for the thermostat job.

Styles:
  wildcard     one wildcard subscription and one function node for all the rules; by far the fastest
  per-rule     for each rule, without code: mqtt in, switch, two change nodes, filter, mqtt out
  per-rule-fn  for each rule: mqtt in, function, mqtt out
Every flow also serves GET /bench/set?value=V, which sets a flow variable and replies with it.
"""

import argparse
import json
import pathlib
from collections.abc import Iterator
from typing import Any

Node = dict[str, Any]

HTTP_PORT = 1880

WILDCARD_CODE = """const id = msg.topic.slice("bench/sensor/".length);
const hot = context.get("hot"), on = msg.payload.temperature > 25;
if (on === (hot[id] ?? false)) return null;
hot[id] = on;
return {topic: `bench/fan/${id}/set`, payload: on ? "ON" : "OFF"};"""

RULE_CODE = """const on = msg.payload.temperature > 25;
if (on === (context.get("hot") ?? false)) return null;
context.set("hot", on);
return {payload: on ? "ON" : "OFF"};"""

# Node-RED leaves Nagle's algorithm on for MQTT and has no option for it, so settings.js turns it off.
NO_NAGLE = """const net = require("net"), connect = net.createConnection;
net.createConnection = (...args) => connect(...args).setNoDelay(true);
"""


def node(name: str, kind: str, *outputs: str, **properties: Any) -> Node:
    return dict(id=name, type=kind, z="tab", x=0, y=0, wires=[[output] for output in outputs], **properties)


def mqtt_in(name: str, topic: str, to: str) -> Node:
    return node(name, "mqtt in", to, broker="broker", topic=topic, qos="0", datatype="json")


def mqtt_out(name: str, topic: str) -> Node:
    return node(name, "mqtt out", broker="broker", topic=topic, qos="0", retain="false")


def assign(name: str, value: str, value_type: str = "str", scope: str = "msg") -> Node:
    return dict(t="set", p=name, pt=scope, to=value, tot=value_type)


def thermostats(style: str, rules: int) -> Iterator[Node]:
    if style == "wildcard":
        yield mqtt_in("in", "bench/sensor/+", "rule")
        yield node("rule", "function", "out", func=WILDCARD_CODE, outputs=1, initialize='context.set("hot", {});')
        yield mqtt_out("out", "")
        return
    for index in range(rules):
        yield mqtt_in(f"in{index}", f"bench/sensor/{index}", f"rule{index}")
        if style == "per-rule-fn":
            yield node(f"rule{index}", "function", f"out{index}", func=RULE_CODE, outputs=1)
        else:
            yield node(f"rule{index}", "switch", f"ON{index}", f"OFF{index}", property="payload.temperature",
                       propertyType="msg", checkall="false", outputs=2,
                       rules=[dict(t="gt", v="25", vt="num"), dict(t="else")])
            for value in ("ON", "OFF"):
                yield node(f"{value}{index}", "change", f"edge{index}", rules=[assign("payload", value)])
            yield node(f"edge{index}", "rbe", f"out{index}", func="rbe", septopics=False)
        yield mqtt_out(f"out{index}", f"bench/fan/{index}/set")


def write_user_folder(folder: pathlib.Path, broker_port: int, rules: int, style: str = "wildcard",
                      is_tuned: bool = True) -> None:
    """Tuning turns Nagle's algorithm off, and has nodes hand messages on without yielding."""
    # Each message is offered to every mqtt-in node. MQTT 5 lets a node reject it by subscription identifier, while
    # 3.1.1 ("4") builds a regular expression for each node and message.
    protocol = "4" if style == "wildcard" else "5"
    flow = [
        dict(id="tab", type="tab", label="thermostat"),
        dict(id="broker", type="mqtt-broker", broker="127.0.0.1", port=broker_port, keepalive=600, cleansession=True,
             protocolVersion=protocol),
        *thermostats(style, rules),
        node("request", "http in", "store", url="/bench/set", method="get"),
        node("store", "change", "reply",
             rules=[assign("value", "payload.value", "msg", "flow"), assign("payload", "value", "flow")]),
        node("reply", "http response"),
    ]
    settings = dict(
        uiHost="127.0.0.1", uiPort=HTTP_PORT, flowFile="flows.json", credentialSecret=False,
        httpAdminRoot=False,  # no editor
        runtimeSyncDelivery=is_tuned,
        telemetry=dict(enabled=False, updateNotification=False),
        externalModules=dict(autoInstall=False, palette=dict(allowInstall=False)),
        logging=dict(console=dict(level="warn")))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "flows.json").write_text(json.dumps(flow))
    (folder / "settings.js").write_text(
        (NO_NAGLE if is_tuned else "") + f"module.exports = {json.dumps(settings, indent=2)};\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("port", type=int, help="the broker's port")
    parser.add_argument("rules", type=int)
    parser.add_argument("--style", choices=["wildcard", "per-rule", "per-rule-fn"], default="wildcard")
    parser.add_argument("--as-shipped", action="store_true", help="leave Nagle on, and yield between nodes")
    options = parser.parse_args()
    write_user_folder(options.folder, options.port, options.rules, options.style, not options.as_shipped)


if __name__ == "__main__":
    main()

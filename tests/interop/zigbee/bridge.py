"""Runs zigbee2mqtt against a broker, and plays its devices."""

import http.client
import itertools
import json
import pathlib
import time
import typing

import install
import peers  # Puts the harness on the path, so it comes first.
from broker import Client
from harness import wait_until
from ports import lasting_port

HERE = pathlib.Path(__file__).resolve().parent
BASE = "zigbee2mqtt"
COORDINATOR = "0x00124b0000000000"


class Frame(typing.NamedTuple):
    """The payload of a read is a list of attributes; of a write or of Tuya data points, a map to their values."""

    cluster: str
    command: str
    payload: object


class Bridge(peers.Process):
    """A bridge whose network is already paired, and which has no state in its cache at first.

    `devices` maps names to `Device`s, and `groups` maps names to lists of those names. `settings` are sections of the
    bridge's configuration.yaml, such as `availability={"enabled": True}`. The methods know a device or group by the
    name that it has here, also after the bridge has renamed it.

    `stop` and `kill` leave the devices as they are. Only `stop` saves the cache, so after `kill`, `start` replays what
    the last `stop` saved.
    """

    def __init__(self, folder, broker_port, devices, groups=None, **settings):
        peers.enter_own_network()
        port = lasting_port()
        super().__init__(folder, port, ["env", f"ZIGBEE2MQTT_DATA={folder}", install.zigbee2mqtt_node(),
                                        HERE / "bridge.js", install.ZIGBEE2MQTT_FOLDER, str(port)])
        self._broker_port = broker_port
        self._devices = devices
        self._groups = groups or {}
        self._transactions = itertools.count(1)
        self._write_configuration(settings)
        self._write_database()
        self._write_network()
        self.forget_frames()

    def _number(self, name):
        """A device's network address, or a group's id."""
        return list(self._devices if name in self._devices else self._groups).index(name) + 1

    def address(self, name):
        """The device's IEEE address."""
        return f"0x00158d{self._number(name):010x}"

    def _write_configuration(self, settings):
        sections = {
            "mqtt": {"server": f"mqtt://127.0.0.1:{self._broker_port}"},
            "serial": {"port": "simulated", "adapter": "zstack"},
            "frontend": {"enabled": False},
            "advanced": {"log_output": ["console"], "enable_external_js": False},
            "devices": {self.address(name): {"friendly_name": name, **device.options}
                        for name, device in self._devices.items()},
            "groups": {self._number(name): {"friendly_name": name} for name in self._groups},
        }
        for section, keys in settings.items():
            sections[section] = {**sections.get(section, {}), **keys}
        (self.folder / "configuration.yaml").write_text(json.dumps({"version": 5, **sections}))

    def _write_database(self):
        def endpoints(numbers, attributes):
            clusters = {cluster: {"attributes": values} for cluster, values in attributes.items()}
            return {number: {"epId": number, "profId": 260, "inClusterList": [], "outClusterList": [],
                             "clusters": clusters} for number in numbers}

        paired = {"manufId": 0, "interviewState": "SUCCESSFUL", "lastSeen": int(time.time() * 1000)}
        rows = [{"type": "Coordinator", "ieeeAddr": COORDINATOR, "nwkAddr": 0, "endpoints": endpoints([1], {}),
                 **paired}]
        rows += [{"type": "Router" if device.mains else "EndDevice", "ieeeAddr": self.address(name),
                  "nwkAddr": self._number(name), "modelId": device.model, "manufName": device.maker,
                  "powerSource": "Mains (single phase)" if device.mains else "Battery",
                  "endpoints": endpoints(device.endpoints, device.attributes), **paired}
                 for name, device in self._devices.items()]
        rows += [{"type": "Group", "groupID": self._number(name), "meta": {},
                  "members": [{"deviceIeeeAddr": self.address(member), "endpointID": self._devices[member].endpoints[0]}
                              for member in members]}
                 for name, members in self._groups.items()]
        (self.folder / "database.db").write_text(
            "\n".join(json.dumps({"id": number, **row}) for number, row in enumerate(rows, 1)))

    def _write_network(self):
        devices = [{"name": name, "ieee": self.address(name), "address": self._number(name), "traits": {},
                    "firmware": device.firmware,
                    "data_points": {number: point._asdict() for number, point in device.data_points.items()},
                    "endpoints": {number: {"attributes": device.attributes, "scenes": {}}
                                  for number in device.endpoints}}
                   for name, device in self._devices.items()]
        groups = {self._number(name): name for name in self._groups}
        (self.folder / "network.json").write_text(
            json.dumps({"coordinator": COORDINATOR, "devices": devices, "groups": groups}))

    def _order(self, path, **order):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, peers.PATIENCE)
        try:
            connection.request("POST", path, json.dumps(order))
            response = connection.getresponse()
            text = response.read().decode()
        finally:
            connection.close()
        if response.status != 200:
            raise AssertionError(f"the radio refused {path} {order}: {text}")
        return json.loads(text)

    def start(self):
        """Returns when the broker has all that the bridge says on starting, the replayed cache included."""
        self.launch()
        self.wait_until(lambda: not self._order("/busy"), "zigbee2mqtt to start")
        self.settle()

    def request(self, path, body=None):
        """The `data` of the answer to bridge/request/PATH, which must succeed."""
        transaction = next(self._transactions)
        topic = f"{BASE}/bridge/response/{path}"

        def answers():
            return [answer for answer in map(json.loads, client.payloads(topic))
                    if answer.get("transaction") == transaction]

        with Client(self._broker_port, topic) as client:
            client.publish(f"{BASE}/bridge/request/{path}", {**(body or {}), "transaction": transaction})
            answer, = wait_until(answers, lambda: f"an answer to {path}:\n{self.log[-6000:]}")
        if answer["status"] != "ok":
            raise AssertionError(f"{path} {body}: {answer['error']}")
        return answer["data"]

    def settle(self):
        """Returns when the commands that the broker has are carried out, and the broker has the outcome.

        It does not wait for a device that is paused or unreachable, nor for a pause that one of the bridge's converters
        makes between two frames: for that, use `wait_for_frames`.
        """
        self.request("health_check")
        self.wait_until(lambda: not self._order("/busy"), "the devices to come to rest")
        self.request("health_check")

    def _publish(self, topic, payload):
        with Client(self._broker_port) as client:
            client.publish(f"{BASE}/{topic}", payload)
        self.settle()

    def set(self, name, **values):
        """Publishes to NAME/set, as another client would, and settles. Here `name` is the bridge's present one."""
        self._publish(f"{name}/set", values)

    def get(self, name, *properties):
        """Like `set`, for NAME/get."""
        self._publish(f"{name}/get", dict.fromkeys(properties, ""))

    def report(self, name, cluster, endpoint=None, **attributes):
        """The device's attributes change, and it says so. Like the next two, it returns when the broker has heard."""
        self._order("/report", name=name, endpoint=endpoint, cluster=cluster, attributes=attributes)
        self.request("health_check")

    def command(self, name, cluster, command, endpoint=None, **payload):
        """The device sends a command, as a button does."""
        self._order("/command", name=name, endpoint=endpoint, cluster=cluster, command=command, payload=payload)
        self.request("health_check")

    def report_data_points(self, name, values=None):
        """A Tuya device reports `values`, a map from the numbers of data points; by default, all as at first."""
        if values is None:
            values = {number: point.value for number, point in self._devices[name].data_points.items()}
        self._order("/data_points", name=name, values=values)
        self.request("health_check")

    def announce(self, name):
        """The device says that it is on the network, as it does when it gets power."""
        self._order("/announce", name=name)
        self.request("health_check")

    def attribute(self, name, cluster, attribute):
        """What the device itself has at its first endpoint, whatever the bridge believes."""
        network = json.loads((self.folder / "network.json").read_text())
        device, = (each for each in network["devices"] if each["name"] == name)
        return device["endpoints"][str(self._devices[name].endpoints[0])]["attributes"][cluster][attribute]

    def behave(self, name, quiet=False, paused=False, jammed=False, unreachable=False, no_route=False):
        """Sets all of a device's traits, so with none it is well again.

        quiet: it obeys, but does not report the attributes that change, as if reporting were not configured.
        paused: it acknowledges and answers reads, but acts or moves on only when this ends.
        jammed: a lock ends up neither locked nor unlocked.
        unreachable: frames are lost, and the bridge gives up on each after its own time-out, usually 10 s.
        no_route: frames are lost too, but the radio says so at once.
        """
        traits = {"quiet": quiet, "paused": paused, "jammed": jammed, "unreachable": unreachable, "no_route": no_route}
        self._order("/behave", name=name, traits=traits)

    def frames(self, name, endpoint=None, reads=False):
        """What was sent to the device or group since `forget_frames`. Members do not list their group's frames."""
        if name not in self._devices and name not in self._groups:
            raise KeyError(name)
        *lines, _unfinished = (self.folder / "frames.jsonl").read_text().split("\n")
        return [_frame(row) for row in map(json.loads, lines)
                if row["to"] == name and endpoint in (None, row["endpoint"]) and (reads or row["command"] != "read")]

    def wait_for_frames(self, name, count=1, **which):
        """`frames`, once there are so many."""
        wait_until(lambda: len(self.frames(name, **which)) >= count,
                   lambda: f"{count} frames to {name}, not {self.frames(name, **which)}:\n{self.log[-6000:]}")
        return self.frames(name, **which)

    def forget_frames(self):
        (self.folder / "frames.jsonl").write_text("")


def _frame(row):
    payload = row["payload"]
    if isinstance(payload, dict):
        payload = {int(key) if key.isdigit() else key: value for key, value in payload.items()}
    return Frame(row["cluster"], row["command"], payload)

"""A real Mosquitto in a network that has only loopback, and a client with which a test plays devices on it."""

import ctypes
import fcntl
import functools
import json
import os
import pathlib
import queue
import shutil
import socket
import struct
import subprocess
import tempfile
import threading
import typing
import unittest
import urllib.parse

from harness import PATIENCE, Case, wait_until
from ports import lasting_port

CONNECT, PUBLISH, PUBACK, SUBSCRIBE, UNSUBSCRIBE = 1, 3, 4, 8, 10


@functools.cache
def enter_own_network():
    """Moves this thread, and all that it starts, into a network namespace with only loopback, or skips the test."""
    new_network, new_user = 0x40000000, 0x10000000
    unshare = ctypes.CDLL(None).unshare
    user, group = os.getuid(), os.getgid()
    if unshare(new_network) != 0:
        if unshare(new_network | new_user) != 0:
            raise unittest.SkipTest("cannot make a network namespace")
        for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1")):
            pathlib.Path("/proc/self", name).write_text(text)
    set_interface_flags, up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_interface_flags, struct.pack("16sH22x", b"lo", up))


class Heard(typing.NamedTuple):
    topic: str
    payload: str
    retained: bool
    qos: int


def _counted(text):
    return struct.pack("!H", len(text.encode())) + text.encode()


class Client:
    """Speaks MQTT 3.1.1. `heard` lists what came on `filters`.

    `answer(topic, payload)` may give a list of (topic, payload, retain) to publish in reply.
    """

    def __init__(self, port, *filters, answer=None):
        self.heard = []
        self._answer = answer
        self._acknowledgements = queue.Queue()
        self._sending = threading.Lock()
        self._socket = socket.create_connection(("127.0.0.1", port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        version, clean_session, no_keep_alive = b"\4", b"\2", b"\0\0"
        self._ask(CONNECT << 4, _counted("MQTT") + version + clean_session + no_keep_alive + _counted(""))
        if filters:
            self._ask(SUBSCRIBE << 4 | 2, b"\0\1" + b"".join(_counted(each) + b"\1" for each in filters))
            self.flush()

    def __enter__(self):
        return self

    def __exit__(self, *problem):
        self.close()

    def close(self):
        try:
            self._socket.shutdown(socket.SHUT_RDWR)
        except OSError:
            pass
        self._reader.join(PATIENCE)
        self._socket.close()

    def _send(self, head, body):
        packet, rest = bytearray([head]), len(body)
        while rest > 127:
            packet.append(rest & 127 | 128)
            rest >>= 7
        with self._sending:
            self._socket.sendall(packet + bytes([rest]) + body)

    def _ask(self, head, body):
        self._send(head, body)
        self._acknowledgements.get(timeout=PATIENCE)

    def _read(self):
        try:
            with self._socket.makefile("rb") as stream:
                while head := stream.read(1):
                    length = shift = 0
                    while (byte := stream.read(1)) >= b"\x80":
                        length, shift = length | (byte[0] & 127) << shift, shift + 7
                    self._take(head[0], stream.read(length | int.from_bytes(byte) << shift))
        except OSError:
            pass  # Brokers here are killed.

    def _take(self, head, body):
        if head >> 4 != PUBLISH:
            self._acknowledgements.put(body)
            return
        end, qos = 2 + int.from_bytes(body[:2]), head >> 1 & 3
        if qos:
            self._send(PUBACK << 4, body[end:end + 2])
        message = Heard(body[2:end].decode(), body[end + (2 if qos else 0):].decode(errors="replace"), bool(head & 1),
                        qos)
        for reply in self._answer and self._answer(message.topic, message.payload) or []:
            self._publish(*reply)
        self.heard.append(message)

    def _publish(self, topic, payload, retain):
        text = payload if isinstance(payload, (str, bytes)) else json.dumps(payload)
        self._send(PUBLISH << 4 | retain, _counted(topic) + (text if isinstance(text, bytes) else text.encode()))

    def publish(self, topic, payload, retain=False):
        """Returns when the broker has it. Text and bytes go as they are; anything else as JSON."""
        self._publish(topic, payload, retain)
        self.flush()

    def publish_all(self, messages):
        """Each is (topic, payload). They go without a pause."""
        for topic, payload in messages:
            self._publish(topic, payload, False)
        self.flush()

    def flush(self):
        """Returns when all that the broker had for this client has come."""
        self._ask(UNSUBSCRIBE << 4 | 2, b"\0\1" + _counted("never subscribed to"))

    def payloads(self, topic):
        return [message.payload for message in self.heard if message.topic == topic]

    def wait_for(self, topic, count=1):
        """All payloads on the topic, once there are so many."""
        wait_until(lambda: len(self.payloads(topic)) >= count, lambda: f"{count} on {topic} among {self.heard[-30:]}")
        return self.payloads(topic)


class Broker:
    """Keeps nothing on disk, so a restart loses every retained message.

    `port` is for the program, and takes the lines of mosquitto.conf in `settings`. `open_port` lets anybody in.
    """

    def __init__(self, settings=("allow_anonymous true",)):
        enter_own_network()
        self._folder = tempfile.TemporaryDirectory(prefix="lamplighter-broker-")
        self._process = None
        self._clients = []
        self.folder = pathlib.Path(self._folder.name)
        self.port, self.open_port = lasting_port(), lasting_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.settings = settings
        self.start()

    @property
    def log(self):
        return (self.folder / "output.log").read_text(errors="replace")

    def start(self, retained=None):
        """With `retained`, a map of topics to payloads, it starts like a broker that had those on disk."""
        saving = []
        if retained:
            saving = ["persistence true", f"persistence_location {self.folder}/"]
            (self.folder / "mosquitto.db").unlink(missing_ok=True)
            self._launch(saving)
            with Client(self.open_port) as client:
                for topic, payload in retained.items():
                    client.publish(topic, payload, retain=True)
            self._process.terminate()
            self._process.wait(PATIENCE)
        self._launch([*saving, f"listener {self.port} 127.0.0.1", *self.settings])

    def _launch(self, lines):
        # Started by root, it would otherwise become a user who cannot read the test's files.
        (self.folder / "mosquitto.conf").write_text("\n".join([
            "per_listener_settings true", "user root", "set_tcp_nodelay true", *lines,
            f"listener {self.open_port} 127.0.0.1", "allow_anonymous true", ""]))
        program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin") or "mosquitto"
        with open(self.folder / "output.log", "w") as output:
            self._process = subprocess.Popen([program, "-c", self.folder / "mosquitto.conf"], stdin=subprocess.DEVNULL,
                                             stdout=output, stderr=subprocess.STDOUT)
        wait_until(lambda: " running" in self.log or self._process.poll() is not None, "the broker to start")
        if self._process.poll() is not None:
            raise AssertionError(f"the broker did not start:\n{self.log}")

    def send_signal(self, which):
        self._process.send_signal(which)

    def stop(self):
        self._process.kill()
        self._process.wait(PATIENCE)
        while self._clients:
            self._clients.pop().close()

    def close(self):
        self.stop()
        self._folder.cleanup()

    def client(self, *filters, answer=None):
        """It is closed when the broker stops."""
        self._clients.append(Client(self.open_port, *filters, answer=answer))
        return self._clients[-1]

    def retained(self, topic_filter):
        with Client(self.open_port, topic_filter) as client:
            return {message.topic: message.payload for message in client.heard if message.retained}


ECHO = """
    rules:
      echo:
        on: {mqtt: ping}
        then: [publish: {topic: pong, payload: "${{ trigger.payload }}"}]
    """
WATCH = """
    variables:
      changes: {initial: []}
      reports: {initial: []}
    rules:
      note_change:
        on: {changed: watched}
        then: [script: 'push(changes, [trigger.name, trigger.value])']
      note_report:
        on: {reported: watched}
        then: [script: 'push(reports, [trigger.name, trigger.value])']
    """


class BrokerCase(Case):
    """Each test has a `broker`, which the house calls `hub`, and on it a `client` that hears everything."""

    def setUp(self):
        super().setUp()
        self.broker = Broker()
        self.addCleanup(self.broker.close)
        self.client = self.broker.client("#")
        self._pings = 0

    def write_hub(self, devices=None, **adapter):
        """`devices` maps each name to an id, or to the keys of a device on the broker."""
        devices = {name: keys if isinstance(keys, str) else {"adapter": "hub", **keys}
                   for name, keys in (devices or {}).items()}
        self.write(json.dumps({"adapters": {"hub": {"type": "mqtt", "url": self.broker.url, **adapter}},
                               "devices": {"health": "hub>system", **devices},
                               "groups": {"watched": {"members": list(devices) or ["health"]}}}), "hub.yaml")

    def serve(self, devices=None, house=None, **adapter):
        """Starts the program, which notes each event of `devices`, and waits until it has caught up."""
        self.write_hub(devices, **adapter)
        self.write(ECHO, "echo.yaml")
        if devices:
            self.write(WATCH, "watch.yaml")
        self.run_again(house)

    def run_again(self, house=None):
        self.server = self.start(house)
        self.server.wait_for_log("hub: connected to")
        self.settle()

    def restart_broker(self, retained=None):
        connections = self.server.log.count("hub: connected to")
        self.broker.stop()
        self.expect("health", state=False)
        self.broker.start(retained)
        self.client = self.broker.client("#")
        self.server.wait_for_log("hub: connected to", connections + 1)
        self.settle()

    def settle(self):
        """Returns when the program has handled all that `client` has published, and `client` has heard the outcome."""
        self._pings += 1
        self.client.publish("ping", self._pings)
        wait_until(lambda: str(self._pings) in self.client.payloads("pong"), lambda: f"a pong:\n{self.server.log}")

    def say(self, topic, payload, retain=False):
        self.client.publish(topic, payload, retain)
        self.settle()

    def sent(self, topic):
        self.settle()
        return self.client.payloads(topic)

    def sent_json(self, topic):
        return [json.loads(payload) for payload in self.sent(topic)]

    def evaluate(self, expression):
        return self.server.call("eval", {"expr": expression})["value"]

    def exists(self, entity):
        return self.server.get(f"entity/{urllib.parse.quote(entity, safe='')}").status == 200

    def shown(self, entity, members):
        source = f"getEntity({json.dumps(entity)})" if ">" in entity else entity
        return dict(zip(members, self.evaluate("[%s]" % ", ".join(f'{source}["{each}"]' for each in members))))

    def assert_shows(self, entity, **members):
        # As JSON, since Python takes True for 1.
        self.assertEqual(json.dumps(self.shown(entity, members)), json.dumps(members), entity)

    def expect(self, entity, **members):
        wait_until(lambda: self.shown(entity, members) == members,
                   lambda: f"{entity} to show {members}, not {self.shown(entity, members)}:\n{self.server.log}")

    def take(self, variable):
        """The `changes` or `reports` since they were last taken."""
        self.settle()
        noted = self.server.value(variable)
        self.server.set(variable, [])
        return noted

    def assert_no_event(self):
        self.assertEqual((self.take("changes"), self.take("reports")), ([], []))

    def order(self, entity, setting):
        """`setting` is a state, or a map of attributes."""
        self.server.call(f"entity/{entity}/perform/set", setting if isinstance(setting, dict) else {"value": setting})

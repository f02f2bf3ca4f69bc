"""Players of the board game, who reach it over REST, the live feed or MQTT."""

import json
import secrets
import socket
import subprocess
import threading

from harness import PATIENCE, bearer, wait_until
from websocket_frames import WebSocket


class Player:
    """One viewer. `replies` keeps the text of all that REST has told it."""

    def __init__(self, server, token=None):
        self.server = server
        self.token = token
        self.key = secrets.token_hex(16)
        self.replies = []

    def request(self, method, target, body=None):
        headers = {"X-Viewer-Key": self.key, **(bearer(self.token) if self.token else {})}
        reply = self.server.request(method, target, body, headers)
        self.replies.append(reply.text)
        return reply

    def attempt(self, move, **body):
        return self.request("POST", f"/lumos/{move}", body)

    def move(self, move, **body):
        reply = self.attempt(move, **body)
        if reply.status != 200:
            raise AssertionError(f"{move} gave {reply.status}: {reply.text}")
        return reply.json

    def table(self):
        return self.request("GET", "/lumos").json


class LiveFeed:
    """Keeps every message that a player's WebSocket gets."""

    def __init__(self, player, topics):
        self.messages = []
        self._socket = WebSocket(socket.create_connection(("127.0.0.1", player.server.port), PATIENCE), is_client=True)
        self._socket.ask_to_upgrade("localhost", "/api/v1/live")
        self._socket.send({"type": "hello", "token": player.token, "viewer_key": player.key})
        self.subscribe(topics)

    def subscribe(self, topics):
        """Returns when the first update has come."""
        self._socket.send({"type": "subscribe", "topics": topics})
        self._read_until(lambda message: message["type"] == "update" and message.get("snapshot"))

    def wait_for_table(self, test):
        def has_such_a_table(message):
            feeds = [message.get(part, {}).get("feeds:game", {}) for part in ("snapshot", "changes")]
            return any("table" in feed and test(feed["table"]) for feed in feeds)

        if not any(map(has_such_a_table, self.messages)):
            self._read_until(has_such_a_table)

    def _read_until(self, test):
        while True:
            self.messages.append(message := self._socket.receive())
            if message["type"] in ("error", "refused"):
                raise AssertionError(message)
            if test(message):
                return

    def close(self):
        self._socket.close()


class Broker:
    """Mosquitto on its usual port, so only for a test that is `in_own_network`. `heard` is all that it passes on."""

    def __init__(self, program, folder):
        (folder / "mosquitto.conf").write_text("listener 1883 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\n")
        self.heard = []
        self._processes = [subprocess.Popen([program, "-c", folder / "mosquitto.conf"], stderr=subprocess.DEVNULL)]
        wait_until(lambda: self._publish("probe", "up", "-r") == 0, "the broker")
        listener = subprocess.Popen(["mosquitto_sub", "-h", "127.0.0.1", "-v", "-t", "#"],
                                    stdout=subprocess.PIPE, text=True)
        self._processes.append(listener)
        threading.Thread(target=self._listen, args=(listener.stdout,), daemon=True).start()
        self.wait_for("probe", "up")

    def _listen(self, lines):
        with lines:
            for line in lines:
                self.heard.append(line.rstrip("\n").partition(" ")[::2])

    def _publish(self, topic, payload, *flags):
        command = ["mosquitto_pub", "-h", "127.0.0.1", "-t", topic, "-m", payload, *flags]
        return subprocess.run(command, capture_output=True, timeout=PATIENCE).returncode

    def latest(self, topic):
        return dict(self.heard).get(topic)

    def wait_for(self, topic, payload):
        wait_until(lambda: self.latest(topic) == payload, lambda: f"{payload!r} on {topic}, not {self.latest(topic)!r}")

    def move(self, key, move, **body):
        """The `status` and `body` of the answer to a move."""
        name = secrets.token_hex(4)
        self._publish(f"lamplighter/request/lumos/{move}", json.dumps({"id": name, "viewer_key": key, "body": body}))
        return json.loads(wait_until(lambda: self.latest(f"lamplighter/reply/{name}"), f"the answer to {move}"))

    def close(self):
        for process in reversed(self._processes):
            process.terminate()
            process.wait(PATIENCE)

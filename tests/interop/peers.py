"""Runs a real Home Assistant and a real Mosquitto, in a network that has only loopback."""

import contextlib
import functools
import http.client
import json
import os
import pathlib
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import unittest
import urllib.parse

import install

HERE = pathlib.Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "e2e"))

from broker import enter_own_network as enter_or_skip  # noqa: E402
from ports import lasting_port  # noqa: E402
from websocket_frames import WebSocket  # noqa: E402

# Seconds after which a peer counts as hung. Home Assistant's first start also compiles its Python.
PATIENCE = 180


@functools.cache
def enter_own_network():
    """Moves this process, and so all that it starts, into a network namespace with only loopback.

    No setting keeps Home Assistant from reaching out or from falling back to all interfaces.
    Call it before any thread starts.
    """
    try:
        enter_or_skip()
    except unittest.SkipTest as reason:
        raise RuntimeError(f"{reason}, which these tests need") from None


class Process:
    """A server that can be stopped and started again on the same port."""

    def __init__(self, folder, port, command):
        enter_own_network()
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.port = port
        self._command = command
        self._process = None

    @property
    def log(self):
        return (self.folder / "output.log").read_text(errors="replace")

    def launch(self):
        # Without its compiled files, each start of Home Assistant takes several times as long.
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        with open(self.folder / "output.log", "a") as output:
            self._process = subprocess.Popen(self._command, env=environment, cwd=self.folder, stdin=subprocess.DEVNULL,
                                             stdout=output, stderr=subprocess.STDOUT)

    @property
    def is_running(self):
        return self._process is not None and self._process.poll() is None

    def wait_until(self, probe, what):
        """Returns the first true value of `probe()`, which may fail to connect meanwhile."""
        deadline = time.monotonic() + PATIENCE
        while self.is_running and time.monotonic() < deadline:
            try:
                if found := probe():
                    return found
            except ConnectionError:
                pass
            time.sleep(0.05)
        raise AssertionError(f"gave up waiting for {what}:\n{self.log[-6000:]}")

    def stop(self, how=signal.SIGTERM):
        if self._process:
            self._process.send_signal(how)
            self._process.wait(PATIENCE)

    def kill(self):
        self.stop(signal.SIGKILL)


class Mosquitto(Process):
    """Keeps nothing on disk, so a restart loses every retained message."""

    def __init__(self, folder, port=18830):
        program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin") or "mosquitto"
        super().__init__(folder, port, [program, "-c", "mosquitto.conf"])
        self.url = f"mqtt://127.0.0.1:{port}"
        (folder / "mosquitto.conf").write_text(
            f"listener {port} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\n")

    def start(self):
        self.launch()
        self.wait_until(lambda: socket.create_connection(("127.0.0.1", self.port)).close() or True, "the broker")

    def publish(self, topic, payload, retain=False):
        subprocess.run(["mosquitto_pub", "-h", "127.0.0.1", "-p", str(self.port), "-q", "1", "-t", topic, "-m", payload,
                        *(["-r"] if retain else [])], check=True, timeout=PATIENCE)


class Relay:
    """Passes connections on to a port, until it is closed and cuts them all."""

    def __init__(self, target, port=None):
        self.port = port or lasting_port()
        self._target = target
        self._listener = socket.create_server(("127.0.0.1", self.port))
        self._connections = []
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                pair = [self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._target))]
                self._connections += pair
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    @staticmethod
    def _copy(source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    @staticmethod
    def _cut(handle):
        with handle, contextlib.suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    def close(self):
        if self._acceptor.is_alive():
            self._cut(self._listener)
            self._acceptor.join()
            for connection in self._connections:
                self._cut(connection)


class Refused(AssertionError):
    """Home Assistant answered a command with an error."""


class Session:
    """A logged-in connection to Home Assistant's WebSocket API."""

    def __init__(self, port, token):
        self._socket = WebSocket(socket.create_connection(("127.0.0.1", port), PATIENCE), is_client=True)
        self._last_id = 0
        self._events = {}
        try:
            self._socket.ask_to_upgrade(f"127.0.0.1:{port}", "/api/websocket")
            self._socket.receive()
            self._socket.send({"type": "auth", "access_token": token})
            if (answer := self._socket.receive())["type"] != "auth_ok":
                raise Refused(answer)
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *problem):
        self.close()

    def close(self):
        self._socket.close()

    def command(self, type, **fields):
        self._last_id += 1
        self._socket.send({"id": self._last_id, "type": type, **fields})
        while (message := self._socket.receive())["type"] == "event":
            self._events.setdefault(message["id"], []).append(message["event"])
        if not message.get("success", True):
            raise Refused(f"{type} {fields}: {message['error']}")
        return message.get("result")

    def subscribe(self, type, **fields):
        """Returns a function that gives all of the subscription's events so far."""
        self.command(type, **fields)
        events = self._events.setdefault(self._last_id, [])

        def so_far():
            self.command("ping")
            return list(events)

        return so_far


class HomeAssistant(Process):
    """`configuration` is a folder that is copied, and holds configuration.yaml."""

    def __init__(self, folder, configuration, port=18123):
        super().__init__(folder, port, [install.home_assistant_python(), "-m", "homeassistant", "--config", str(folder),
                                        "--skip-pip", "--log-no-color"])
        self.url = f"http://127.0.0.1:{port}"
        self.token = None
        shutil.copytree(configuration, folder, dirs_exist_ok=True)
        (folder / ".storage").mkdir()
        # An `http:` section in YAML is only a trial, which is undone after five minutes.
        self._store("http", 1, {"server_host": ["127.0.0.1"], "server_port": port})
        # These steps only add integrations that need the internet, but until they are done no dashboard is shown.
        self._store("onboarding", 4, {"done": ["core_config", "analytics", "integration"]})

    def _store(self, key, version, data):
        (self.folder / ".storage" / key).write_text(
            json.dumps({"version": version, "minor_version": 1, "key": key, "data": data}))

    def start(self):
        """Returns when every integration has loaded. The first start makes the owner, and `token`."""
        self.launch()
        if not self.token:
            self.wait_until(lambda: self.request("GET", "/api/onboarding")[0] == 200, "onboarding")
            self._onboard()
        self.wait_until(lambda: self.command("get_config")["state"] == "RUNNING", "Home Assistant to run")
        if self.command("get_config")["recovery_mode"]:
            raise AssertionError(f"Home Assistant is in recovery mode:\n{self.log}")

    def _onboard(self):
        self.token = self._long_lived_token(self.rest("/api/onboarding/users", {
            "name": "Owner", "username": "owner", "password": "test-password", "client_id": f"{self.url}/",
            "language": "en"})["auth_code"])

    def _long_lived_token(self, code):
        form = urllib.parse.urlencode({"grant_type": "authorization_code", "code": code, "client_id": f"{self.url}/"})
        _, grant = self.request("POST", "/auth/token", form, "application/x-www-form-urlencoded")
        with Session(self.port, json.loads(grant)["access_token"]) as session:
            return session.command("auth/long_lived_access_token", client_name="Lamplighter", lifespan=1)

    def add_user(self, name):
        """Makes a user who is no administrator, and returns their id and token."""
        user = self.command("config/auth/create", name=name, group_ids=["system-users"])["user"]["id"]
        login = {"username": name, "password": "test-password"}
        self.command("config/auth_provider/homeassistant/create", user_id=user, **login)
        client = {"client_id": f"{self.url}/"}
        flow = self.rest("/auth/login_flow", {**client, "handler": ["homeassistant", None], "redirect_uri": self.url})
        return user, self._long_lived_token(self.rest(f"/auth/login_flow/{flow['flow_id']}", client | login)["result"])

    def add_broker(self, broker):
        flow = self.rest("/api/config/config_entries/flow", {"handler": "mqtt"})
        outcome = self.rest(f"/api/config/config_entries/flow/{flow['flow_id']}", {
            "broker": "127.0.0.1", "port": broker.port,
            "other_settings": {"set_client_cert": False, "set_ca_cert": "off", "transport": "tcp"}})
        if outcome["type"] != "create_entry":
            raise Refused(f"the broker was not accepted: {outcome}")

    def request(self, method, path, body=None, content_type="application/json"):
        headers = {"Content-Type": content_type, **({"Authorization": f"Bearer {self.token}"} if self.token else {})}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def rest(self, path, body=None):
        """The JSON of a request that must succeed: a GET, or with a body, a POST."""
        status, text = self.request("GET", path) if body is None else self.request("POST", path, json.dumps(body))
        if status not in (200, 201):
            raise Refused(f"{path} gave {status}: {text}")
        return json.loads(text)

    def browse(self, script, **environment):
        """Runs a file of this folder that holds one browser test, which must pass. See hass.mjs."""
        done = subprocess.run(["node", HERE / script], capture_output=True, text=True,
                              env={**os.environ, "HASS_URL": self.url, "HASS_TOKEN": self.token, **environment})
        if done.returncode != 0 or not re.search(r"\bpass 1\b", done.stdout):
            raise AssertionError(done.stdout + done.stderr)

    def session(self):
        return Session(self.port, self.token)

    def command(self, type, **fields):
        with self.session() as session:
            return session.command(type, **fields)

    def call(self, service, entity=None, **data):
        domain, name = service.split(".")
        target = {"entity_id": entity} if entity else {}
        self.command("call_service", domain=domain, service=name, target=target, service_data=data)

    def entity(self, entity):
        """The entity's `state`, `attributes` and `context`, or None if there is no such entity."""
        status, text = self.request("GET", f"/api/states/{entity}")
        return json.loads(text) if status == 200 else None

    def state(self, entity):
        return (self.entity(entity) or {}).get("state")

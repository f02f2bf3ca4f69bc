"""Runs the real program, named by the environment variable LAMPLIGHTER, and talks to it over loopback.

Every process is judged when its test ends: sanitizer output or an unclean exit fails the test.
"""

import base64
import contextlib
import dataclasses
import fcntl
import functools
import http.client
import http.server
import json
import os
import pathlib
import re
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
import unittest

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PROGRAM = os.path.abspath(os.environ["LAMPLIGHTER"])
ENVIRONMENT = {**os.environ, "LAMPLIGHTER_PACKS": str(ROOT / "rules")}

# Seconds after which a wait counts as a hang. No test depends on anything being faster than this.
PATIENCE = 30
SANITIZER_REPORT = re.compile(r"Sanitizer|\.[ch]pp:\d+:\d+: runtime error:|terminate called|Assertion .* failed")
LISTENING = re.compile(r"listening on http://\S+:(\d+)")


def wait_until(probe, what):
    """Returns the first true value of `probe()`. `what` describes it: text, or a function that gives text."""
    deadline = time.monotonic() + PATIENCE
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(0.01)
    return found


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def basic(user, password):
    return {"Authorization": "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()}


def write_file(path, text):
    """Replaces the file in one move, as most editors do, so that no reload sees half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    draft.replace(path)


@dataclasses.dataclass
class Message:
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


@dataclasses.dataclass
class Reply(Message):
    status: int


@dataclasses.dataclass
class Request(Message):
    method: str
    target: str


class Wire:
    """One connection, on which the test chooses every byte."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self._input = self.socket.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *problem):
        self.close()

    def close(self):
        self._input.close()
        self.socket.close()

    def send(self, data):
        self.socket.sendall(data.encode() if isinstance(data, str) else data)

    def get(self, *targets):
        """Sends the requests in one piece, without reading a reply."""
        self.send("".join(f"GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n" for target in targets))

    def reply(self, has_body=True):
        line = self._input.readline()
        if not line.startswith(b"HTTP/1.1 "):
            raise AssertionError(f"expected a status line, got {line!r}")
        headers = http.client.parse_headers(self._input)
        body = self._input.read(int(headers.get("Content-Length", 0)) if has_body else 0)
        return Reply(headers, body, int(line.split()[1]))

    def rest(self):
        """All that arrives until the server closes the connection."""
        return self._input.read()


class Server:
    """One `lamplighter run`. A target without a leading slash is under /api/v1/."""

    def __init__(self, arguments, environment=None, program=PROGRAM, **options):
        self.port = None
        self._lines = []
        self._reading = threading.Lock()
        self._judged = False
        self.process = subprocess.Popen(
            [program, "run", *map(str, arguments)], env={**ENVIRONMENT, **(environment or {})},
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
        self._reader = threading.Thread(target=self._read_log, daemon=True)
        self._reader.start()

    def _read_log(self):
        with self.process.stdout as output:
            for line in output:
                with self._reading:
                    self._lines.append(line.decode(errors="replace"))

    @contextlib.contextmanager
    def log_unread(self):
        with self._reading:
            yield

    @property
    def log(self):
        return "".join(self._lines)

    def wait_for_port(self):
        wait_until(lambda: LISTENING.search(self.log) or not self._reader.is_alive(),
                   lambda: f"the server to listen:\n{self.log}")
        if not (found := LISTENING.search(self.log)):
            self._judged = True
            raise AssertionError(f"the server exited with {self.process.wait()}:\n{self.log}")
        self.port = int(found[1])

    def wait_for_log(self, text, times=1):
        wait_until(lambda: self.log.count(text) >= times, lambda: f"{text!r} in the log:\n{self.log}")

    def stop(self, how=signal.SIGTERM, status=0):
        """Ends the process, and fails unless it exits with `status` and no sanitizer has spoken."""
        if self._judged:
            return
        self._judged = True
        self.process.send_signal(how)
        try:
            self.process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self._reader.join(PATIENCE)
        if self.process.returncode != status or SANITIZER_REPORT.search(self.log):
            raise AssertionError(f"unclean exit ({self.process.returncode}, expected {status}):\n{self.log[-8000:]}")

    def kill(self):
        self.stop(signal.SIGKILL, -signal.SIGKILL)

    def connect(self):
        return Wire(self.port)

    def request(self, method, target, body=None, headers=None, source=None):
        """A body of bytes goes as it is; any other as JSON."""
        headers = dict(headers or {})
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
            headers.setdefault("Content-Type", "application/json")
        # A socket that is bound takes its port from all others for a minute, and polling would use them up.
        connection = http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE, source and (source, 0))
        try:
            connection.request(method, target if target.startswith("/") else f"/api/v1/{target}", body, headers)
            response = connection.getresponse()
            return Reply(response.headers, response.read(), response.status)
        finally:
            connection.close()

    def get(self, target, headers=None, source=None):
        return self.request("GET", target, None, headers, source)

    def call(self, target, body=None):
        """The JSON of a request that must succeed: a GET, or with a body, a POST."""
        reply = self.request("GET" if body is None else "POST", target, body)
        if reply.status != 200:
            raise AssertionError(f"{target} gave {reply.status}: {reply.text}")
        return reply.json

    def value(self, variable):
        return self.call(f"variable/{variable}")["value"]

    def set(self, variable, value):
        self.call(f"variable/{variable}/set", value)

    def state(self, entity):
        return self.call(f"entity/{entity}")["state"]

    def states(self, group):
        return [member["state"] for member in self.call(f"entity/{group}")]

    def perform(self, entity, action):
        return self.call(f"entity/{entity}/perform/{action}")

    def waiting(self, rule):
        return self.call(f"rule/{rule}")["waiting"]

    def alerts(self):
        return [alert["message"] for alert in self.call("alerts")]

    def wait_for_value(self, variable, value):
        wait_until(lambda: self.value(variable) == value,
                   lambda: f"{variable} to be {value!r}, not {self.value(variable)!r}:\n{self.log}")

    def wait_for_runs(self, rule, count):
        wait_until(lambda: self.waiting(rule) == count, lambda: f"{count} runs of {rule}, not {self.waiting(rule)}")

    def wait_for_alert(self, text):
        return wait_until(lambda: [alert for alert in self.alerts() if text in alert],
                          lambda: f"an alert with {text!r} among {self.alerts()}")[0]


def http_reply(status=200, body=b"", content_type="text/plain"):
    head = f"HTTP/1.1 {status} Status\r\nContent-Type: {content_type}\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


class Mock(http.server.ThreadingHTTPServer):
    """A web server that records each whole request.

    `replies` maps a path to the bytes that it answers, or to None for silence. Other paths answer 200.
    """

    request_queue_size = 256

    class Handler(http.server.BaseHTTPRequestHandler):
        def answer(self):
            length = int(self.headers.get("Content-Length", 0))
            body = self.rfile.read(length)
            if len(body) < length:
                return
            self.server.requests.append(Request(self.headers, body, self.command, self.path))
            reply = self.server.replies.get(self.path.partition("?")[0], http_reply())
            if reply is None:
                self.rfile.read()
            else:
                self.wfile.write(reply)

        do_GET = do_POST = do_PUT = answer

    def __init__(self, replies=None, tls=None):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.replies = replies or {}
        self.requests = []
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, client_address):
        # Clients here are killed, give up and reject certificates.
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)

    def wait_for_requests(self, count):
        wait_until(lambda: len(self.requests) >= count, lambda: f"{count} requests, not {len(self.requests)}")
        return list(self.requests)

    def close(self):
        self.shutdown()
        self.server_close()


class Case(unittest.TestCase):
    """Gives each test a temporary `folder`, with `house` and `data` in it."""

    maxDiff = None

    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory(prefix="lamplighter-")))
        self.house = self.folder / "house"
        self.data = self.folder / "data"

    def write(self, text, name="house.yaml"):
        write_file(self.house / name, text)

    def run_arguments(self, listen="127.0.0.1:0"):
        return [self.house, "--data", self.data, "--listen", listen]

    def launch(self, arguments=None, **options):
        """Starts a server without waiting for it."""
        server = Server(arguments or self.run_arguments(), **options)
        self.addCleanup(server.stop)
        return server

    def start(self, text=None, arguments=None, **options):
        """Starts a server on `house`, after writing `text` there, and waits until it listens."""
        if text is not None:
            self.write(text)
        server = self.launch(arguments, **options)
        server.wait_for_port()
        return server

    def command(self, *arguments, status=0, stdin=""):
        """Runs the program to its end, which must come with `status`."""
        done = subprocess.run([PROGRAM, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8",
                              env=ENVIRONMENT, cwd=self.folder, timeout=PATIENCE)
        self.assertNotRegex(done.stderr, SANITIZER_REPORT)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def mock(self, replies=None, tls=None):
        mock = Mock(replies, tls)
        self.addCleanup(mock.close)
        return mock

    def assert_error(self, reply, status, reason=""):
        self.assertEqual(reply.status, status, reply.text)
        self.assertEqual(reply.headers["Content-Type"], "application/json")
        self.assertEqual(list(reply.json), ["error"])
        self.assertIn(reason, reply.json["error"])


@functools.cache
def _unshare_command():
    for command in (["unshare", "-n"], ["unshare", "-rn"]):
        try:
            if subprocess.run([*command, "true"], capture_output=True).returncode == 0:
                return command
        except FileNotFoundError:
            break
    return None


def _bring_loopback_up():
    set_interface_flags, up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_interface_flags, struct.pack("16sH22x", b"lo", up))


def in_own_network(test):
    """Runs a test in a network namespace that has only loopback, or skips it if none can be made.

    There the server may listen on 0.0.0.0 or on a fixed port, and nothing else is within reach.
    """

    @functools.wraps(test)
    def wrapper(self):
        network = os.readlink("/proc/self/ns/net")
        if outer := os.environ.get("LAMPLIGHTER_OUTER_NETWORK"):
            self.assertNotEqual(network, outer)
            _bring_loopback_up()
            return test(self)
        if not _unshare_command():
            self.skipTest("cannot make a network namespace")
        done = subprocess.run([*_unshare_command(), sys.executable, "-B", "-m", "unittest", self.id()], cwd=HERE,
                              env={**os.environ, "LAMPLIGHTER": PROGRAM, "LAMPLIGHTER_OUTER_NETWORK": network},
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    return wrapper

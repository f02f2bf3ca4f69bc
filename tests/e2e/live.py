"""A client of the live feed, which keeps a copy of its topics as the dashboard does."""

import socket

from harness import PATIENCE, Case
from websocket_frames import WebSocket


class Refusal(Exception):
    """The server answered the upgrade with an HTTP error."""

    def __init__(self, status):
        super().__init__(status)
        self.status = status


class Live(WebSocket):
    """It reads only when a test asks. `updates` and `errors` hold the messages that were read on the way."""

    def __init__(self, port, headers=None, query="", receive_buffer=None):
        connection = socket.socket()
        if receive_buffer:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.settimeout(PATIENCE)
        connection.connect(("127.0.0.1", port))
        super().__init__(connection, is_client=True)
        self.welcome = None
        self.topics = {}
        self.updates = []
        self.errors = []
        headers = {"Host": f"localhost:{port}", "Upgrade": "websocket", "Connection": "Upgrade",
                   "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "==", **(headers or {})}
        lines = [f"GET /api/v1/live{query} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
        connection.sendall("\r\n".join([*lines, "", ""]).encode())
        if (status := int(self.read_head()[0].split()[1])) != 101:
            self.close()
            raise Refusal(status)

    def take(self):
        """The next message, after it has been applied to `topics`."""
        message = self.receive()
        if message["type"] == "error":
            self.errors.append(message["error"])
        elif message["type"] == "update":
            self.updates.append(message)
            self.topics.update({topic: dict(members) for topic, members in message["snapshot"].items()})
            for topic, members in message["changes"].items():
                for key, value in members.items():
                    if value is None and not topic.startswith("feeds:"):
                        self.topics[topic].pop(key, None)
                    else:
                        self.topics[topic][key] = value
        return message

    def ask(self, kind, **members):
        """Sends a message, and gives the first reply that is no update."""
        self.send({"type": kind, **members})
        return self.answer()

    def answer(self):
        while (message := self.take())["type"] == "update":
            pass
        return message

    def until(self, probe):
        """Reads until `probe()` is true, and gives its value."""
        while not (found := probe()):
            try:
                self.take()
            except TimeoutError:
                raise AssertionError(f"gave up waiting, with {self.topics} and {self.errors}"[:4000]) from None
        return found

    def subscribe(self, *topics):
        """Replaces the set, and waits for the snapshots of those that are new."""
        self.topics = {topic: members for topic, members in self.topics.items() if topic in topics}
        self.send({"type": "subscribe", "topics": topics})
        self.until(lambda: set(self.topics) == set(topics))

    def value(self, variable):
        return self.topics["variables"][variable]["value"]

    def entity(self, entity_id):
        return self.topics["entities"][entity_id]

    def wait_for_value(self, variable, value):
        self.until(lambda: self.value(variable) == value)

    def wait_for_close(self):
        try:
            while True:
                self.take()
        except ConnectionError:
            pass


class LiveCase(Case):
    def connect(self, server, **options):
        """A connection that has not said hello."""
        client = Live(server.port, **options)
        self.addCleanup(client.close)
        return client

    def watch(self, server, *topics, token=None, viewer_key=None, **options):
        """A client that has been welcomed, and has the snapshots of its topics."""
        client = self.connect(server, **options)
        client.welcome = client.ask("hello", token=token, viewer_key=viewer_key)
        self.assertEqual(client.welcome["type"], "welcome", client.welcome)
        client.subscribe(*topics)
        return client

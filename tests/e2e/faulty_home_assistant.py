"""A hand-made Home Assistant, for the faults that a real one will not produce on demand.

Its messages have the shapes of version 2026.12. The tests against the real one are in tests/interop.
"""

import socket
import socketserver
import sys
import threading
import time

from websocket_frames import WebSocket

TOKEN = "the-right-token"


def compressed(state, **attributes):
    return {"s": state, "a": attributes, "c": "context", "lc": time.time()}


class Client(socketserver.BaseRequestHandler):
    """One connection."""

    def setup(self):
        self.subscription = None
        self.event_subscriptions = {}
        if self.server.tls:
            self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.websocket = WebSocket(self.request, is_client=False)
        self.server.clients.append(self)

    def finish(self):
        self.subscription, self.event_subscriptions = None, {}
        self.websocket.close()

    def handle(self):
        hub = self.server
        _, headers = self.websocket.read_head()
        if hub.http_reply is not None:
            self.request.sendall(hub.http_reply)
            self.request.recv(1)
            return
        self.websocket.agree_to_upgrade(headers)
        self.websocket.send({"type": "auth_required", "ha_version": "2026.12.2"})
        hub.received.append(login := self.websocket.receive())
        if login != {"type": "auth", "access_token": TOKEN}:
            self.websocket.send({"type": "auth_invalid", "message": "Invalid access token or password"})
            return
        self.websocket.send({"type": "auth_ok", "ha_version": "2026.12.2"})
        while True:
            command = self.websocket.receive()
            with hub.lock:
                if command["type"] not in hub.ignored:
                    self.answer(command)
                hub.received.append(command)

    def answer(self, command):
        hub, kind, number = self.server, command["type"], command["id"]
        if kind == "ping":
            self.websocket.send({"id": number, "type": "pong"})
            return
        results = {
            "get_config": {"state": hub.phase, "version": "2026.12.2", "recovery_mode": False, **hub.place},
            "config/auth/list": hub.users,
            "get_services": {},
            "call_service": {"context": {"id": "call", "parent_id": None, "user_id": "owner"}},
            "config/entity_registry/list_for_display": {"entity_categories": {}, "entities": []},
            **{f"config/{name}_registry/list": [] for name in ("area", "floor", "label", "device")}}
        usual = {"success": True, "result": results.get(kind)}
        self.websocket.send({"id": number, "type": "result", **hub.answers.get(kind, usual)})
        if kind == "subscribe_events":
            self.event_subscriptions[command.get("event_type")] = number
        if kind == "subscribe_entities":
            self.subscription = number
            self.websocket.send(self.event({"a": hub.entities}))

    def event(self, body):
        return {"id": self.subscription, "type": "event", "event": body}

    def drop(self):
        self.subscription, self.event_subscriptions = None, {}
        try:
            self.request.shutdown(socket.SHUT_RDWR)
        except OSError:
            pass


class FaultyHomeAssistant(socketserver.ThreadingTCPServer):
    """Behaves well, until a test changes one of these:

    `phase`       what get_config gives as the state
    `place`       its further members, such as `time_zone`
    `users`       what config/auth/list gives
    `ignored`     the types of command that get no answer
    `answers`     by type of command, the fields of its result
    `http_reply`  bytes that stand in for the upgrade; b"" is silence
    """

    daemon_threads = True

    def __init__(self, entities, tls=None):
        super().__init__(("127.0.0.1", 0), Client)
        self.entities = entities
        self.tls = tls
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_address[1]}"
        self.phase = "RUNNING"
        self.place = {}
        self.users = []
        self.ignored = set()
        self.answers = {}
        self.http_reply = None
        self.clients = []
        self.received = []
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, client_address):
        # Clients here give up and reject certificates.
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)

    def commands(self, kind):
        return [command for command in self.received if command["type"] == kind]

    def report(self, entity, state, **attributes):
        """Adds an entity, or changes one."""
        with self.lock:
            new = compressed(state, **attributes)
            body = {"c": {entity: {"+": new}}} if entity in self.entities else {"a": {entity: new}}
            self.entities[entity] = new
            for client in self.clients:
                if client.subscription:
                    client.websocket.send(client.event(body))

    def fire(self, event_type):
        with self.lock:
            for client in self.clients:
                if number := client.event_subscriptions.get(event_type):
                    client.websocket.send({"id": number, "type": "event",
                                           "event": {"event_type": event_type, "data": {}}})

    def drop_clients(self):
        with self.lock:
            for client in self.clients:
                client.drop()

    def close(self):
        self.shutdown()
        self.drop_clients()
        self.server_close()

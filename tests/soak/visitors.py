"""All that goes on beside the flood. Each function is one visit, which raises if the server is at fault."""

import contextlib
import dataclasses
import pathlib
import random
import signal
import socket
import struct
import threading
import time
import traceback
from collections.abc import Callable
from typing import Any

import house
from harness import Server
from live import Live


@dataclasses.dataclass
class Visit:
    server: Server
    folder: pathlib.Path
    chance: random.Random
    number: int = 0

    def status(self, method: str, target: str, body: Any = None) -> int:
        return self.server.request(method, target, body).status


def expect(found: Any, wanted: Any, what: str) -> None:
    if found != wanted:
        raise AssertionError(f"{what}: expected {wanted!r}, but found {found!r}")


def cut_off(connection: socket.socket) -> None:
    """Makes closing it a reset, with no goodbye."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


def write_notes(visit: Visit, variable: str) -> None:
    for value in (visit.number * 2, visit.number * 2 + 1):
        expect(visit.server.call(f"variable/{variable}/set", value)["value"], value, f"the reply to writing {variable}")
    expect(visit.server.value(variable), value, f"{variable} read back")


def press_on_constraints(visit: Visit) -> None:
    server = visit.server
    first, second = visit.chance.sample(["up", "down"], 2)
    server.perform(second, "turn_off")
    server.perform(first, "turn_on")
    expect(visit.status("POST", f"entity/{second}/perform/turn_on"), 409, "both ways of the blind at once")
    expect(visit.status("POST", "entity/guard/perform/turn_off"), 409, "a write against a keep")
    expect(visit.status("PUT", "variable/target/set", 30), 400, "a write that a rule refuses")
    server.set("target", visit.chance.randint(15, 25))
    server.perform(f"zones.{visit.chance.randrange(4)}", "turn_on")
    server.perform("right", "toggle")


def play_lights_out(visit: Visit) -> None:
    visit.server.set("LightsOutGame", "load:100101010")
    visit.server.set("LightsOutGame", "0,1,2,3,4,7,8")
    expect(visit.server.value("game.status"), "won", "the game")


def inspect(visit: Visit) -> None:
    # While the broker is away, the valves are unknown.
    verdicts = visit.server.call("eval", {"expr": "[in_order ?? true, breaches, guard.state]"})["value"]
    expect(verdicts, [True, 0, True], "whether the constraints hold, their breaches, and the kept switch")
    page = visit.chance.choice(["entities", "rules", "variables", "alerts", "/metrics"])
    expect(visit.status("GET", page), 200, page)


def ask_why(visit: Visit) -> None:
    n = visit.chance.randrange(house.THERMOMETERS)
    subject = visit.chance.choice([f"f{n}", f"r{n}", "heater", "zones.0", "seen", "hall_lamp"])
    visit.server.call(f"why/{subject}?last={visit.chance.randint(1, 50)}")
    visit.server.call(f"history/t{n}")


def edit_and_reload(visit: Visit) -> None:
    edition = visit.number + 1
    if visit.number % 4 == 0:
        house.write_broken_edit(visit.folder)
        expect(visit.status("POST", "reload"), 400, "reloading a broken house")
        expect(visit.server.value("edition"), edition - 1, "the edition after a failed reload")
    house.write_edit(visit.folder, edition, visit.chance)
    way = visit.chance.choice(["request", "signal", "the change of the file"])
    if way == "request":
        visit.server.call("reload")
    elif way == "signal":
        visit.server.process.send_signal(signal.SIGHUP)
    visit.server.wait_for_value("edition", edition)


def open_feed(visit: Visit, **options: int) -> Live:
    client = Live(visit.server.port, **options)
    expect(client.ask("hello")["type"], "welcome", "the live feed's answer to hello")
    client.subscribe("entities", "variables", "rules", "alerts", "rule:watch_motion")
    return client


def check_feed(client: Live) -> None:
    """An update holds only whole steps, so the constraints hold in a client's copy too."""
    def is_on(name: str) -> bool:
        return client.entity(f"virtual>{name}")["state"]

    if sum(is_on(f"zones.{n}") for n in range(4)) > 1 or is_on("up") and is_on("down") \
            or is_on("left") != is_on("right") or client.errors:
        raise AssertionError(f"the live feed shows a breach or errors: {client.errors} {client.updates[-1]}"[:4000])


def watch_feed(visit: Visit) -> None:
    with contextlib.closing(open_feed(visit)) as client:
        for _ in range(5):
            client.take()
            check_feed(client)


def stall_feed(visit: Visit) -> None:
    with contextlib.closing(open_feed(visit, receive_buffer=4096)) as client:
        time.sleep(visit.chance.uniform(0.2, min(0.5 + visit.number, 5)))
        if visit.number % 2 == 0:
            expect(client.ask("ping")["type"], "pong", "the live feed's answer after a stall")
            check_feed(client)
        cut_off(client.connection)


def vanish(visit: Visit) -> None:
    """Leaves in the middle of a head, of a body, of a rule's run, of a commit, of a question, and of large replies."""
    requests = ["GET /api/v1/entities HTTP/1.1\r\nHo",
                "PUT /api/v1/variable/target/set HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n2",
                *(f"GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n" * times for target, times in [
                    ("/slow", 1), ("/api/v1/entity/pump/perform/toggle", 1), ("/api/v1/why/heater", 1),
                    ("/api/v1/entities", 3)])]
    for request in requests:
        with visit.server.connect() as wire:
            wire.send(request)
            time.sleep(visit.chance.choice([0, 0.001, 0.1]))
            if visit.chance.random() < 0.5:
                cut_off(wire.socket)


def dawdle(visit: Visit) -> None:
    with visit.server.connect() as wire:
        for letter in "GET /slow HTTP/1.1\r\nHost: localhost\r\n\r\n":
            wire.send(letter)
            time.sleep(0.01)
        reply = wire.reply()
        expect((reply.status, reply.text), (200, "done"), "the reply to a slow request")


# What each does, and the mean of its pauses in seconds.
VISITS: dict[str, tuple[Callable[[Visit], None], float]] = {
    "first writer": (lambda visit: write_notes(visit, "note_0"), 1),
    "second writer": (lambda visit: write_notes(visit, "note_1"), 1),
    "writes against constraints": (press_on_constraints, 2),
    "games": (play_lights_out, 2),
    "inspections": (inspect, 0.5),
    "why questions": (ask_why, 1),
    "reloads": (edit_and_reload, 3),
    "live clients": (watch_feed, 2),
    "stalled live clients": (stall_feed, 1),
    "vanishing HTTP clients": (vanish, 2),
    "slow HTTP clients": (dawdle, 0.5),
}


class Visitors:
    """Repeats each of VISITS on a thread of its own, until `leave` but at least once."""

    def __init__(self, server: Server, folder: pathlib.Path, seed: int) -> None:
        self.visits = {name: Visit(server, folder, random.Random(f"{seed} {name}")) for name in VISITS}
        self._faults: list[str] = []
        self._leaving = threading.Event()
        self._threads = [threading.Thread(target=self._repeat, args=[name], daemon=True) for name in VISITS]
        for thread in self._threads:
            thread.start()

    def _repeat(self, name: str) -> None:
        (act, pause), visit = VISITS[name], self.visits[name]
        try:
            while visit.number == 0 or not self._leaving.is_set():
                act(visit)
                visit.number += 1
                self._leaving.wait(visit.chance.uniform(0, 2 * pause))
        except Exception:
            self._faults.append(f"{name}, visit {visit.number}: {traceback.format_exc()}")

    def check(self) -> None:
        if self._faults:
            raise AssertionError(self._faults[0])

    def leave(self) -> None:
        self._leaving.set()
        for thread in self._threads:
            thread.join()

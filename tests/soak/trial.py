"""One soak, from the server's start to its stop. A fault is an AssertionError."""

import contextlib
import os
import pathlib
import random
import time

import gauges
import usage
from broker import Broker
from feeder import Feeder
from harness import Server, wait_until
from house import write_house
from visitors import Visitors, expect

SAMPLES = 40
EVENTS_BETWEEN_OUTAGES = 250_000


class Trial:
    def __init__(self, folder: pathlib.Path, events: int, seed: int) -> None:
        self._house, self._data = folder / "house", folder / "data"
        self._events = events
        self._seed = seed
        self._samples: list[gauges.Sample] = []
        self._outages = 0

    def run(self, checks_memory: bool) -> None:
        with contextlib.ExitStack() as stack:
            # Without this, Mosquitto may drop messages for a client that is a moment behind.
            broker = stack.enter_context(contextlib.closing(Broker(["allow_anonymous true", "max_queued_messages 0"])))
            write_house(self._house, broker.url)
            server = self._start(stack)
            feeder = stack.enter_context(contextlib.closing(Feeder(broker, random.Random(self._seed))))
            descriptors = self._descriptors_at_rest(server)
            visitors = Visitors(server, self._house, self._seed)
            stack.callback(visitors.leave)
            try:
                seconds = self._flood(server, feeder, visitors)
                self._check_rest(server, descriptors)
            except Exception:
                print(f"The end of the server's log:\n{server.log[-6000:]}")
                raise
            cpu = usage.cpu_ticks(server.process.pid) / os.sysconf("SC_CLK_TCK")
            server.stop()
            expect(self._start(stack).value("seen"), feeder.handled, "the count after a stop and a start")
        print(f"{feeder.handled:,} events in {seconds:.0f} s, {feeder.handled / seconds:,.0f} a second, with "
              f"{cpu:.0f} s of the server's CPU.")
        print(f"{self._outages} restarts of the broker lost {feeder.lost_in_outages:,} more; nothing else lost any.")
        print("Visits:", ", ".join(f"{name} {visit.number:,}" for name, visit in visitors.visits.items()) + ".")
        print(gauges.judge(self._samples, checks_memory))

    def _start(self, stack: contextlib.ExitStack) -> Server:
        server = Server([self._house, "--data", self._data, "--listen", "127.0.0.1:0"])
        stack.callback(server.stop)
        server.wait_for_port()
        return server

    @staticmethod
    def _descriptors_at_rest(server: Server) -> int:
        with server.connect() as wire:
            # These may open files that then stay open.
            wire.get("/api/v1/why/seen", "/api/v1/history/t0")
            expect([wire.reply().status, wire.reply().status], [200, 200], "the first questions")
            return usage.descriptors(server.process.pid) - 1

    def _flood(self, server: Server, feeder: Feeder, visitors: Visitors) -> float:
        """Gives the seconds that it took."""
        chance = random.Random(f"{self._seed} outages")
        between_outages = min(EVENTS_BETWEEN_OUTAGES, self._events / 3)
        next_outage = between_outages * chance.uniform(0.5, 1.5)
        began = time.monotonic()
        print(gauges.HEAD)
        while feeder.handled < self._events:
            feeder.feed()
            visitors.check()
            if len(self._samples) < SAMPLES * feeder.handled / self._events:
                sample = gauges.take_sample(server.process.pid, self._data, feeder.handled, time.monotonic() - began)
                self._samples.append(sample)
                print(sample, flush=True)
            if next_outage <= feeder.handled < self._events:
                feeder.restart_broker()
                self._outages += 1
                next_outage = feeder.handled + between_outages * chance.uniform(0.5, 1.5)
        feeder.drain()
        seconds = time.monotonic() - began
        visitors.leave()
        visitors.check()
        return seconds

    @staticmethod
    def _check_rest(server: Server, descriptors: int) -> None:
        """When all have left, nothing of them remains."""
        expect(server.value("breaches"), 0, "breaches of the constraints")
        for rule in ("linger_over_reply", "ring"):
            server.wait_for_runs(rule, 0)
        wait_until(lambda: "\nlamplighter_live_clients 0\n" in server.get("/metrics").text, "the live clients to go")
        pid = server.process.pid
        wait_until(lambda: usage.descriptors(pid) <= descriptors,
                   lambda: f"{descriptors} descriptors as at the start, not {usage.descriptors(pid)}")

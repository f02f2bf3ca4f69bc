"""Floods the house with readings as fast as it takes them, and proves that it handled each one."""

import collections
import itertools
import queue
import random
import struct
import time

from broker import PUBLISH, Broker, Client
from harness import PATIENCE
from house import MOTION_SENSORS, THERMOMETERS

BATCH = 250
BATCHES_UNDER_WAY = 4


def packet(topic: str, payload: str) -> bytes:
    body = struct.pack("!H", len(topic)) + topic.encode() + payload.encode()
    assert len(body) < 128, "its length must fit in one byte"
    return bytes([PUBLISH << 4, len(body)]) + body


def make_batches(chance: random.Random, count: int) -> list[bytes]:
    """Each has BATCH readings; some ring a bell. They are encoded beforehand, or Python would set the pace."""
    degrees = [25.0] * THERMOMETERS

    def reading() -> bytes:
        if chance.random() < 0.05:
            return packet(f"soak/motion/{chance.randrange(MOTION_SENSORS)}", chance.choice(["ON", "OFF"]))
        n = chance.randrange(THERMOMETERS)
        degrees[n] = min(28, max(21, degrees[n] + chance.choice([-1, -0.5, 0, 0.5, 1])))
        return packet(f"soak/temperature/{n}", f'{{"temperature":{degrees[n]},"battery":{chance.randrange(100)}}}')

    def ring(n: int) -> bytes:
        return packet(f"soak/bell/{n % 3}", str(n)) if n % 40 < 3 else b""

    return [b"".join(reading() for _ in range(BATCH)) + ring(n) for n in range(count)]


class Hose(Client):
    def send_packets(self, packets: bytes) -> None:
        self.heard.clear()
        with self._sending:
            self._socket.sendall(packets)


class Feeder:
    """`handled` counts the readings that the house has given a receipt for."""

    def __init__(self, broker: Broker, chance: random.Random) -> None:
        self.handled = 0
        self.lost_in_outages = 0
        self._broker = broker
        self._batches = itertools.cycle(make_batches(chance, 200))
        self._marks = itertools.count()
        self._under_way: collections.deque[int] = collections.deque()
        self._receipts: queue.Queue[tuple[int, int]] = queue.Queue()
        self._connect()

    def feed(self) -> None:
        """Sends one batch, as soon as there is room for it."""
        if len(self._under_way) == BATCHES_UNDER_WAY:
            self._take_receipt()
        self._under_way.append(self._send_marked(next(self._batches)))

    def drain(self) -> None:
        while self._under_way:
            self._take_receipt()

    def restart_broker(self) -> None:
        """Kills it in mid-flood. Only what was then under way may be lost."""
        at_risk = len(self._under_way) * BATCH
        self._broker.stop()
        self.close()
        self._broker.start()
        self._under_way.clear()
        before = self.handled
        self._connect()
        if not 0 <= self.handled - before <= at_risk:
            raise AssertionError(f"the count went from {before} to {self.handled}, with {at_risk} under way")
        self.lost_in_outages += at_risk - (self.handled - before)

    def close(self) -> None:
        self._client.close()

    def _connect(self) -> None:
        """Sends marks until the house has subscribed and answers one."""
        self._client = Hose(self._broker.open_port, "soak/receipt", answer=self._hear)
        first, deadline = next(self._marks), time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            self._send_marked(b"")
            try:
                while (receipt := self._receipts.get(timeout=0.05))[0] < first:
                    pass
            except queue.Empty:
                continue
            self.handled = receipt[1]
            return
        raise AssertionError("the house did not connect to the broker")

    def _hear(self, topic: str, payload: str) -> None:
        mark, seen = payload.split(" saw ")
        self._receipts.put((int(mark), int(seen)))

    def _send_marked(self, packets: bytes) -> int:
        mark = next(self._marks)
        self._client.send_packets(packets + packet("soak/mark", str(mark)))
        return mark

    def _take_receipt(self) -> None:
        wanted = self._under_way.popleft()
        try:
            while (receipt := self._receipts.get(timeout=PATIENCE))[0] < wanted:
                pass
        except queue.Empty:
            raise AssertionError(f"no receipt came for the batch after {self.handled:,} readings") from None
        if receipt != (wanted, self.handled + BATCH):
            raise AssertionError(f"expected the mark and count {wanted, self.handled + BATCH}, but got {receipt}")
        self.handled += BATCH

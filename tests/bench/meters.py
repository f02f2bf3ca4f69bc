"""A house of 200 MQTT devices and 30 rules, in which 20 power meters each report every one to five seconds."""

import heapq
import json
import random
import time
from collections.abc import Iterator

from broker import Client

METERS = 20
ROOMS = 60
DAY = 86_400

# The second at which it is published, its topic, and its payload.
Message = tuple[float, str, str]


def house(broker_url: str) -> str:
    devices: dict[str, dict[str, str]] = {
        f"meter{n}": {"value": "{state: payload.power, voltage: payload.voltage, energy: payload.energy}"}
        for n in range(METERS)}
    for n in range(ROOMS):
        devices |= {f"temp{n}": {}, f"motion{n}": {}, f"lamp{n}": {"command_topic": f"lamp{n}/set"}}

    def switching(lamp: int, **when: str) -> dict[str, object]:
        return {"when": when, "then": [{"turn_on": f"lamp{lamp}"}], "reset": [{"turn_off": f"lamp{lamp}"}]}

    rules = {f"light{n}": switching(n, test=f"motion{n}", linger="2m") for n in range(20)}
    rules |= {f"heat{n}": switching(20 + n, test=f"temp{n} < 19", until=f"temp{n} > 21") for n in range(7)}
    rules |= {f"warn{n}": {"when": {"test": f"meter{n} > 3000", "for": "2m"}, "then": [{"notify": "high"}]}
              for n in range(3)}
    # JSON is YAML.
    return json.dumps({"adapters": {"broker": {"type": "mqtt", "url": broker_url}}, "rules": rules, "devices": {
        name: {"adapter": "broker", "topic": name, **keys} for name, keys in devices.items()}}, indent=1)


def home_assistant_configuration() -> str:
    """The meters alone, since nothing else reports meanwhile."""
    kinds = {"power": ("W", "measurement"), "voltage": ("V", "measurement"), "energy": ("kWh", "total_increasing")}
    return json.dumps({"recorder": {}, "mqtt": {"sensor": [
        {"name": f"meter{n} {kind}", "state_topic": f"meter{n}", "value_template": f"{{{{ value_json.{kind} }}}}",
         "device_class": kind, "unit_of_measurement": unit, "state_class": state_class}
        for n in range(METERS) for kind, (unit, state_class) in kinds.items()]}})


def first_states() -> list[tuple[str, str]]:
    return [(f"{kind}{n}", state) for n in range(ROOMS) for kind, state in (("temp", "20"), ("motion", "OFF"),
                                                                            ("lamp", "OFF"))]


def _meter(n: int) -> Iterator[Message]:
    draw = random.Random(n)
    at = draw.random() * (1 + n % 5)
    while True:
        yield at, f"meter{n}", json.dumps({"power": round(draw.uniform(50, 90), 1), "energy": round(1234 + at / 100, 2),
                                           "voltage": round(draw.uniform(228, 232), 1)})
        at += 1 + n % 5


def _thermometer(n: int) -> Iterator[Message]:
    draw = random.Random(n)
    at, degrees = draw.random() * 300, 20.0
    while True:
        degrees = min(max(degrees + draw.uniform(-0.4, 0.4), 18), 22)
        yield at, f"temp{n}", f"{degrees:.1f}"
        at += 300


def _motion(n: int) -> Iterator[Message]:
    draw, at = random.Random(n), 0.0
    while True:
        at += draw.expovariate(20 / DAY)
        yield at, f"motion{n}", "ON"
        at += 30
        yield at, f"motion{n}", "OFF"


def traffic(is_lived_in: bool) -> Iterator[Message]:
    """If it is lived in, thermometers report every five minutes too, and motion sensors trip 20 times a day."""
    rooms = [each(n) for each in (_thermometer, _motion) for n in range(ROOMS)] if is_lived_in else []
    return heapq.merge(*map(_meter, range(METERS)), *rooms)


class Player:
    """Publishes the traffic, `speed` times as fast as it would come."""

    def __init__(self, client: Client, is_lived_in: bool, speed: float) -> None:
        self._client, self._messages, self._speed = client, traffic(is_lived_in), speed
        self._began = time.monotonic()

    def play_until(self, second: float) -> int:
        """Gives the number of messages."""
        for count, (at, topic, payload) in enumerate(self._messages, 1):
            if (wait := self._began + at / self._speed - time.monotonic()) > 0:
                time.sleep(wait)
            self._client.publish(topic, payload)
            if at >= second:
                return count
        raise AssertionError("the traffic has no end")

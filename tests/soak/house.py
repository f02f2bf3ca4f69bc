"""The parts of the soak's house that are generated."""

import json
import pathlib
import random

from harness import write_file

THERMOMETERS = 200
MOTION_SENSORS = 8


def write_house(folder: pathlib.Path, broker_url: str) -> None:
    thermometers = {f"t{n}": {"adapter": "broker", "topic": f"soak/temperature/{n}", "value": "payload.temperature"}
                    for n in range(THERMOMETERS)}
    motions = {f"m{n}": {"adapter": "broker", "topic": f"soak/motion/{n}"} for n in range(MOTION_SENSORS)}
    fans = {f"f{n}": {"adapter": "broker", "command_topic": f"soak/fan/{n}"} for n in range(THERMOMETERS)}

    def thermostat(n: int) -> dict[str, object]:
        hot = f"t{n} > 25"
        tests = [hot, {"test": hot, "until": f"t{n} < 23"}, {"test": hot, "for": "20ms"},
                 {"test": hot, "linger": "50ms"}]
        return {"when": tests[n % len(tests)], "then": [{"turn_on": f"f{n}"}], "reset": [{"turn_off": f"f{n}"}]}

    write_file(folder / "house.yaml", pathlib.Path(__file__).with_name("house.yaml").read_text())
    write_file(folder / "sensors.yaml", json.dumps({
        "adapters": {"broker": {"type": "mqtt", "url": broker_url, "expose": ["zones", "target"]}},
        "devices": thermometers | motions | fans,
        "groups": {"sensors": {"members": [*thermometers, *motions]}, "motions": {"members": list(motions)}},
        "rules": {f"r{n}": thermostat(n) for n in range(THERMOMETERS)}}, indent=1))
    write_edit(folder, 0, random.Random(0))


def write_edit(folder: pathlib.Path, edition: int, chance: random.Random) -> None:
    """Adds, removes and changes devices, variables, and rules that have waiting runs.

    The names come from a small set, because the store keeps the value of a variable that is gone.
    """
    slots = chance.sample(range(8), chance.randint(1, 4))
    write_file(folder / "edited.yaml", json.dumps({
        "devices": {f"extra{n}": {"adapter": "broker", "topic": f"soak/extra/{n}"} for n in slots},
        "variables": {"edition": {"expr": str(edition)}} | {f"ended{n}": {"initial": 0} for n in slots},
        "rules": {f"edited{n}": {
            "when": f"t{chance.randrange(THERMOMETERS)} > {chance.randint(22, 26)} or extra{n}",
            "then": [{"delay": f"{chance.randint(1, 60)}s"}],
            "finally": [{"script": f"ended{n} = ended{n} + 1"}]} for n in slots}}, indent=1))


def write_broken_edit(folder: pathlib.Path) -> None:
    write_file(folder / "edited.yaml", "rules:\n  broken: {when: no_such_name, then: [turn_on: nor_this]}\n")

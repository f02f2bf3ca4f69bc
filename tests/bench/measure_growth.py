"""Loads ever larger houses of the thermostat job."""

import statistics
import time

import peers
import thermostats
import usage
from broker import Client
from engines import Lamplighter
from figures import Section, Verdict, number, paired_ratio
from rig import Rig, in_turn

Sample = dict[str, float]

SIZES = [1_000, 10_000, 100_000]
COLUMNS = {"load_ms": "Load ms", "rss_mib": "Memory MiB", "peak_mib": "Peak MiB"}

# How much more an added rule may cost in the last step of size than in the one before, for growth to count as in line.
TOLERANCE = 1.25


def wait_for_reaction(rig: Rig, engine: Lamplighter, rule: int) -> None:
    command_topic = f"bench/fan/{rule}/set"
    with Client(rig.broker.port, command_topic) as client:
        while "ON" not in client.payloads(command_topic):
            if not engine.is_running or time.monotonic() > engine.launched_at + peers.PATIENCE:
                raise engine.failure(f"rule {rule:,} never reacted")
            client.publish_all((f"bench/sensor/{rule}", {"temperature": degrees}) for degrees in (25, 25.5))
            time.sleep(0.05)


def load(rig: Rig, rules: int) -> Sample:
    with Lamplighter(rig, thermostats.house(rig.broker.url, rules)) as engine:
        seconds = engine.wait_until_alive()
        wait_for_reaction(rig, engine, rules - 1)
        # The first save comes within a second, and belongs to the start.
        time.sleep(1.2)
        return {"load_ms": seconds * 1e3, "rss_mib": usage.resident_mib(engine.pid),
                "peak_mib": usage.peak_mib(engine.pid)}


def measure(rig: Rig) -> Section:
    sizes = rig.options.rules or SIZES
    rounds = min(rig.options.rounds, 3)
    samples: dict[int, list[Sample]] = {rules: [] for rules in sizes}
    for round_number in range(rounds):
        for rules in in_turn(sizes, round_number):
            samples[rules].append(sample := load(rig, rules))
            rig.tell(f"loading {rules:,} rules: " + ", ".join(f"{key} {number(sample[key])}" for key in COLUMNS))

    def for_each_added_rule(smaller: int, larger: int, key: str) -> list[float]:
        """This leaves out the cost of an empty house, which would flatter the larger one."""
        return [(more[key] - less[key]) / (larger - smaller) for less, more in zip(samples[smaller], samples[larger])]

    def verdict(measure: str, key: str, scale: float, unit: str) -> Verdict:
        early, late = for_each_added_rule(*sizes[-3:-1], key), for_each_added_rule(*sizes[-2:], key)
        ratio = paired_ratio(late, early)
        return Verdict(f"{measure} for each added rule, up to {sizes[-1]:,} against up to {sizes[-2]:,}",
                       f"in line: at most {TOLERANCE}x",
                       f"{ratio:.3f}x: {number(statistics.median(late) * scale)} against "
                       f"{number(statistics.median(early) * scale)} {unit}", 0 < ratio <= TOLERANCE)

    rows = [[f"{rules:,}", *(number(statistics.median(sample[key] for sample in samples[rules])) for key in COLUMNS)]
            for rules in sizes]
    verdicts = []
    if len(sizes) >= 3:
        verdicts = [verdict("Load time", "load_ms", 1e3, "µs"), verdict("Memory", "rss_mib", 1024, "KiB")]
    return Section(
        "Growth",
        f"Medians of {rounds} starts. Loading lasts from the launch to the first answer over HTTP. Memory is read "
        "when the last rule has reacted and been saved. Each rule has two devices of its own.",
        [["Rules", *COLUMNS.values()], *rows], verdicts, samples)

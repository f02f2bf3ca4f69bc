"""Runs the thermostat job of mqtt_load.cpp on each engine."""

import collections
import json
import statistics
import subprocess
from collections.abc import Iterator

from engines import TITLES, thermostat_engine
from figures import Section, Verdict, number, paired_ratio
from rig import Rig, in_turn

Sample = dict[str, float]

SIZES = [100, 1_000, 10_000]
COLUMNS = {"p50_us": "p50 µs", "p99_us": "p99 µs", "events_per_s": "Events a second",
           "cpu_us_per_event": "CPU µs an event", "rss_mib": "Memory MiB", "start_ms": "First reaction ms"}
MEMORY_TARGETS = {1_000: 18, 10_000: 45}


class Samples:
    """For each engine and size of house, one sample of each round."""

    def __init__(self) -> None:
        self.taken: dict[tuple[str, int], list[Sample]] = collections.defaultdict(list)

    def series(self, engine: str, rules: int, key: str) -> list[float]:
        return [sample[key] for sample in self.taken.get((engine, rules), [])]

    def against(self, peer: str, rules: int, key: str, unit: str) -> tuple[float, str] | None:
        """Lamplighter's ratio to the peer, and its description."""
        ours, theirs = self.series("lamplighter", rules, key), self.series(peer, rules, key)
        if not ours or not theirs:
            return None
        ratio = paired_ratio(ours, theirs)
        return ratio, (f"{ratio:.3f}x: {number(statistics.median(ours))} against "
                       f"{number(statistics.median(theirs))}{unit}")


def run_job(rig: Rig, name: str, rules: int) -> Sample:
    driver = rig.tool("mqtt_load")
    with thermostat_engine(name, rig, rules) as engine:
        done = subprocess.run([driver, str(rig.broker.port), str(rules), str(engine.pid), str(rig.options.seconds)],
                              capture_output=True, text=True)
        if done.returncode != 0:
            raise engine.failure(f"failed the job with {rules:,} rules: {done.stdout}{done.stderr}")
        sample = json.loads(done.stdout)
        return {**sample, "start_ms": (sample.pop("first_reaction_at") - engine.launched_at) * 1e3}


def takes_part(rig: Rig, name: str, rules: int, round_number: int) -> bool:
    """Unless sizes are asked for, time goes to the figures that have a target."""
    if rig.options.rules or name in ("lamplighter", "floor"):
        return True
    if name == "node-red":
        return rules >= 1_000
    return rules == 1_000 and round_number < 3


def verdicts(samples: Samples, sizes: list[int]) -> Iterator[Verdict]:
    def ratio_row(measure: str, target: str, found: tuple[float, str] | None, least: float = 0,
                  most: float = float("inf")) -> Verdict:
        return Verdict(measure, target, found[1], least <= found[0] <= most) if found else Verdict(measure, target)

    large = [rules for rules in sizes if rules >= 1_000]
    for rules in large:
        yield ratio_row(f"MQTT in to command out, p50, {rules:,} rules", "at most 1.2x the bare client",
                        samples.against("floor", rules, "p50_us", " µs"), most=1.2)
    for rules in sizes:
        yield ratio_row(f"Events a second, {rules:,} rules", "at least 0.9x the bare client",
                        samples.against("floor", rules, "events_per_s", ""), least=0.9)
    if len(sizes) > 1 and (smallest := samples.series("lamplighter", sizes[0], "events_per_s")):
        ratio = paired_ratio(samples.series("lamplighter", sizes[-1], "events_per_s"), smallest)
        yield Verdict(f"Events a second, {sizes[-1]:,} rules against {sizes[0]:,}", "flat: at least 0.9x",
                      f"{ratio:.3f}x", ratio >= 0.9)
    for rules in large:
        yield ratio_row(f"CPU for an event, {rules:,} rules", "at most 0.5x Node-RED",
                        samples.against("node-red", rules, "cpu_us_per_event", " µs"), most=0.5)
    for rules, most in MEMORY_TARGETS.items():
        if memory := samples.series("lamplighter", rules, "rss_mib"):
            yield Verdict(f"Memory, {rules:,} rules", f"at most {most} MiB", f"{number(statistics.median(memory))} MiB",
                          statistics.median(memory) <= most)
    if 1_000 in sizes:
        yield ratio_row("Start to first reaction, 1,000 rules", "at most 0.1x Node-RED",
                        samples.against("node-red", 1_000, "start_ms", " ms"), most=0.1)


def measure(rig: Rig) -> Section:
    sizes = rig.options.rules or SIZES
    samples = Samples()
    for round_number in range(rig.options.rounds):
        for rules in in_turn(sizes, round_number):
            for name in in_turn(rig.options.engines, round_number):
                if takes_part(rig, name, rules, round_number):
                    sample = run_job(rig, name, rules)
                    samples.taken[name, rules].append(sample)
                    rig.tell(f"{name}, {rules:,} rules: "
                             + ", ".join(f"{key} {number(sample[key])}" for key in COLUMNS))
    rows = [[TITLES[name], f"{rules:,}", str(len(samples.taken[name, rules])),
             *(number(statistics.median(samples.series(name, rules, key))) for key in COLUMNS)]
            for rules in sizes for name in rig.options.engines if (name, rules) in samples.taken]
    return Section(
        "Through MQTT",
        f"Latency is of one event at a time, and rate and CPU are with 200 under way, for {rig.options.seconds:g} s "
        "each. The rate includes the time of the broker and the driver; CPU and memory are the engine's alone. "
        "Every event is journaled for replay. At these rates few are traced for `why`: 400 stories a second.",
        [["Engine", "Rules", "Rounds", *COLUMNS.values()], *rows], list(verdicts(samples, sizes)),
        {f"{name}/{rules}": taken for (name, rules), taken in samples.taken.items()})

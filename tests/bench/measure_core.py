"""Times one step of the engine, and the expressions, with benchmarks.cpp."""

import collections
import json
import statistics
import subprocess
from collections.abc import Iterator

from figures import Failure, Section, Verdict, number
from rig import Rig

# Microseconds that lexpjs, the expression library of Multi-System Reactor, took at best on the same expressions, on
# a virtual machine with AMD EPYC cores.
LEXPJS = {"expression/condition": 1.57, "expression/string-format": 3.27, "expression/each-100-objects": 55.4,
          "expression/sort-100": 92.8, "expression/recursion": 1_490, "expression/loop-10000": 7_870}
MICROSECONDS = {"ns": 1e-3, "us": 1, "ms": 1e3, "s": 1e6}


def run_once(rig: Rig) -> dict[str, float]:
    done = subprocess.run([rig.tool("benchmarks"), "--benchmark_format=json",
                           "--benchmark_filter=^(expression/|core_step|report_and_echo)",
                           f"--benchmark_min_time={rig.options.seconds / 8:.3f}"], capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(f"The benchmarks failed:\n{done.stdout}{done.stderr}")
    results = json.loads(done.stdout)["benchmarks"]
    if failed := [result for result in results if result.get("error_occurred")]:
        raise Failure(f"{failed[0]['name']}: {failed[0]['error_message']}")
    return {result["name"]: result["real_time"] * MICROSECONDS[result["time_unit"]] for result in results}


def verdicts(times: dict[str, float]) -> Iterator[Verdict]:
    step = Verdict("One core step: report, one rule, command", "at most 1 µs")
    if steps := [time for name, time in times.items() if name.startswith("core_step")]:
        step.figure, step.is_met = f"{number(max(steps))} µs", max(steps) <= 1
    yield step
    if missing := LEXPJS.keys() - times.keys():
        raise Failure(f"The benchmarks lack {', '.join(sorted(missing))}.")
    speed_up = statistics.geometric_mean(theirs / times[name] for name, theirs in LEXPJS.items())
    yield Verdict("Expressions, geometric mean", "at least 20x lexpjs (not rerun)", f"{number(speed_up)}x",
                  speed_up >= 20)


def measure(rig: Rig) -> Section:
    samples = collections.defaultdict(list)
    for _ in range(rig.options.rounds):
        for name, time in run_once(rig).items():
            samples[name].append(time)
    rig.tell("timed the core")
    times = {name: statistics.median(series) for name, series in samples.items()}
    rows = [[f"`{name}`", number(time),
             *([number(LEXPJS[name]), f"{number(LEXPJS[name] / time)}x"] if name in LEXPJS else ["", ""])]
            for name, time in times.items()]
    return Section(
        "The core",
        "A number in a name counts the rules, and the target takes the slowest `core_step`. `report_and_echo` is two "
        "steps. The figures for lexpjs were measured once, on AMD EPYC, and are not rerun.",
        [["Benchmark", "µs", "lexpjs µs", "Speed-up"], *rows], list(verdicts(times)), samples)

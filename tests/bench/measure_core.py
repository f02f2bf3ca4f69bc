"""Times one step of the engine, and the expressions, with benchmarks.cpp."""

import collections
import json
import pathlib
import statistics
import subprocess
from collections.abc import Iterator

import install_node_red
from figures import Failure, Section, Verdict, number
from rig import Rig

HERE = pathlib.Path(__file__).parent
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


def run_lexpjs(rig: Rig) -> dict[str, float]:
    if not rig.options.lexpjs:
        return {}
    done = subprocess.run([install_node_red.find_node() or "node", HERE / "lexpjs.cjs", rig.options.lexpjs,
                           HERE.parent / "cases/expression-bench.jsonl", str(rig.options.seconds / 8)],
                          capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(f"lexpjs failed:\n{done.stdout}{done.stderr}")
    return json.loads(done.stdout)


def verdicts(times: dict[str, float], lexpjs: dict[str, float]) -> Iterator[Verdict]:
    step = Verdict("One core step: report, one rule, command", "at most 1 µs")
    if steps := [time for name, time in times.items() if name.startswith("core_step")]:
        step.figure, step.is_met = f"{number(max(steps))} µs", max(steps) <= 1
    yield step
    expressions = Verdict("Expressions, geometric mean", "at least 20x lexpjs")
    if lexpjs:
        speed_up = statistics.geometric_mean(theirs / times[name] for name, theirs in lexpjs.items())
        expressions.figure, expressions.is_met = f"{number(speed_up)}x", speed_up >= 20
    yield expressions


def measure(rig: Rig) -> Section:
    samples: dict[str, dict[str, list[float]]] = {each: collections.defaultdict(list) for each in ("own", "lexpjs")}
    for _ in range(rig.options.rounds):
        for whose, run in (("own", run_once), ("lexpjs", run_lexpjs)):
            for name, time in run(rig).items():
                samples[whose][name].append(time)
    rig.tell("timed the core")
    times, lexpjs = ({name: statistics.median(series) for name, series in each.items()} for each in samples.values())
    rows = [[f"`{name}`", number(time),
             *([number(lexpjs[name]), f"{number(lexpjs[name] / time)}x"] if name in lexpjs else ["", ""])]
            for name, time in times.items()]
    return Section(
        "The core",
        "A number in a name counts the rules, and the target takes the slowest `core_step`. `report_and_echo` is two "
        "steps. Neither is traced or journaled.",
        [["Benchmark", "µs", "lexpjs µs", "Speed-up"], *rows], list(verdicts(times, lexpjs)), samples)

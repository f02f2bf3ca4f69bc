"""Sets a variable over HTTP: Lamplighter on disk before each reply, Node-RED in memory."""

import json
import math
import pathlib
import shutil
import statistics
import subprocess

from engines import TITLES, Engine, Lamplighter, NodeRed
from figures import Failure, Section, Verdict, number, paired_ratio
from rig import Rig, in_turn

Sample = dict[str, float]

CONNECTIONS = 32
# Node-RED is several times slower until it has compiled its busiest code.
WARM_AFTER = 20_000
MOST_WARM_UPS = 6
HOUSE = "variables:\n  counter: {initial: none}\n"
COLUMNS = {"per_second": "Writes a second", "p50_ms": "p50 ms", "p99_ms": "p99 ms"}


def run_wrk(engine: Engine, target: str, seconds: int, after_value: float) -> Sample:
    done = subprocess.run(
        ["wrk", "--threads", "1", "--connections", str(CONNECTIONS), "--duration", f"{seconds}s", "--timeout", "10s",
         "--script", pathlib.Path(__file__).with_name("writes.lua"), f"http://127.0.0.1:{engine.port}{target}",
         "--", str(after_value)], capture_output=True, text=True)
    sample = json.loads(done.stdout.splitlines()[-1]) if done.returncode == 0 else None
    if not sample or sample["refused"] or sample["broken"] or not sample["replies"]:
        raise engine.failure(f"not every write was answered with 2xx: {done.stdout}{done.stderr}")
    return {**sample, "per_second": sample["replies"] / sample["seconds"]}


def write_at_full_speed(rig: Rig, engine: Engine, target: str) -> Sample:
    seconds = math.ceil(rig.options.seconds)
    written = 0.0
    for _ in range(MOST_WARM_UPS):
        written = run_wrk(engine, target, seconds, written)["last_value"]
        if written >= WARM_AFTER:
            break
    return {**run_wrk(engine, target, seconds, written), "first_value": written + 1}


def on_lamplighter(rig: Rig) -> Sample:
    target = "/api/v1/variable/counter/set?value="
    with Lamplighter(rig, HOUSE) as engine:
        def value() -> str:
            return json.loads(engine.get("/api/v1/variable/counter")[1])["value"]

        def value_after_crash() -> str:
            engine.kill()
            engine.launch()
            engine.wait_until_alive()
            return value()

        engine.wait_until_alive()
        sample = write_at_full_speed(rig, engine, target)
        # wrk leaves up to one write on each connection unanswered, so which was the last is not known. One more is.
        if not sample["first_value"] <= int(value()) <= sample["last_value"]:
            raise engine.failure(f"the value is {value()}, which is none of those written: {sample}")
        if engine.get(f"{target}last")[0] != 200 or value_after_crash() != "last":
            raise engine.failure(f"the last write did not survive kill -9: the value is {value()}")
        return sample


def on_node_red(rig: Rig) -> Sample:
    target = "/bench/set?value="
    with NodeRed(rig, 1) as engine:
        engine.wait_for_page(f"{target}0")
        return write_at_full_speed(rig, engine, target)


def measure(rig: Rig) -> Section:
    if not shutil.which("wrk"):
        raise Failure("Measuring writes needs wrk.")
    jobs = {"lamplighter": on_lamplighter, "node-red": on_node_red}
    samples: dict[str, list[Sample]] = {name: [] for name in jobs if name in rig.options.engines}
    for round_number in range(rig.options.rounds):
        for name in in_turn(list(samples), round_number):
            samples[name].append(jobs[name](rig))
            rig.tell(f"{name}: {number(samples[name][-1]['per_second'])} writes a second")

    def series(name: str, key: str = "per_second") -> list[float]:
        return [sample[key] for sample in samples[name]]

    verdict = Verdict(f"REST writes, on disk before the reply, {CONNECTIONS} connections",
                      "at least 2x Node-RED's writes to memory")
    if len(samples) == len(jobs):
        ratio = paired_ratio(series("lamplighter"), series("node-red"))
        verdict.figure = (f"{ratio:.3f}x: {number(statistics.median(series('lamplighter')))} against "
                          f"{number(statistics.median(series('node-red')))} a second")
        verdict.is_met = ratio >= 2
    rows = [[TITLES[name], *(number(statistics.median(series(name, key))) for key in COLUMNS)] for name in samples]
    return Section(
        "REST writes",
        f"wrk sets one variable to ever new values for {math.ceil(rig.options.seconds)} s, after a warm-up. "
        "Every reply must be 2xx, and Lamplighter's last value must be there after `kill -9`.",
        [["Engine", *COLUMNS.values()], *rows], [verdict], samples)

"""Watches a house with every shipped pack while nothing happens."""

import pathlib
import re
import time

import usage
from engines import Lamplighter
from figures import Failure, Section, Verdict, number
from rig import Rig

HERE = pathlib.Path(__file__).resolve().parent
PACKS = HERE.parent.parent / "rules"

WATCHED_SECONDS = 20
QUIET_SECONDS = 3
COUNTERS = {"CPU ticks": usage.cpu_ticks, "Context switches": usage.context_switches,
            "Bytes written": usage.bytes_written, "Bytes to disk": usage.bytes_to_disk}


def growth_over(pid: int, seconds: float) -> dict[str, int]:
    before = {name: read(pid) for name, read in COUNTERS.items()}
    time.sleep(seconds)
    return {name: read(pid) - before[name] for name, read in COUNTERS.items()}


def measure(rig: Rig) -> Section:
    house = (HERE / "idle_house.yaml").read_text()
    shipped = {str(file.parent.relative_to(PACKS)) for file in PACKS.rglob("pack.yaml")}
    if missing := shipped - set(re.findall(r"use: ([\w/]+)", house)):
        raise Failure(f"idle_house.yaml does not use {', '.join(sorted(missing))}.")
    with Lamplighter(rig, house) as engine:
        engine.wait_until_alive()
        # A house that never settles is watched all the same, and misses the target.
        for _ in range(5):
            if not any(growth_over(engine.pid, QUIET_SECONDS).values()):
                break
        used = growth_over(engine.pid, WATCHED_SECONDS)
        memory = usage.resident_mib(engine.pid)
    rig.tell(f"idle: {used}")
    verdict = Verdict(
        "Idle, with all packs loaded", "no CPU, no disk writes",
        f"{used['CPU ticks']} ticks, {used['Context switches']} context switches and {used['Bytes written']:,} bytes "
        f"in {WATCHED_SECONDS} s", not any(used.values()))
    return Section(
        "Idle",
        f"All {len(shipped)} shipped packs on simulated devices, watched once for {WATCHED_SECONDS} s after "
        f"{QUIET_SECONDS} s of quiet. The target is met only if every count is zero.",
        [[*used, "Memory MiB"], [*(f"{count:,}" for count in used.values()), number(memory)]], [verdict],
        {**used, "rss_mib": memory})

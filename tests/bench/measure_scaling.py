"""Times three jobs at two sizes, to show whether their cost is in line with the size."""

import json
import resource
import statistics
import subprocess
import time
from collections.abc import Callable

import peers
import usage
from engines import Lamplighter
from faulty_home_assistant import TOKEN, FaultyHomeAssistant, compressed
from figures import Failure, Section, Verdict, number
from live import Live
from rig import Rig

# How much more one item may cost at four times the size, for the cost to count as linear. A square would give 4.
TOLERANCE = 1.5
HUB_SIZE = 50_000
DASHBOARDS = 40


def on_hub(rig: Rig, hub: FaultyHomeAssistant, rest: str = "") -> Lamplighter:
    return Lamplighter(rig, f'adapters: {{hass: {{type: home_assistant, url: "{hub.url}", token: {TOKEN}}}}}\n{rest}')


def join_group(rig: Rig, count: int) -> float:
    """Each battery runs flat in a step of its own."""
    hub = FaultyHomeAssistant({f"sensor.b{n}": compressed("50") for n in range(count)})
    house = ("groups: {flat: {select: entity.state < 10 and entity.state !== true}}\n"
             "variables: {size: {expr: len(flat)}}\n"
             "rules: {tell: {for_each: flat, when: item < 3, then: [log: empty]}}")
    try:
        with on_hub(rig, hub, house) as engine:
            engine.wait_until(lambda: "hass: connected to" in engine.log, "the hub")
            before = usage.cpu_seconds(engine.pid)
            for n in range(count):
                hub.report(f"sensor.b{n}", "5")
            engine.wait_until(lambda: json.loads(engine.get("/api/v1/variable/size")[1])["value"] == count, "the group")
            return usage.cpu_seconds(engine.pid) - before
    finally:
        hub.close()


def load_chain(rig: Rig, count: int) -> float:
    """Each function calls the one before it."""
    house = rig.new_folder() / "house.yaml"
    house.write_text("functions:\n  f0: {parameters: [x], expr: x}\n"
                     + "".join(f'  f{n}: {{parameters: [x], expr: "f{n - 1}(x) + 1"}}\n' for n in range(1, count))
                     + f'rules: {{tell: {{on: {{event: go}}, then: [log: "${{{{ f{count - 1}(0) }}}}"]}}}}')
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([rig.options.program, "check", house], capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(f"The chain of functions does not load:\n{done.stderr[:2000]}")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def open_dashboards(rig: Rig) -> dict[str, float]:
    """The seconds and the MiB that the first costs, and each further one. None reads what it is sent."""
    hub = FaultyHomeAssistant({f"sensor.s{n}": compressed(str(n), friendly_name=f"Sensor {n}")
                               for n in range(HUB_SIZE)})
    try:
        with on_hub(rig, hub) as engine:
            engine.wait_until(lambda: "hass: connected to" in engine.log, "the hub")
            time.sleep(3)
            used, clients = [(usage.cpu_seconds(engine.pid), usage.resident_mib(engine.pid))], []
            for n in range(DASHBOARDS):
                # The house does not stand still meanwhile.
                hub.report(f"sensor.s{n}", "-1")
                clients.append(client := Live(engine.port, receive_buffer=4096))
                client.ask("hello")
                client.send({"type": "subscribe", "topics": ["entities"]})
                client.connection.settimeout(peers.PATIENCE)
                client.connection.recv(1)
                used.append((usage.cpu_seconds(engine.pid), usage.resident_mib(engine.pid)))
            for client in clients:
                client.close()
    finally:
        hub.close()
    return {f"{which}_{name}": (used[last][at] - used[first][at]) / (last - first)
            for which, first, last in (("first", 0, 1), ("further", 1, DASHBOARDS))
            for at, name in enumerate(("s", "mib"))}


def measure(rig: Rig) -> Section:
    rounds = range(min(rig.options.rounds, 3))
    jobs: list[tuple[str, Callable[[Rig, int], float], int]] = [
        ("Devices joining a `select` group", join_group, 3_000), ("Functions in a chain", load_chain, 10_000)]
    rows, verdicts, samples = [], [], {}
    for title, job, size in jobs:
        samples[title] = {count: [job(rig, count) for _ in rounds] for count in (size, 4 * size)}
        small, large = (statistics.median(times) for times in samples[title].values())
        rows += [[f"{title}: {count:,}", number(seconds * 1e3), ""]
                 for count, seconds in ((size, small), (4 * size, large))]
        verdicts.append(Verdict(f"{title}: CPU for each, {4 * size:,} against {size:,}",
                                f"linear: at most {TOLERANCE}x", f"{large / small / 4:.2f}x",
                                large / small / 4 <= TOLERANCE))
        rig.tell(f"{title}: {small:.3f} s, {large:.3f} s")
    cost = samples["dashboards"] = open_dashboards(rig)
    rows += [[title, number(cost[f"{which}_s"] * 1e3), number(cost[f"{which}_mib"])] for which, title in (
        ("first", f"The first dashboard on a hub of {HUB_SIZE:,} entities"),
        ("further", f"Each of {DASHBOARDS - 1} more"))]
    verdicts.append(Verdict(f"Memory for each further dashboard, {HUB_SIZE:,} entities", "shared: at most 1 MiB",
                            f"{number(cost['further_mib'])} MiB", cost["further_mib"] <= 1))
    return Section("Large groups, chains and hubs",
                   "Each device joins in a step of its own, and a rule has a `for_each` over the group. The "
                   "dashboards subscribe to all entities, and read nothing. "
                   "The hub is the tests' stand-in for Home Assistant.",
                   [["Job", "CPU ms", "MiB"], *rows], verdicts, samples)

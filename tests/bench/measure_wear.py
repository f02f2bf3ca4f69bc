"""What the house of meters.py writes to its disk, beside Home Assistant's recorder."""

import contextlib
import dataclasses
import pathlib
import re
import sqlite3

import meters
import usage
from broker import Client
from engines import Engine, HomeAssistant, Lamplighter
from figures import Section, Verdict, number
from rig import Rig

HOUR = 3_600
# The journal's stories and the history are filed in a cycle of six to seven hours. The second one is measured.
CYCLE = 7 * HOUR
SPEED = 200
RECORDER_WARM_UP, RECORDER_SECONDS = 30, 300
# Three quarters of the default of 200 MB.
ENTRY_BYTES = 150e6


@dataclasses.dataclass
class Wear:
    """Each for a day."""

    reports: float
    gigabytes: float
    syncs: float
    journal_bytes: float


def count_syncs(engine: Engine) -> pathlib.Path:
    """Gives the file that will have a line for each."""
    log = engine.folder / "syncs.txt"
    engine.wrap(["strace", "-D", "-f", "--seccomp-bpf", "-qq", "-e", "trace=fsync,fdatasync", "-e", "signal=none",
                 "-o", str(log)])
    return log


def journal_bytes(engine: Engine) -> int:
    file = engine.folder / "house/.lamplighter/state.db"
    if not file.exists():
        return 0
    with contextlib.closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as database:
        return int(database.execute("SELECT total(size) FROM journal").fetchone()[0])


def watch(engine: Engine, syncs: pathlib.Path, player: meters.Player, warm_up: float, seconds: float) -> Wear:
    def used() -> list[int]:
        return [usage.bytes_to_disk(engine.pid), usage.bytes_written(engine.pid), syncs.read_text().count("sync("),
                journal_bytes(engine)]

    player.play_until(warm_up)
    before = used()
    reports = player.play_until(warm_up + seconds)
    to_disk, written, sync_count, journal = ((new - old) * meters.DAY / seconds for old, new in zip(before, used()))
    return Wear(reports * meters.DAY / seconds, max(to_disk, written) / 1e9, sync_count, journal)


def wear_of_lamplighter(rig: Rig, is_lived_in: bool) -> Wear:
    engine = Lamplighter(rig, meters.house(rig.broker.url))
    engine.wrap(["env", f"LD_PRELOAD={rig.tool('libfast_clock.so')}", f"CLOCK_SPEED={SPEED}"])
    syncs = count_syncs(engine)
    lamps = [f"lamp{n}/set" for n in range(meters.ROOMS)]

    def obey(topic: str, state: str) -> list[tuple[str, str, bool]]:
        return [(topic.removesuffix("/set"), state, False)]

    with Client(rig.broker.port, *lamps, answer=obey) as client:
        with engine:
            engine.wait_until(lambda: "broker: connected to" in engine.log, "the broker")
            client.publish_all(meters.first_states())
            wear = watch(engine, syncs, meters.Player(client, is_lived_in, SPEED), CYCLE, CYCLE)
            steps = int(re.findall(r"(?m)^lamplighter_steps_total (\d+)", engine.get("/metrics")[1])[0])
            if steps < 0.99 * wear.reports * 2 * CYCLE / meters.DAY:
                raise engine.failure(f"took only {steps:,} steps, so it has missed reports")
            if wear.syncs < meters.DAY / 300:
                raise engine.failure("has not saved every five minutes")
            return wear


def wear_of_recorder(rig: Rig) -> Wear:
    engine = HomeAssistant(rig, meters.home_assistant_configuration())
    syncs = count_syncs(engine)
    with Client(rig.broker.port) as client, engine:
        engine.wait_until(lambda: engine.state("sensor.meter0_power"), "the meters")
        wear = watch(engine, syncs, meters.Player(client, False, 1), RECORDER_WARM_UP, RECORDER_SECONDS)
        if not engine.state("sensor.meter0_power").replace(".", "").isdigit() or wear.syncs == 0:
            raise engine.failure("has recorded nothing")
        return wear


def measure(rig: Rig) -> Section:
    found = {}
    for title, is_lived_in in (("Lamplighter", False), ("Lamplighter, lived in", True)):
        found[title] = wear_of_lamplighter(rig, is_lived_in)
        rig.tell(f"{title}: {found[title]}")
    if "home-assistant" in rig.options.engines:
        found[HomeAssistant.title] = wear_of_recorder(rig)
    own = found["Lamplighter"]
    days = ENTRY_BYTES / own.journal_bytes
    return Section(
        "Wear",
        f"Lamplighter's clocks and traffic run {SPEED} times as fast, and the second {CYCLE // HOUR} of "
        f"{2 * CYCLE // HOUR} hours are measured. Home Assistant's default recorder gets the same reports in real "
        f"time, for {RECORDER_SECONDS} s. Each is one run. The bytes are the greater of the kernel's `write_bytes` and "
        "`wchar`, and strace counts the syncs.",
        [["Engine", "Reports a day", "GB a day", "Syncs a day", "Days that the journal holds"],
         *([title, number(wear.reports), number(wear.gigabytes), number(wear.syncs),
            number(ENTRY_BYTES / wear.journal_bytes) if wear.journal_bytes else ""] for title, wear in found.items())],
        [Verdict("Written a day, with 20 power meters", "at most 0.3 GB", f"{number(own.gigabytes)} GB",
                 own.gigabytes <= 0.3),
         Verdict("Syncs a day, in that house", "at most 10,000", number(own.syncs), own.syncs <= 10_000),
         Verdict("Days of it that the default journal holds", "at least 14", number(days), days >= 14)],
        found)

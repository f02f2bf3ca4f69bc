"""The conditions that all measurements share: one core, a network of only loopback, a real disk, and a broker."""

import contextlib
import dataclasses
import os
import pathlib
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

import install
import peers
from figures import Failure
from options import Options

Item = TypeVar("Item")


@dataclasses.dataclass
class Rig:
    options: Options
    folder: pathlib.Path
    broker: peers.Mosquitto
    started: float = dataclasses.field(default_factory=time.monotonic)

    def new_folder(self) -> pathlib.Path:
        return pathlib.Path(tempfile.mkdtemp(dir=self.folder))

    def tool(self, name: str) -> str:
        if not (self.options.tools / name).exists():
            raise Failure(f"{self.options.tools / name} has not been built.")
        return str(self.options.tools / name)

    def tell(self, progress: str) -> None:
        print(f"[{time.monotonic() - self.started:4.0f} s] {progress}", file=sys.stderr, flush=True)

    def describe(self) -> str:
        model = re.search(r"model name\s*: (.*)", pathlib.Path("/proc/cpuinfo").read_text())
        broker = re.search(r"mosquitto version (\S+)", self.broker.log)
        return (f"On one core of {model[1] if model else platform.machine()}, with data on {file_system(self.folder)} "
                f"and Mosquitto {broker[1] if broker else ''} on loopback. Figures are medians of "
                f"{self.options.rounds} rounds, and ratios are medians of the pairs within each round.")


def in_turn(items: Sequence[Item], round_number: int) -> Sequence[Item]:
    """Every other round goes backwards, so that none is always first."""
    return items[::-1] if round_number % 2 else items


def file_system(folder: pathlib.Path) -> str:
    listing = subprocess.run(["df", "--output=fstype", folder], capture_output=True, text=True, check=True)
    return listing.stdout.split()[-1]


@contextlib.contextmanager
def open_rig(options: Options) -> Iterator[Rig]:
    scratch = options.scratch or install.CACHE
    scratch.mkdir(parents=True, exist_ok=True)
    if file_system(scratch) in ("tmpfs", "ramfs"):
        raise Failure(f"{scratch} is in memory, where a commit costs nothing. Name a folder on a disk with --scratch.")
    peers.enter_own_network()
    # Waking a process on another core can triple the latency, and varies from run to run.
    os.sched_setaffinity(0, {options.core})
    with tempfile.TemporaryDirectory(prefix="bench-", dir=scratch) as folder:
        broker = peers.Mosquitto(pathlib.Path(folder, "broker"))
        try:
            broker.start()
            yield Rig(options, pathlib.Path(folder), broker)
        finally:
            broker.stop()

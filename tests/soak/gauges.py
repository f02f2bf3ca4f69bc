"""Samples of what the server uses, and the judgement of whether that is flat."""

import contextlib
import pathlib
import statistics
import typing

import usage

# The journal is capped at 4 MB. The rest is room for history, SQLite's log, and what waits for a slow disk.
MOST_DISK_MIB = 64

# Over the five million events between the second quarter and the last, this is about a byte for each.
MEMORY_SLACK_MIB = 4

# Visitors come and go, so that even the fewest descriptors in a quarter vary.
DESCRIPTOR_SLACK = 6

HEAD = f"{'events':>12} {'seconds':>8} {'memory MiB':>11} {'descriptors':>12} {'disk MiB':>9}"


class Sample(typing.NamedTuple):
    events: int
    seconds: float
    memory_mib: float
    descriptors: int
    disk_mib: float

    def __str__(self) -> str:
        return "{:12,} {:8.1f} {:11.1f} {:12} {:9.1f}".format(*self)


def take_sample(pid: int, data: pathlib.Path, events: int, seconds: float) -> Sample:
    size = 0
    for file in data.iterdir():
        with contextlib.suppress(FileNotFoundError):
            size += file.stat().st_size
    return Sample(events, seconds, usage.resident_mib(pid), usage.descriptors(pid), size / 2**20)


def judge(samples: list[Sample], checks_memory: bool) -> str:
    """Compares the last quarter with the second; the first is for caches to fill. Raises if anything grew."""
    quarter = len(samples) // 4
    second, last = samples[quarter:2 * quarter], samples[-quarter:]
    memory = [statistics.median(sample.memory_mib for sample in part) for part in (second, last)]
    descriptors = [min(sample.descriptors for sample in part) for part in (second, last)]
    disk = max(sample.disk_mib for sample in samples)
    found = (f"From the second quarter to the last, median memory went from {memory[0]:.1f} to {memory[1]:.1f} MiB"
             f"{'' if checks_memory else ' (not checked)'}, and the fewest descriptors from {descriptors[0]} to "
             f"{descriptors[1]}. The data took at most {disk:.1f} MiB.")
    faults = {"memory grew": checks_memory and memory[1] > memory[0] + MEMORY_SLACK_MIB,
              "descriptors grew": descriptors[1] > descriptors[0] + DESCRIPTOR_SLACK,
              f"the data outgrew {MOST_DISK_MIB} MiB": disk > MOST_DISK_MIB}
    if any(faults.values()):
        raise AssertionError(f"{', '.join(fault for fault, is_there in faults.items() if is_there)}. {found}")
    return found

"""What the kernel knows of a process's use of the machine."""

import pathlib
import re


def _field(file: pathlib.Path, name: str) -> int:
    found = re.search(rf"^{name}:\s*(\d+)", file.read_text(), re.MULTILINE)
    if not found:
        raise ProcessLookupError(f"{file} has no {name}: the process has ended")
    return int(found[1])


def resident_mib(pid: int) -> float:
    return _field(pathlib.Path(f"/proc/{pid}/status"), "VmRSS") / 1024


def peak_mib(pid: int) -> float:
    return _field(pathlib.Path(f"/proc/{pid}/status"), "VmHWM") / 1024


def descriptors(pid: int) -> int:
    return len(list(pathlib.Path(f"/proc/{pid}/fd").iterdir()))


def cpu_ticks(pid: int) -> int:
    """User and system time, usually in hundredths of a second."""
    user, system = pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return int(user) + int(system)


def cpu_seconds(pid: int) -> float:
    """Of the threads that it has now, to the nanosecond."""
    return sum(int(file.read_text().split()[0]) for file in pathlib.Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def context_switches(pid: int) -> int:
    """Of all threads. Each wake-up ends in one, however brief."""
    return sum(_field(status, kind) for status in pathlib.Path(f"/proc/{pid}/task").glob("*/status")
               for kind in ("voluntary_ctxt_switches", "nonvoluntary_ctxt_switches"))


def bytes_written(pid: int) -> int:
    """By any call of write: to the database, the log or a pipe."""
    return _field(pathlib.Path(f"/proc/{pid}/io"), "wchar")


def bytes_to_disk(pid: int) -> int:
    """In whole pages, also through mapped files."""
    return _field(pathlib.Path(f"/proc/{pid}/io"), "write_bytes")

"""Runs the program under test on one house, and reads what it prints."""

import dataclasses
import datetime
import json
import pathlib
import re
import subprocess
from typing import Any

from house import INVARIANT

# Seconds after which a command counts as hung.
PATIENCE = 300
SANITIZER_REPORT = re.compile(r"Sanitizer|\.[ch]pp:\d+:\d+: runtime error:|terminate called|Assertion .* failed")
FOR_RESTARTS = "proved but for long outages"
VERDICTS = {"proved, for": "proved", FOR_RESTARTS: FOR_RESTARTS, "BROKEN": "broken",
            "not broken, but not proved": "undecided"}
VERDICT = re.compile(rf"(?m)^# {INVARIANT}: ({'|'.join(VERDICTS)})")
TIME = r"\w{3} (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?)"
BREACH = re.compile(rf"(?m)^  alert at {TIME}: the invariant {INVARIANT} is broken")
ONLY_A_BREACH = re.compile(r"(?m): error: at .*: an invariant was broken$")
SHOWN = re.compile(r"(?m)^  (?!expected:|actual:)\w+: (.+)$")
COMMAND = re.compile(rf"(?m)^    (\w+): .*  at {TIME}$")


class Crash(Exception):
    """The program died, hung, or printed something that it never should."""


@dataclasses.dataclass
class Result:
    """What `test` says of one scenario."""

    report: str

    @property
    def passed(self) -> bool:
        return self.report.startswith("ok")

    @property
    def breached(self) -> bool:
        return bool(not self.passed and ONLY_A_BREACH.search(self.report) and BREACH.search(self.report))

    def breached_at(self) -> datetime.datetime:
        return datetime.datetime.fromisoformat(BREACH.findall(self.report)[0])

    def shown(self) -> list[Any]:
        return [json.loads(value) for value in SHOWN.findall(self.report)]

    @property
    def cut_short(self) -> bool:
        """Whether more was sent than `commands` has."""
        return bool(re.search(r"(?m)^    and \d+ more$", self.report))

    def commands(self) -> list[tuple[str, datetime.datetime]]:
        """Each device and time that a failed `sent: []` lists."""
        return [(device, datetime.datetime.fromisoformat(time)) for device, time in COMMAND.findall(self.report)]


class Program:
    def __init__(self, path: pathlib.Path, folder: pathlib.Path) -> None:
        self.path = path
        self.house = folder / "house.yaml"
        self.scenarios = folder / "house.test.yaml"

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        try:
            done = subprocess.run([self.path, *arguments], capture_output=True, encoding="utf-8", errors="replace",
                                  timeout=PATIENCE)
        except subprocess.TimeoutExpired:
            raise Crash(f"{arguments[0]} did not end in {PATIENCE} s") from None
        if done.returncode not in (0, 1) or SANITIZER_REPORT.search(done.stderr):
            raise Crash(f"{arguments[0]} ended with status {done.returncode}\n{done.stderr}")
        return done

    def load(self, text: str) -> bool:
        """Makes this the house of the other commands, and says whether it passes `check`."""
        self.scenarios.unlink(missing_ok=True)
        self.house.write_text(text, encoding="utf-8")
        return self.run("check", str(self.house)).returncode == 0

    def verify(self, budget: str) -> tuple[str, str]:
        """The verdict, and the whole output."""
        done = self.run("verify", str(self.house), "--only", INVARIANT, "--budget", budget)
        found = VERDICT.findall(done.stdout)
        if len(found) != 1 or (found == ["BROKEN"]) != (done.returncode == 1):
            raise Crash(f"verify gave no verdict that fits status {done.returncode}\n{done.stdout}{done.stderr}")
        return VERDICTS[found[0]], done.stdout

    def test(self, text: str) -> tuple[list[Result], str]:
        """A result for each scenario that ran, and what was said on standard error."""
        self.scenarios.write_text(text, encoding="utf-8")
        done = self.run("test", str(self.house))
        return [Result(report) for report in re.split(r"(?m)^(?=ok   |FAIL )", done.stdout)[1:]], done.stderr

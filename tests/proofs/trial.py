"""Puts `verify`'s verdict on one house to the test."""

import collections
import dataclasses
import datetime
import pathlib
import tempfile

from attack import Attack
from generator import candidates
from house import House
from program import FOR_RESTARTS, Crash, Program, Result
from scenario import Move, Scenario

FALSE_PROOF, UNTRUE_BROKEN = "false proofs", "BROKEN whose scenario does not fail"
CRASH, OWN_FAULT = "crashes", "faults of the generator"
OVERLAP = "breaches that need another command or a fault before a late answer"
PLAYED, SAMPLED, ALSO_BROKEN = "scenarios played", "BROKEN houses attacked", "of which the attack breaks"
FAILURES = (FALSE_PROOF, UNTRUE_BROKEN, CRASH, OWN_FAULT)
MOST_SHORTENINGS = 40


class GeneratorFault(Exception):
    """A house or scenario of ours is wrong, so it tests nothing."""


@dataclasses.dataclass(frozen=True)
class Settings:
    program: pathlib.Path
    budget: str
    effort: float
    sample: int


@dataclasses.dataclass
class Outcome:
    number: int
    design: str = ""
    tally: collections.Counter[str] = dataclasses.field(default_factory=collections.Counter)
    finding: str = ""  # One of FAILURES, or OVERLAP.
    detail: str = ""
    files: dict[str, str] = dataclasses.field(default_factory=dict)  # The evidence for a finding.


class Trial:
    def __init__(self, settings: Settings, number: int, folder: pathlib.Path) -> None:
        self.settings = settings
        self.program = Program(settings.program, folder)
        self.outcome = Outcome(number)

    def judge(self) -> str:
        """Returns the finding, if there is one. The scenario that shows it is the last that was played."""
        number, tally = self.outcome.number, self.outcome.tally
        house = next((house for house in candidates(number) if self.program.load(house.text())), None)
        if house is None:
            raise GeneratorFault("no house that was drawn passes check")
        self.outcome.design = house.design
        verdict, output = self.program.verify(self.settings.budget)
        self.outcome.files["verify.txt"] = output
        tally[verdict] += 1
        if verdict in ("proved", FOR_RESTARTS):
            return self.refute(house, with_outages=verdict == "proved")
        if verdict == "broken":
            results, errors = self.program.test(output)
            tally[PLAYED] += len(results)
            if not results or not all(result.breached for result in results):
                self.outcome.detail = "".join(result.report for result in results) + errors
                return UNTRUE_BROKEN
            if number % self.settings.sample == 0:
                tally.update({SAMPLED: 1, ALSO_BROKEN: int(bool(self.attack(house)))})
        return ""

    def attack(self, house: House, with_outages: bool = True) -> list[Scenario]:
        scenarios = Attack(house, self.outcome.number).scenarios(self.settings.effort)
        return self.breaches(scenarios if with_outages else [each.without_outages() for each in scenarios])

    def refute(self, house: House, with_outages: bool) -> str:
        breaches = self.attack(house, with_outages)
        if not breaches:
            return ""
        breaches.sort(key=lambda scenario: len(scenario.moves))
        covered = ([scenario for scenario in breaches if not scenario.delays]
                   or self.breaches([dataclasses.replace(scenario, delays={}) for scenario in breaches])
                   or self.without_overlap(breaches))
        witness = self.shortened((covered or breaches)[0], bool(covered))
        # Shortening may have taken the overlap out.
        finding = FALSE_PROOF if self.without_overlap([witness]) else OVERLAP
        self.program.test("scenarios:\n" + witness.text())
        return finding

    def play(self, scenarios: list[Scenario]) -> list[Result]:
        if not scenarios:
            return []
        results, errors = self.program.test(
            "scenarios:\n" + "".join(scenario.text(f"attack {index}") for index, scenario in enumerate(scenarios)))
        if len(results) != len(scenarios):
            raise GeneratorFault(f"{len(results)} of {len(scenarios)} scenarios ran\n{errors[:2000]}")
        self.outcome.tally[PLAYED] += len(results)
        return results

    def breaches(self, scenarios: list[Scenario]) -> list[Scenario]:
        """Those that break the invariant by fair means."""
        found = []
        for scenario, result in zip(scenarios, self.play(scenarios)):
            if not result.passed and not result.breached:
                raise GeneratorFault(f"a scenario failed for another reason\n{result.report}")
            if result.breached and scenario.is_fair(result.shown()):
                found.append(scenario)
        return found

    def without_overlap(self, breaches: list[Scenario]) -> list[Scenario]:
        """Those in which, up to the breach, nothing happened to a device while it owed an answer."""
        slow = [scenario for scenario in breaches if scenario.delays]
        listings = self.play([dataclasses.replace(each, moves=[*each.moves, Move({"sent": []})]) for each in slow])
        return [scenario for scenario in breaches if not scenario.delays] + [
            scenario for scenario, result, listing in zip(slow, self.play(slow), listings)
            if not overlaps(scenario, listing, result.breached_at())]

    def shortened(self, scenario: Scenario, covered: bool) -> Scenario:
        for _ in range(MOST_SHORTENINGS):
            moves = scenario.moves
            shorter = self.breaches([dataclasses.replace(scenario, moves=moves[:start] + moves[start + size:])
                                     for size in (16, 4, 2, 1) for start in range(0, len(moves), size)])
            if covered:
                shorter = self.without_overlap(shorter)
            if not shorter:
                break
            scenario = shorter[0]
        return scenario


def overlaps(scenario: Scenario, listing: Result, until: datetime.datetime) -> bool:
    """A list that is cut short before `until` may hide an overlap, and counts as one."""
    answered: dict[str, datetime.datetime] = {}
    for device, time in listing.commands():
        if time > until:
            return False
        if device in scenario.delays:
            if time < answered.get(device, time):
                return True
            answered[device] = time + datetime.timedelta(milliseconds=scenario.delays[device])
            if any(time <= fault < answered[device] for fault in scenario.faults(device)):
                return True
    return listing.cut_short


def try_house(settings: Settings, number: int) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="proofs-") as name:
        folder = pathlib.Path(name)
        trial = Trial(settings, number, folder)
        outcome = trial.outcome
        try:
            outcome.finding = trial.judge()
        except (Crash, GeneratorFault) as error:
            outcome.finding, outcome.detail = CRASH if isinstance(error, Crash) else OWN_FAULT, str(error)
        if outcome.finding:
            outcome.tally[outcome.finding] += 1
            outcome.files |= {file.name: file.read_text(encoding="utf-8") for file in folder.iterdir()}
        return outcome

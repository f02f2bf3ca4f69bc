"""`verify` on the example houses."""

import re
import shutil
from unittest import mock

from harness import ROOT
from limits import heavy
from verify_case import FOR_RESTARTS, PROVED, UNDECIDED, VerifyCase, verdicts

HOUSEHOLDS = ROOT / "examples/households"
ORDINARY = ROOT / "examples/ordinary-house"

# For each household: the verdict on it, and a slip of the pen as pairs of old and new text.
FAULTS = {
    "01-hall-light": (PROVED, [("for: 2m}", "for: 2h}")]),
    "04-bathroom-humidity": (PROVED, [(", off_after: 45m", "")]),
    "05-thermostat": (PROVED, [("    - {when: {test: window, for: 1m}, state: off}\n", ""),
                               ("    - {when: temperature <",
                                "    - {when: {test: window, for: 1m}, state: off}\n    - {when: temperature <")]),
    "08-presence-simulation": (UNDECIDED, [("22:30 + ", "22:45 + ")]),
    "09-irrigation": (PROVED, [("      - stop: water\n", "")]),
    "10-blind-interlock": (PROVED, [(", at_most: 1, conflict: replace, gap: 1s", "")]),
    "12-switches-in-step": (PROVED, [("same: true", "at_least: 1")]),
    "14-load-shedding": (UNDECIDED, [("10s, restart_on: {written: loads}", "10s")]),
    "16-nightly-flush": (PROVED, [("delay: 45m", "delay: 45h")]),
    "17-weekend-path-lights": (PROVED, [("    - {state: off}\n", "")]),
    "18-hen-house": (PROVED, [("[sunset, 22:00]", "[sunset, 23:00]")]),
    "19-one-button-two-rules": (PROVED, [("not guests and not child_lock", "not guests or not child_lock")]),
    "20-night-rule": (PROVED, [("at: 06:30}", "at: 06:00}")]),
}


def household(name):
    return (HOUSEHOLDS / name / "house.yaml").read_text(encoding="utf-8")


def invariants_of(house):
    return re.findall(r"(?m)^  (\w+):", house.partition("\ninvariants:")[2])


class Examples(VerifyCase):
    def assert_proved(self, house, name):
        """Whether the proof takes in long outages depends on the machine."""
        self.enterContext(mock.patch("harness.PATIENCE", 600))
        report = self.with_growing_budget(house, name, milliseconds=15_000)
        self.assertIn(verdicts(report)[name], (PROVED, FOR_RESTARTS), report)

    def test_every_household_with_an_invariant_has_a_planted_fault(self):
        self.assertCountEqual(FAULTS, [path.parent.name for path in HOUSEHOLDS.glob("*/house.yaml")
                                       if "\ninvariants:" in path.read_text(encoding="utf-8")])

    @heavy
    def test_none_is_broken_as_it_stands(self):
        for name, (verdict, _) in FAULTS.items():
            with self.subTest(name):
                invariant, = invariants_of(house := household(name))
                if verdict == PROVED:
                    self.assert_proved(house, invariant)
                else:
                    self.undecided(house, invariant, re.compile("random draws|ran out: dropouts").search)

    def test_a_planted_fault_gives_a_scenario_that_only_the_original_passes(self):
        for name, (_, edits) in FAULTS.items():
            with self.subTest(name):
                original = faulty = household(name)
                for old, new in edits:
                    self.assertEqual(faulty.count(old), 1, old)
                    faulty = faulty.replace(old, new)
                self.breach(faulty, "--only", *invariants_of(faulty))
                self.write(original)
                self.assertIn("1 passed, 0 failed", self.command("test", "house").stdout)

    @heavy
    def test_the_ordinary_house_has_four_invariants_that_are_proved(self):
        shutil.copytree(ORDINARY, self.house)
        names = invariants_of((ORDINARY / "house.yaml").read_text(encoding="utf-8"))
        self.assertEqual(len(names), 4)
        for name in names:
            with self.subTest(name):
                self.assert_proved(None, name)

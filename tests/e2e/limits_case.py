"""Short ways to put a generated house or expression to the program, for the tests of limits."""

import json
import textwrap
from unittest import mock

from harness import Case

KIB = 1024
MIB = 1024 * KIB
HUB = "adapters: {hub: {type: simulated}}\n"


def section(name, entries):
    """A section of a house, from one line of YAML for each entry."""
    return f"{name}:\n" + "".join(f"  {entry}\n" for entry in entries)


def nested(depth, inner="1", opener="[", closer="]"):
    return opener * depth + inner + closer * depth


class LimitCase(Case):
    """Where `house` is None, a method uses the files that are there."""

    def allow_minutes(self):
        """For an edge that takes a good part of the usual patience to reach, even on an idle machine."""
        self.enterContext(mock.patch("harness.PATIENCE", 600))

    def check(self, house=None, status=0):
        if house is not None:
            self.write(house)
        done = self.command("check", "house", status=status)
        return done.stdout + done.stderr

    def assert_rejected(self, house, cause):
        """The house fails to load, for this cause and no other."""
        report = self.check(house, status=1)
        self.assertIn(cause, report)
        self.assertTrue(report.endswith("house: 1 error\n"), report)

    def value_in(self, house, expression):
        if house is not None:
            self.write(house)
        return json.loads(self.command("eval", "--house", "house", expression).stdout)

    def play(self, house, *steps, given="{}", status=0):
        """Plays one scenario, and returns what was printed. An alert that no step expects fails it."""
        if house is not None:
            self.write(house)
        self.write(f"scenarios:\n- name: edge\n  given: {given}\n" + textwrap.indent(
            section("steps", (f"- {step}" for step in steps)), "  "), "house.test.yaml")
        return self.command("test", "house", status=status).stdout

    def assert_evaluations(self, *cases):
        """Each case is a source and its value, or an Error. One process takes them all, so it outlives each error."""
        lines = "".join(json.dumps({"expr": source}) + "\n" for source, _ in cases)
        answers = self.command("eval", "--jsonl", stdin=lines).stdout.splitlines()
        for (source, expected), answer in zip(cases, map(json.loads, answers), strict=True):
            with self.subTest(source=source[:100], length=len(source)):
                if isinstance(expected, Error):
                    self.assertIn(expected, answer.get("error", f"no error, but {answer}"[:200]))
                else:
                    self.assertEqual(answer, {"value": expected})


class Error(str):
    """A part of the message with which an evaluation must fail."""

"""Slices of tests/proofs: random houses, on which each verdict of `verify` is put to the test."""

import re
import subprocess
import sys
import unittest

from harness import PROGRAM, ROOT
from limits import heavy


class Proofs(unittest.TestCase):
    def tally(self, first, houses, budget):
        """Fails on a false proof, and on a counterexample that does not fail."""
        done = subprocess.run([sys.executable, "-B", ROOT / "tests/proofs/run.py", "--program", PROGRAM,
                               "--first", str(first), "--houses", str(houses), "--budget", budget,
                               "--effort", "0.1", "--sample", "1"], capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        tally = {row: int(count) for count, row in re.findall(r"(?m)^ *(\d+)  (.+)$", done.stdout)}
        self.assertEqual(tally["houses"], houses)
        return tally

    def test_houses_that_are_decided_long_before_the_budget_ends(self):
        tally = self.tally(1, 7, "5m")
        self.assertEqual([tally[row] for row in ("proved", "broken", "of which the attack breaks")], [5, 2, 2])

    def test_houses_of_which_a_slow_machine_leaves_more_undecided(self):
        self.tally(8, 15, "150ms")

    @heavy
    def test_many_houses(self):
        self.tally(23, 100, "500ms")

"""A slice of tests/proofs: random houses, on which each verdict of `verify` is put to the test."""

import re
import subprocess
import sys
import unittest

from harness import PROGRAM, ROOT

HOUSES = 25
# A slow machine leaves more houses undecided, and takes no longer over them.
SLICE = ["--houses", str(HOUSES), "--budget", "500ms", "--effort", "0.1", "--sample", "1"]


class Proofs(unittest.TestCase):
    def test_no_proof_is_false_and_each_counterexample_fails(self):
        done = subprocess.run([sys.executable, "-B", ROOT / "tests/proofs/run.py", "--program", PROGRAM, *SLICE],
                              capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        tally = {row: int(count) for count, row in re.findall(r"(?m)^ *(\d+)  (.+)$", done.stdout)}
        self.assertEqual(tally["houses"], HOUSES)
        for row in ("proved", "broken", "of which the attack breaks"):
            self.assertGreater(tally[row], 0, f"{row}\n{done.stdout}")

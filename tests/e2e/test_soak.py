"""A very short soak, so that tests/soak keeps working between the long ones."""

import subprocess
import sys
import unittest

from broker import enter_own_network
from harness import PATIENCE, PROGRAM, ROOT

sys.path += [str(ROOT / "tests/soak"), str(ROOT / "tests/bench")]

import gauges  # noqa: E402


class Soak(unittest.TestCase):
    def test_a_short_soak_passes(self):
        enter_own_network()
        done = subprocess.run([sys.executable, "-B", ROOT / "tests/soak/soak.py", "--program", PROGRAM, "--events",
                               "4000", "--seed", "1", "--no-memory-check"],
                              capture_output=True, text=True, timeout=10 * PATIENCE)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"[1-9]\d* restarts of the broker")

    def test_growth_after_the_first_quarter_is_a_fault(self):
        def samples(memory=lambda n: 30, descriptors=lambda n: 20, disk=lambda n: 8):
            return [gauges.Sample(n, n, memory(n), descriptors(n), disk(n)) for n in range(40)]

        gauges.judge(samples(memory=lambda n: 10 * min(n, 10)), checks_memory=True)
        gauges.judge(samples(memory=lambda n: n), checks_memory=False)
        for fault, growing in {"memory": samples(memory=lambda n: 30 + n / 4), "data": samples(disk=lambda n: 2 * n),
                               "descriptors": samples(descriptors=lambda n: 20 + n // 2)}.items():
            with self.assertRaisesRegex(AssertionError, f"^(the )?{fault}"):
                gauges.judge(growing, checks_memory=True)

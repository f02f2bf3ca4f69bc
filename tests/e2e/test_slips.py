"""A slice of tests/bench/slips.py: slips in the example households, and what `check` makes of them."""

import pathlib
import random
import sys
import unittest

from harness import PROGRAM, ROOT

sys.path.append(str(ROOT / "tests/bench"))

import slips  # noqa: E402

SEED = 1
HOMES = [home for home in slips.homes() if home.parent.name == "households"]
# No slip of these kinds needs a hub to be told from what was meant.
CLOSED_KINDS = ("misspelt key",)
EACH_KIND = 10


class Slips(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.judge = slips.Judge(pathlib.Path(PROGRAM), HOMES)
        cls.slips = [slip for home in HOMES for slip in slips.slips_of(home, SEED)]

    def test_slips_of_the_closed_kinds_are_caught(self):
        for kind in CLOSED_KINDS:
            with self.subTest(kind):
                some = random.Random(SEED).sample([slip for slip in self.slips if slip.kind == kind], EACH_KIND)
                self.assertEqual([str(slip) for slip in some if self.judge.outcome_of(slip) == "missed"], [])

    def test_the_four_outcomes_are_told_apart(self):
        flush = [slip for slip in self.slips if slip.file.parent.name == "16-nightly-flush"]
        for kind, right, outcome in [("missing unit", "45m", "caught"),
                                     ("another unit", "45m", "missed"),
                                     ("misspelt id, topic or address", "softener_valve", "unnoticed"),
                                     ("misspelt name", "flush", "harmless")]:
            with self.subTest(outcome):
                slip, = (each for each in flush if (each.kind, each.right) == (kind, right))
                self.assertEqual(self.judge.outcome_of(slip), outcome, str(slip))

    def test_each_slip_changes_the_text_that_it_names(self):
        texts = {file: file.read_text(encoding="utf-8") for file in {slip.file for slip in self.slips}}
        self.assertEqual([str(slip) for slip in self.slips
                          if slip.wrong == slip.right or not texts[slip.file].startswith(slip.right, slip.start)], [])

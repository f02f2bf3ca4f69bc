"""Imported rules make the calls that Home Assistant's own core makes, under the same random inputs."""

import pathlib
import tempfile
import unittest

from differential import compare

HOME = pathlib.Path(compare.__file__).parent / "home"
ASSISTED = {"Threshold from an entity", "Followed by the hub", "Condition that the hub evaluates", "Macro"}


class Differential(unittest.TestCase):
    def test_each_construct_gives_the_same_calls(self):
        with tempfile.TemporaryDirectory() as folder:
            outcomes = compare.compare(HOME, pathlib.Path(folder), seed=1, steps=100)
        unlike = {each.item["name"]: (each.verdict, each.detail) for each in outcomes if each.verdict != "same"}
        self.assertEqual(unlike, {"Random": ("as reported", "")})
        self.assertEqual({each.item["name"] for each in outcomes if each.item["result"] != "native"}, ASSISTED)

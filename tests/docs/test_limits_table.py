"""Checks that each row of docs/limits.md has a test, marked with `@limit` from tests/e2e/limits.py."""

import importlib
import re
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
TESTS = ROOT / "tests" / "e2e"

# Rows that nothing outside the program can reach: (section, first column), and why.
OUT_OF_REACH = {
}


def read_table():
    """Each row as (section, first column, last column)."""
    lines = [line for line in (ROOT / "docs" / "limits.md").read_text("utf-8").splitlines() if line.startswith("|")]
    section = None
    for line in lines[2:]:
        what, _, sources = (cell.strip() for cell in line.strip("|").split("|"))
        if what.startswith("**"):
            section = what.strip("*")
        else:
            yield section, what, sources


def read_marks():
    """Each mark as (name of the test, section or None, first column), from the tests that unittest would run."""
    sys.path.insert(0, str(TESTS))
    for path in sorted(TESTS.glob("test_*.py")):
        if "@limit(" not in path.read_text("utf-8"):
            continue
        for suite in unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(path.stem)):
            for test in suite:
                method = getattr(test, test.id().rpartition(".")[2])
                yield from ((test.id(), *mark) for mark in getattr(method, "limit_rows", []))


class LimitsTable(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.table = list(read_table())
        cls.rows = [(section, what) for section, what, _ in cls.table]
        cls.marks = {(test, section, what): [row for row in cls.rows if row[1] == what and section in (None, row[0])]
                     for test, section, what in read_marks()}

    def test_each_mark_names_one_row(self):
        self.assertEqual({mark: rows for mark, rows in self.marks.items() if len(rows) != 1}, {})

    def test_each_row_has_a_test_or_a_reason(self):
        tested = {row for rows in self.marks.values() for row in rows}
        self.assertCountEqual([row for row in self.rows if row not in tested], list(OUT_OF_REACH))

    def test_each_row_names_files_that_exist(self):
        for _, what, sources in self.table:
            with self.subTest(what):
                names = re.findall("`(.+?)`", sources)
                self.assertTrue(names)
                for name in names:
                    self.assertTrue((ROOT / ("" if name.startswith("adapters/") else "plugin") / name).is_file(), name)

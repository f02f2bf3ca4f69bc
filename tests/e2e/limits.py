"""Ties tests to the rows of docs/limits.md. tests/docs/test_limits_table.py fails if a row has no test.

    @limit("Switches in a bank")
    def test_bank(self): ...

    @heavy
    @limit("Clients", "Topics of one client", section="Live feed")
    def test_many_clients(self): ...
"""

import os
import unittest


def limit(*rows, section=None):
    """Marks a test method in this folder as trying these rows at the edge and past it.

    A row is named by the whole text of its first column, backticks included. Where two rows have the same text,
    `section` must give the bold heading above the one that is meant. A test may be marked more than once, and a row
    that holds several limits may have several tests.
    """

    def mark(test):
        test.limit_rows = [*getattr(test, "limit_rows", []), *((section, row) for row in rows)]
        return test

    return mark


# For an edge that takes more than about 4 s to reach under sanitizers.
heavy = unittest.skipUnless(os.environ.get("LAMPLIGHTER_HEAVY") == "1", "set LAMPLIGHTER_HEAVY=1 to run it")

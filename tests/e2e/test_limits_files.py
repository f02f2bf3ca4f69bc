"""The limits on a house's files."""

import os

from limits import heavy, limit
from limits_case import MIB, LimitCase, nested, section

YAML = "YAML nesting; documents in a file; nodes made by aliases"
LAST_WORD = "constants: {last: 7}\n"


class FileLimits(LimitCase):
    @heavy
    @limit("One file")
    def test_the_largest_file_is_read_to_its_end(self):
        self.allow_minutes()
        lines, rest = divmod(32 * MIB - len(LAST_WORD), 1000)
        self.house.mkdir()
        (self.house / "house.yaml").write_text(("#" * 999 + "\n") * lines + "\n" * rest + LAST_WORD)
        self.assertEqual(self.value_in(None, "last"), 7)

    @limit("One file")
    def test_a_larger_file_is_named(self):
        self.write(LAST_WORD)
        os.truncate(self.house / "house.yaml", 32 * MIB + 1)
        self.assert_rejected(None, "house.yaml: a file is at most 32 MiB")

    @heavy
    @limit("Files and folders in a house")
    def test_entries_in_the_folder(self):
        self.allow_minutes()
        self.write(LAST_WORD, "rooms/last.yaml")
        (self.folder / "note").touch()
        # With the house's own folder, `rooms` and the file in it, these make 50,000.
        for number in range(49_997):
            os.link(self.folder / "note", f"{self.house}/{number}.txt")
        self.assertEqual(self.value_in(None, "last"), 7)
        (self.house / "one more.txt").touch()
        self.assert_rejected(None, "more than 50,000 files")

    @limit(YAML)
    def test_nesting(self):
        # The document and `constants` are the first two levels.
        shapes = {
            "brackets": lambda depth: f"constants: {{deep: {nested(depth - 2)}}}",
            "dashes": lambda depth: f"constants:\n  deep:\n    {'- ' * (depth - 2)}1",
            "an alias": lambda depth: f"constants: {{half: &a {nested(50)}, deep: {nested(depth - 52, '*a ')}}}",
        }
        for name, house in shapes.items():
            with self.subTest(name):
                self.assertEqual(self.value_in(house(100), "toJSON(deep)"), nested(98))
                self.assert_rejected(house(101), "YAML is nested more than 100 deep")
        self.assert_rejected(shapes["dashes"](100_000), "YAML is nested more than 100 deep")

    @limit(YAML)
    def test_documents(self):
        def house(count):
            return "".join(f"---\nconstants: {{c{number}: {number}}}\n" for number in range(1, count + 1))

        self.assertEqual(self.value_in(house(1_000), "[c1, c1000]"), [1, 1_000])
        self.assert_rejected(house(1_001), "house.yaml:2001:1: error: a file holds at most 1,000 documents")

    ALIASES = [f"row: &row [&one 1{', 1' * 998}]", f"rows: [{', '.join(['*row'] * 1_000)}]"]

    @limit(YAML)
    def test_a_million_nodes_from_aliases(self):
        self.assertEqual(self.value_in(section("constants", self.ALIASES), "sum(each r in rows: sum(r))"), 999_000)

    @limit(YAML)
    def test_more_nodes_from_aliases(self):
        tenfold = ["a0: &a0 1", *(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]" for n in range(30))]
        for constants in ([*self.ALIASES, "more: *one"], tenfold):
            self.assert_rejected(section("constants", constants), "aliases expand to more than 1,000,000 values")

    @limit("Errors shown in one report")
    def test_errors_in_a_report(self):
        for count, ending in ((200, "house: 200 errors\n"), (201, "...and 1 more\nhouse: 201 errors\n")):
            report = self.check(section("switches", (f"s{n}: {{count: many}}" for n in range(count))), status=1)
            self.assertEqual(report.count(": error: "), 200)
            self.assertEqual("...and" in report, count > 200)
            self.assertTrue(report.endswith(ending), report[-200:])

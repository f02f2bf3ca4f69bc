"""Script files in a running house, and their limits."""

from harness import wait_until
from limits import limit
from limits_case import MIB, LimitCase, nested
from test_replay import ReplayCase

HOUSE = """
    adapters: {hub: {type: simulated}}
    devices: {meter: {adapter: hub, kind: number, initial: 0}}
    switches: {go: {kind: button}, bad: {kind: button}}
    variables:
      total: {initial: 0}
      notes: {initial: [], holds: [Note]}
      edition: {expr: current()}
    rules:
      count: {on: {reported: go}, then: [script: add(2), set: {meter: "${{ total }}"}]}
      fail: {on: {reported: bad}, then: [script: broken(null)]}
"""
SCRIPT = """record Note { amount: number }

define current() %d

# Counts, and keeps a note of it.
define add(amount: number) do
  total += amount;
  push(notes, {amount: amount});
  len(notes)
done

define broken(note: Note?)
  total = note.amount
"""


class Running(ReplayCase):
    def run_arguments(self, listen="127.0.0.1:0"):
        return [*super().run_arguments(listen), "--last-good"]

    def setUp(self):
        super().setUp()
        self.write(SCRIPT % 1, "lib/sums.lamp")
        self.server = self.start(HOUSE)

    def test_why_and_errors_point_into_the_file(self):
        self.server.perform("go", "press")
        self.assertEqual([self.events(name)[-1]["source"] for name in ("total", "notes")],
                         ["lib/sums.lamp:7", "lib/sums.lamp:8"])
        self.server.perform("bad", "press")
        self.server.wait_for_alert("lib/sums.lamp:13:15")

    def test_an_edit_is_loaded_and_a_broken_one_leaves_the_last_good_house(self):
        self.write(SCRIPT % 2, "lib/sums.lamp")
        self.server.wait_for_value("edition", 2)
        self.write((SCRIPT % 3).replace("{amount: amount}", "{amout: amount}"), "lib/sums.lamp")
        wait_until(lambda: 'Note has no field "amout"' in self.server.log, "the error")
        self.server.stop()
        self.server = self.start()
        self.server.perform("go", "press")
        self.assertEqual((self.server.value("edition"), self.server.value("notes")), (2, [{"amount": 2}]))

    def test_replay_tries_an_edit_of_the_file(self):
        self.server.perform("go", "press")
        self.server.stop()
        self.assert_no_difference(1)
        self.write((SCRIPT % 1).replace("total += amount", "total += 2 * amount"), "lib/sums.lamp")
        self.assertCountEqual(self.listed(), ["- meter 2", "+ meter 4"])


class Commands(LimitCase):
    def setUp(self):
        super().setUp()
        self.write(SCRIPT % 1, "sums.lamp")
        self.write(HOUSE)

    def test_a_part_of_the_house_is_not_taken_for_all_of_it(self):
        for part, hint in (("house.yaml", "sums.lamp is not read"), ("sums.lamp", "give the folder")):
            done = self.command("check", f"house/{part}", status=1)
            self.assertIn(hint, done.stdout + done.stderr)

    def test_eval_points_into_the_file(self):
        self.write("define half(note)\n  note.amount / 2", "more.lamp")
        self.assertIn("more.lamp:2:7", self.command("eval", "--house", "house", "half()", status=1).stderr)


class Limits(LimitCase):
    def assert_edge(self, within, past, cause):
        self.write(within, "a.lamp")
        self.check("description: Edges")
        self.write(past, "a.lamp")
        self.assert_rejected(None, cause)

    @limit("A script file; fields of a record or parameters of a function; nesting of a type")
    def test_the_size_of_a_file_and_its_heads(self):
        def names(count):
            return ", ".join(f"n{n}" for n in range(count))

        self.assert_edge("#" * MIB, "#" * (MIB + 1), "a script file is at most 1 MiB")
        self.assert_edge(f"record R {{{names(1000)}}}", f"record R {{{names(1001)}}}", "more than 1,000 fields")
        self.assert_edge(f"define f({names(1000)}) 1", f"define f({names(1001)}) 1", "more than 1,000 parameters")
        self.assert_edge(*(f"record R {{a: {nested(depth, 'text')}}}" for depth in (199, 200)), "more than 200 deep")

    @limit("Records that extend each other; fields of all records")
    def test_the_longest_lineage(self):
        def lineage(length):
            return "".join(f"record R{n} extends R{n + 1} {{}}\n" for n in range(length)) + f"record R{length} {{}}"

        self.assert_edge(lineage(100), lineage(101), "more than 100 deep")

        def heirs(count):
            fields = ", ".join(f"n{n}" for n in range(1000))
            return f"record R {{{fields}}}\n" + "".join(f"record R{n} extends R {{}}\n" for n in range(count))

        self.assert_edge(heirs(499), heirs(500), "at most 500,000 fields in all")

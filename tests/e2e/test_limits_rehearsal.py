"""The limits of `verify` and of scenarios."""

import re
import subprocess

from harness import ENVIRONMENT, PROGRAM
from limits import heavy, limit
from limits_case import HUB, LimitCase

SEARCH = "States; moves of a walk; moves that repeat one input"


class VerifyLimits(LimitCase):
    def verify(self, house, *options, status=0):
        """With so long a budget, only running out of things to try can end the search."""
        self.write(house)
        return self.command("verify", "house", "--budget", "1h", *options, status=status).stdout

    @heavy
    @limit(SEARCH)
    def test_the_search_gives_way_to_walks(self):
        values = list(range(1, 1_001))
        self.write(f"""
            variables: {{a: {{initial: 0}}, b: {{initial: 0}}, c: {{initial: 0}}, d: {{initial: 0}}}}
            invariants: {{absurd: {{never: a + b + c + d < 0, inputs: {{a: &v {values}, b: *v , c: *v , d: *v }}}}}}
            """)
        with subprocess.Popen([PROGRAM, "verify", self.house, "--budget", "20m"], env=ENVIRONMENT, text=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as search:
            progress = next((line for line in search.stderr if "deep" not in line), "")
            search.kill()
        self.assertRegex(progress, r"\d+ states, \d+ walks")
        # It finishes the moves of the state that it is on.
        self.assertIn(int(progress.split()[1]), range(2_000_001, 2_000_001 + 4 * len(values)))

    @limit(SEARCH)
    def test_moves_of_a_walk(self):
        def moves(*options):
            report = self.verify("switches: {lamp: {}}\ninvariants: {absurd: lamp and not lamp}", *options)
            return int(re.search(r"\((\d+) moves", report)[1])

        # The length is drawn. These seeds give the two ends of its range, and the mean shows that there is no more.
        self.assertEqual([moves("--walks", 1, "--seed", seed) for seed in (213, 173)], [1, 200])
        self.assertAlmostEqual(moves("--walks", 500) / 500, 100.5, delta=7)

    @limit(SEARCH)
    def test_moves_that_repeat_one_input(self):
        house = """
            switches: {bell: {kind: button}}
            invariants: {rests: {never: {reported: bell, linger: 2s}, for: %ds}}
            """
        found = self.verify(house % 1_000, "--walks", 0, status=1)
        self.assertEqual(len(re.findall("- (press|advance):", found)), 2_000)
        self.assertNotIn("BROKEN", self.verify(house % 1_002, "--walks", 0))

    @limit("Thresholds of one input; with more there is no proof")
    def test_thresholds(self):
        def house(count):
            high = " and ".join(f"lux > {10 * n}" for n in range(1, count))
            return HUB + ("devices: {lux: hub>1}\nconditions: {low: lux < 0}\n"
                          f"invariants: {{absurd: low and {high}}}")

        proof = self.verify(house(12), "--walks", 0)
        self.assertIn("absurd: proved", proof)
        self.assertIn("105, 110, 111", proof)
        self.assertRegex(self.verify(house(13), "--walks", 0), r"(?s)not broken, but not proved.*not covered: .*lux")


class ScenarioLimits(LimitCase):
    @heavy
    @limit("Passes of a `repeat` step")
    def test_the_most_passes(self):
        self.play(HUB, "repeat: {times: 1000000, steps: [advance: 1ms]}",
                  "expect: time() - time(2027, 1, 13, 12) == 1000000")

    @limit("Passes of a `repeat` step")
    def test_too_many_passes(self):
        self.assertIn("steps are repeated from 1 to 1,000,000 times",
                      self.play(HUB, "repeat: {times: 1000001, steps: [advance: 1ms]}", status=1))

    @heavy
    @limit("Timers in one `advance`")
    def test_timers(self):
        house = "variables: {restless: {expr: alarm(1)}}"
        self.allow_minutes()
        # There is one each second, so the time at which it gives up says how many it ran.
        self.assertIn("at Wed 2027-09-01 23:33:21: more than 20,000,000 timers fell due in one `advance`",
                      self.play(house, "advance: 20000001s", status=1))

    @limit("Inputs that answer each other with no time passing")
    def test_inputs_at_one_instant(self):
        house = HUB + """
devices: {lamp: hub>1}
variables: {echoes: {initial: 0}}
rules:
  flip: {on: {changed: lamp, by: outside}, then: [toggle: lamp]}
  again: {on: {changed: lamp, by: rule}, then: [script: echoes += 1, {if: echoes < %d, then: [toggle: lamp]}]}
"""
        self.play(house % 10_000, "report: {lamp: on}", "expect: {echoes: 10000}", given="{lamp: off}")
        self.assertIn("rules and devices answer each other without end",
                      self.play(house % 10_001, "report: {lamp: on}", given="{lamp: off}", status=1))

    @heavy
    @limit("Things sent between two `sent` steps")
    def test_things_sent(self):
        house = """
            programs: {nothing: /bin/true}
            rules: {call: {on: {event: go}, then: [repeat: {times: "${{ trigger.data }}", then: [exec: nothing]}]}}
            """
        self.allow_minutes()
        report = self.play(house, "repeat: {times: 20, steps: [emit: {event: go, data: 50000}]}", "advance: 1s",
                           "emit: {event: go, data: 1}", "advance: 1s", status=1)
        # The first second passed with a million waiting.
        self.assertRegex(report, "test.yaml:[78]:.*: more than 1,000,000 things were sent with no `sent` step")

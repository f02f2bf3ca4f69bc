"""The limits of `verify` and of scenarios."""

import re
import subprocess

from harness import ENVIRONMENT, PROGRAM
from limits import heavy, limit
from limits_case import HUB, LimitCase, section
from verify_case import VerifyCase


def states(report):
    return int(found[1]) if (found := re.search(r"(\d+) states", report)) else -1


class VerifyLimits(VerifyCase):
    @heavy
    @limit("States of one search")
    def test_the_search_gives_way_to_walks(self):
        values = list(range(1, 1_001))
        self.write(f"""
            variables: {{a: {{initial: 0}}, b: {{initial: 0}}, c: {{initial: 0}}, d: {{initial: 0}}}}
            invariants: {{absurd: {{never: a + b + c + d < 0, inputs: {{a: &v {values}, b: *v , c: *v , d: *v }}}}}}
            """)
        with subprocess.Popen([PROGRAM, "verify", self.house, "--budget", "10h"], env=ENVIRONMENT, text=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as search:
            progress = next((line for line in search.stderr if "walks" in line), "")
            search.kill()
        self.assertRegex(progress, r"\d+ states, \d+ walks")
        # It finishes the moves of the state that it is on.
        self.assertAlmostEqual(states(progress), 2_000_000, delta=4 * len(values))

    @limit("Timers that run at once")
    def test_timers(self):
        def house(count):
            names = [f"after_{n}" for n in range(1, count + 1)]
            return ("switches: {go: {}}\n"
                    + section("conditions", (f"{name}: {{test: go, for: {n}m}}" for n, name in enumerate(names, 1)))
                    + f"invariants: {{absurd: {' and '.join(names)} and not go}}")

        doubt = "not covered: more than 12 timers at once"
        self.assertNotIn(doubt, self.with_growing_budget(house(12), "absurd", lambda report: states(report) > 20))
        self.assertIn(doubt, self.undecided(house(13), "absurd"))

    @limit("Values that are tried for one input")
    def test_values(self):
        def report(count):
            house = ("variables: {a: {initial: 0}}\n"
                     f"invariants: {{absurd: {{never: a * a < 0, inputs: {{a: {list(range(count))}}}}}}}")
            return self.with_growing_budget(house, "absurd", lambda report: states(report) >= 0)

        self.assertNotIn("not covered: ", report(1_000))
        self.assertIn("not covered: the many values of a", report(1_001))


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

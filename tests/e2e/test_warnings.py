"""What `check` warns of, and the look-alikes that it must let pass."""

import re

from harness import ROOT, Case

LOOP = "for ever"
CONFLICT = "in opposite ways"


class Warnings(Case):
    def warnings(self, house):
        """A warning leaves the exit status at 0."""
        self.write(house)
        return re.findall(r"(?m)^\S+: warning: (.*)$", self.command("check", "house").stderr)

    def assert_rules_warn(self, cases, words):
        """Each case is a list of rules. With `words`, each draws one warning that has them; without, none."""
        for name, rules in cases.items():
            with self.subTest(name):
                found = self.warnings(
                    "switches: {a: {name: A}, b: {name: B}, c: {name: C}, key: {kind: button, name: Key}}\nrules:\n"
                    + "".join(f"  rule{number}: {{{rule}}}\n" for number, rule in enumerate(rules)))
                self.assertEqual([words in warning for warning in found] if words else found, [True] if words else [])


class Loops(Warnings):
    def test_the_warning_names_the_rules_of_the_loop_and_no_others(self):
        self.assertEqual(self.warnings("""
            switches: {a: {}, b: {}, c: {}, key: {kind: button}}
            rules:
              before: {on: {reported: key}, then: [toggle: a]}
              ping: {on: {changed: a}, then: [toggle: b]}
              pong: {on: {changed: b}, then: [toggle: a]}
              behind: {on: {changed: b}, then: [toggle: c]}
        """), ["ping and pong can set each other off for ever"])

    def test_rules_that_never_come_to_rest(self):
        self.assert_rules_warn({
            "a rule toggles its own trigger": ["on: {changed: a}, then: [toggle: a]"],
            "every write counts": ["on: {written: a}, then: [turn_on: a]"],
            "events": ["on: {event: ping}, then: [emit: pong]", "on: {event: pong}, then: [emit: ping]"],
            "one copies and one inverts": ["when: a, then: [turn_on: b], reset: [turn_off: b]",
                                           "when: b, then: [turn_off: a], reset: [turn_on: a]"],
            "a ring of three": ["on: {changed: a}, then: [toggle: b]", "on: {changed: b}, then: [toggle: c]",
                                "on: {changed: c}, then: [toggle: a]"],
        }, LOOP)

    def test_rules_that_come_to_rest(self):
        self.assert_rules_warn({
            "a chain": ["on: {changed: a}, then: [toggle: b]", "on: {changed: b}, then: [toggle: c]"],
            "a mirror": ["when: a, then: [turn_on: b], reset: [turn_off: b]",
                         "when: b, then: [turn_on: a], reset: [turn_off: a]"],
            "a mirror that also drives a third switch": [
                "when: a, then: [turn_on: b, turn_off: c], reset: [turn_off: b, turn_on: c]",
                "when: b, then: [turn_on: a], reset: [turn_off: a]"],
            "two kept opposite": ["when: a, then: [turn_off: b], reset: [turn_on: b]",
                                  "when: b, then: [turn_off: a], reset: [turn_on: a]"],
            "either puts the other out": ["when: a, then: [turn_off: b]", "when: b, then: [turn_off: a]"],
            "a switch that springs back": ["when: a, then: [turn_off: a]", "on: {reported: key}, then: [turn_on: a]"],
            "one that is toggled back": ["on: {changed: a, to: on}, then: [toggle: a]"],
            "only people count": ["on: {changed: a, by: outside}, then: [toggle: b]",
                                  "on: {changed: b}, then: [toggle: a]"],
            "a constraint": ["on: {changed: a}, if: a, then: [toggle: a]"],
            "a blinker": ["on: {changed: a}, then: [delay: 1s, toggle: a]"],
            "a disabled rule": ["on: {changed: a}, enabled: false, then: [toggle: a]"],
        }, None)


def opposed(first, second):
    return [f"{first}, then: [turn_on: a]", f"{second}, then: [turn_off: a]"]


class Conflicts(Warnings):
    def test_the_warning_cites_both_actions(self):
        self.write("""
            switches: {lamp: {}, key: {kind: button}}
            rules:
              arrive: {on: {reported: key}, then: [turn_on: lamp]}
              leave: {on: {reported: key}, then: [turn_off: lamp]}
        """)
        report = self.command("check", "house").stderr
        self.assertRegex(report, r"house.yaml:4:\d+: warning: arrive and leave set lamp in opposite ways")
        self.assertRegex(report, r"the other is at \S*house.yaml:3:")

    def test_opposite_commands_on_one_event(self):
        self.assert_rules_warn({
            "a time": opposed("on: {at: 22:00}", "on: {at: 22:00}"),
            "a beat": opposed("on: {every: 1h}", "on: {every: 1h}"),
            "a state and its change": opposed("when: b", "on: {changed: b}"),
            "one test": opposed("when: b and c", "when: b and c"),
            "a person's change": opposed("on: {changed: b, by: outside}", "on: {changed: b, by: outside}"),
            "only one has a constraint": opposed("on: {reported: key}, if: b", "on: {reported: key}"),
        }, CONFLICT)

    def test_commands_that_do_not_meet(self):
        self.assert_rules_warn({
            "other values": opposed("on: {changed: b, to: on}", "on: {changed: b, to: off}"),
            "a state and its opposite": opposed("when: b", "when: not b"),
            "other presses": opposed("on: {reported: key, to: single}", "on: {reported: key, to: double}"),
            "other days": opposed("on: {at: 22:00, days: mon}", "on: {at: 22:00, days: sat}"),
            "other actors": opposed("on: {changed: b, by: rule}", "on: {changed: b, by: outside}"),
            "both have constraints": opposed("on: {reported: key}, if: not a", "on: {reported: key}, if: a"),
            "one waits": ["on: {reported: key}, then: [turn_on: a]",
                          "on: {reported: key}, then: [delay: 1m, turn_off: a]"],
            "they agree": ["on: {reported: key}, then: [turn_on: a]", "on: {reported: key}, then: [set: {a: on}]"],
            "one rule does both": ["on: {reported: key}, then: [turn_off: a, turn_on: a]"],
        }, None)


class UnusedNames(Warnings):
    def test_each_kind_of_name(self):
        found = self.warnings("""
            adapters: {hub: {type: simulated}}
            devices: {old_lamp: hub>lamp}
            switches: {old_switch: {}}
            variables: {old_count: {initial: 0}, old_sum: {expr: 1 + 1}}
            conditions: {old_night: {between: [22:00, 06:00]}}
            functions: {old_double: {parameters: [n], expr: n * 2}}
            routines: {old_greeting: [log: hello]}
        """)
        self.assertCountEqual(found, [f'"old_{name}" is never used' for name in
                                      ["lamp", "switch", "count", "sum", "night", "double", "greeting"]])

    def test_every_kind_of_use_counts(self):
        self.assertEqual(self.warnings("""
            adapters: {hub: {type: simulated}}
            devices: {relay: hub>relay, kept: hub>kept, left: hub>left, right: hub>right, watched: hub>watched}
            switches:
              bound: {bind: relay}
              timed: {off_after: 1m}
              described: {description: For the dashboard.}
              key: {kind: button}
              in_function: {}
              in_routine: {}
              in_message: {}
            variables: {written: {initial: 0}, shown: {initial: 0, description: For the dashboard.}}
            groups: {pair: {members: [left, right], at_most: 1}}
            functions: {peek: in_function}
            routines: {act: [turn_on: in_routine]}
            keep: {kept: [state: off]}
            invariants: {unwatched: watched}
            rules:
              use:
                on: {reported: key}
                if: peek()
                then:
                  - run: act
                  - script: written = 1
                  - log: It is ${{ in_message }}.
        """), [])

    def test_a_device_that_is_named_to_a_routine_is_used(self):
        self.assertEqual(self.warnings("""
            switches: {lamp: {}, key: {kind: button}}
            routines: {light: {parameters: [which], then: [turn_on: "${{ which }}"]}}
            rules: {use: {on: {reported: key}, then: [run: {name: light, with: {which: lamp}}]}}
        """), [])


class Shipped(Case):
    def test_no_example_or_pack_draws_a_warning(self):
        # The embedding example has an adapter that only its own programs know.
        houses = [path.parent for path in sorted((ROOT / "examples").rglob("house.yaml"))
                  if path.parent != ROOT / "examples/embedding/house"]
        packs = [path.parent for path in sorted((ROOT / "rules").rglob("pack.yaml"))]
        self.assertTrue(houses and packs)
        self.assertEqual(self.command("check", *houses, *packs).stderr, "")

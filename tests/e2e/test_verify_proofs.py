"""What `verify` proves, and what it must not."""

import subprocess

from harness import PATIENCE, PROGRAM, SANITIZER_REPORT
from verify_case import BROKEN, UNDECIDED, VerifyCase, alarm, had_time, on_hub, verdicts


class Proofs(VerifyCase):
    def test_a_proof_counts_its_states_and_leaves_out_what_cannot_matter(self):
        report = self.proof("""
            switches: {a: {}, b: {}, c: {}, radio: {}}
            variables: {songs: {initial: 0}}
            groups: {one: {members: [a, b, c], at_most: 1}}
            rules: {count: {when: radio, then: [script: songs = songs + 1]}}
            invariants: {apart: a and b}
        """, "--only", "apart")
        self.assertIn("all 4 states", report)
        self.assertNotIn("radio", report)

    def test_it_says_what_each_input_was_taken_to_be(self):
        report = self.proof(on_hub("""
            devices: {t: hub>t, door: hub>door, radio: hub>radio}
            conditions: {cold: t < 19}
            invariants: {absurd: {never: door and cold and t > 25, inputs: [t, door, radio]}}
        """))
        for line in ("t: any number (each acts like one of 18, 19, 26)", "door: off, on", "radio: cannot affect it"):
            self.assertIn(f"#   {line}\n", report)

    def test_the_attributes_that_other_rules_read_are_not_tried(self):
        report = self.proof(on_hub("""
            devices: {rain: hub>rain, valve: hub>valve, lamp: hub>lamp}
            rules:
              shut: {when: rain, then: [turn_off: valve]}
              tell: {for_each: [lamp], when: item.brightness > 50, then: [notify: "${{ item.canonical_id }}"]}
            invariants: {dry: {never: valve and rain, for: 1m, inputs: [rain]}}
        """), "--only", "dry")
        self.assertEqual(report.splitlines()[1:-1],
                         ["#   rain: off, on", "#   left to the rules: valve (at first off)"])

    def test_any_number_of_thresholds(self):
        high = " and ".join(f"lux > {10 * n}" for n in range(1, 20))
        self.proof(on_hub(f"devices: {{lux: hub>1}}\nconditions: {{low: lux < 0}}\ninvariants: {{no: low and {high}}}"))

    def test_a_target_that_is_an_entity_is_not_taken_for_a_name(self):
        self.proof("""
            switches: {which: {kind: text}, lamp: {read_only: true}}
            rules: {use: {on: {changed: which}, then: [turn_on: "${{ which }}"]}}
            invariants: {dark: lamp}
        """)


class NoProofs(VerifyCase):
    def test_states_without_end(self):
        report = self.undecided("""
            switches: {key: {kind: button}}
            variables: {presses: {initial: 0}}
            rules: {count: {on: {reported: key}, then: [script: presses = presses + 1]}}
            invariants: {positive: presses < 0}
        """, "positive", lambda report: " states" in report)
        self.assertIn("not covered, as the time ran out: every order of inputs", report)

    def test_what_the_analysis_does_not_understand_is_named_with_its_place(self):
        for trigger, words in [("on: {request: /ring}", "requests"),
                               ("on: {every: 1h}, if: random() > 2", "random draws"),
                               ("on: {event: knock}, if: time() < 0", "the clock being read"),
                               ("on: {at: 07:00}, if: trigger.due < 0", "the clock being read"),
                               ("""on: {event: knock}, if: [rang, {days: "${{ rang ? 'mon' : 'tue' }}"}]""",
                                "a time of day that can change")]:
            with self.subTest(trigger):
                report = self.undecided(alarm(trigger, ""), "quiet", lambda report: " states" in report)
                self.assertRegex(report, rf"not covered: {words} \(house.yaml:5:\d+\)")

    def test_a_faulty_house_is_never_called_proved(self):
        sensors = "devices: {t: hub>t, u: hub>u}\n"
        for trigger, sections in [
                ("when: t - u > 15", sensors),
                ("when: t / 1000 > 3", sensors),
                ("when: 30 == t", sensors),
                ("when: max(both) > 30", sensors + "groups: {both: {members: [t, u]}}"),
                ("when: sum(both) > 30", sensors + "groups: {both: {members: [t, u]}}"),
                ("for_each: both, when: item > 30", sensors + "groups: {both: {members: [t, u]}}"),
                ("when: hot(t)", sensors + "functions: {hot: {parameters: [x], expr: x > 30}}"),
                ("on: {changed: t}, if: trigger.value > 30", sensors),
                ("on: {changed: t.battery}", sensors),
                ("on: {reported: key, to: double}", "devices: {key: {id: hub>key, kind: button}}"),
                ("on: {event: knock}, if: trigger.data == 3", ""),
                ("when: lamp and lamp.brightness < 50", "switches: {lamp: {kind: dimmer}}"),
                ("when: len(note) > 3", "switches: {note: {kind: text}}"),
                ("when: note > 'x'", "switches: {note: {kind: text, initial: a}}"),
                ("for_each: [t], when: item.battery > 50", "devices: {t: {id: hub>t, kind: binary}}"),
                ("on: {reported: t}, if: trigger.entity.battery > 50", "devices: {t: {id: hub>t, kind: binary}}"),
                ("when: t > 50", sensors + "routines: {rest: [turn_off: t]}"),
                ("when: copy > 30", sensors + "switches: {copy: {kind: number, bind: t, read_only: true}}"),
        ]:
            with self.subTest(trigger):
                self.assertIn(self.verdict_on(alarm(trigger, sections), "quiet"), [(1, BROKEN), (0, UNDECIDED)])

    def verdict_on(self, house, name):
        """The exit status and the verdict, once the search has ended or knows that it can give no proof."""
        self.write(house)
        for doublings in range(10):
            done = subprocess.run([PROGRAM, "verify", self.house, "--only", name, "--budget", f"{20 << doublings}ms"],
                                  capture_output=True, text=True, timeout=PATIENCE)
            self.assertNotRegex(done.stderr, SANITIZER_REPORT)
            if had_time(done.stdout) or "not covered: " in done.stdout:
                break
        return done.returncode, verdicts(done.stdout).get(name)

    def test_a_target_that_is_named_from_outside(self):
        report = self.undecided("""
            switches: {which: {kind: text}, lamp: {read_only: true}}
            rules: {use: {on: {changed: which}, then: [turn_on: "${{ which.state }}"]}}
            invariants: {dark: lamp}
        """, "dark")
        self.assertIn("not covered: every value of which in the name of a target (house.yaml:2:", report)

    def test_a_rule_that_finds_its_target_by_name_is_part_of_the_search(self):
        self.breach("""
            switches: {key: {kind: button}, lamp: {read_only: true}}
            routines: {light: {parameters: [which], then: [turn_on: "${{ which }}"]}}
            rules: {use: {on: {reported: key}, then: [run: {name: light, with: {which: lamp}}]}}
            invariants: {dark: lamp}
        """)


class HubText(VerifyCase):
    DEVICES = "devices: {power: hub>power}"

    def test_a_threshold_or_a_word_in_the_hubs_text_is_tried(self):
        for trigger in ("on: {changed: power.hub_state, above: 70}", "on: {changed: power.hub_state, to: Party}",
                        "when: 'float(power.hub_state) > 70'"):
            with self.subTest(trigger):
                self.breach(alarm(trigger, self.DEVICES))

    def test_the_text_of_a_device_of_unknown_kind_gives_no_proof(self):
        self.undecided(alarm("when: 'len(power.hub_state) == 99'", self.DEVICES), "quiet")

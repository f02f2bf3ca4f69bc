"""`verify`, and the alert that a running house raises for a broken invariant.

A search that finds a breach or runs out of states ends by itself, so its budget is only an upper bound.
"""

import re
import shlex
import subprocess
import textwrap

from harness import PATIENCE, PROGRAM, ROOT, SANITIZER_REPORT, Case

HOUSEHOLDS = ROOT / "examples/households"
HUB = "adapters: {hub: {type: simulated}}\n"
AMPLE = ["--budget", "10m", "--walks", "2"]
BRIEF = ["--budget", "40ms"]
PROVED, UNBROKEN, BROKEN = "proved", "not broken", "BROKEN"

# For each household: the verdict on it, and a slip of the pen as pairs of old and new text.
FAULTS = {
    "01-hall-light": (PROVED, [("for: 2m}", "for: 2h}")]),
    "04-bathroom-humidity": (PROVED, [(", off_after: 45m", "")]),
    "05-thermostat": (PROVED, [("    - {when: {test: window, for: 1m}, state: off}\n", ""),
                               ("    - {when: temperature <",
                                "    - {when: {test: window, for: 1m}, state: off}\n    - {when: temperature <")]),
    "08-presence-simulation": (UNBROKEN, [("22:30 + ", "22:45 + ")]),
    "09-irrigation": (PROVED, [("      - stop: water\n", "")]),
    "10-blind-interlock": (PROVED, [(", at_most: 1, conflict: replace, gap: 1s", "")]),
    "12-switches-in-step": (PROVED, [("same: true", "at_least: 1")]),
    "14-load-shedding": (UNBROKEN, [("10s, restart_on: {written: loads}", "10s")]),
    "16-nightly-flush": (PROVED, [("delay: 45m", "delay: 45h")]),
    "17-weekend-path-lights": (UNBROKEN, [("    - {state: off}\n", "")]),
    "18-hen-house": (UNBROKEN, [("[sunset, 22:00]", "[sunset, 23:00]")]),
    "19-one-button-two-rules": (PROVED, [("not guests and not child_lock", "not guests or not child_lock")]),
    "20-night-rule": (PROVED, [("at: 22:30}", "at: 22:30, days: weekdays}")]),
}


def verdicts(report):
    return dict(re.findall(rf"(?m)^# (\S+): ({PROVED}|{UNBROKEN}|{BROKEN})", report))


def steps(report):
    return [step.strip() for step in re.findall(r"(?m)^      - ([^#\n]*)", report)]


def alarm(trigger, sections):
    """A house in which only this trigger breaks the invariant."""
    return (f"{HUB}{sections}\nvariables: {{rang: {{initial: false}}}}\ninvariants: {{quiet: rang}}\n"
            f"rules: {{ring: {{{trigger}, then: [script: rang = true]}}}}\n")


class Search(Case):
    def verify(self, house, *options, status=0):
        self.write(house)
        return self.command("verify", "house", *options, status=status).stdout

    def assert_verdict(self, house, verdict):
        report = self.verify(house, *(AMPLE if verdict == PROVED else BRIEF))
        self.assertEqual(set(verdicts(report).values()), {verdict}, report)
        return report

    def breach(self, house, *options):
        """The report on a faulty house, which is also a file of scenarios that fail on it."""
        report = self.verify(house, "--budget", "10m", *options, status=1)
        self.write(report, "found.test.yaml")
        played = self.command("test", "house", status=1)
        broken = [name for name, verdict in verdicts(report).items() if verdict == BROKEN]
        self.assertTrue(broken, report)
        for name in broken:
            self.assertIn(f"the invariant {name} is broken", played.stdout + played.stderr)
        return report


class Households(Search):
    def test_every_household_with_an_invariant_has_a_planted_fault(self):
        self.assertCountEqual(FAULTS, [path.parent.name for path in HOUSEHOLDS.glob("*/house.yaml")
                                       if "\ninvariants:" in path.read_text(encoding="utf-8")])

    def test_none_is_broken_as_it_stands(self):
        for name, (verdict, _) in FAULTS.items():
            with self.subTest(name):
                self.assert_verdict((HOUSEHOLDS / name / "house.yaml").read_text(encoding="utf-8"), verdict)

    def test_a_planted_fault_gives_a_scenario_that_only_the_original_passes(self):
        for name, (_, edits) in FAULTS.items():
            with self.subTest(name):
                original = faulty = (HOUSEHOLDS / name / "house.yaml").read_text(encoding="utf-8")
                for old, new in edits:
                    self.assertEqual(faulty.count(old), 1, old)
                    faulty = faulty.replace(old, new)
                self.breach(faulty)
                self.write(original)
                self.assertIn("1 passed, 0 failed", self.command("test", "house").stdout)


class Breaches(Search):
    def test_the_scenario_is_a_shortest_one(self):
        report = self.breach("""
            switches: {a: {}, b: {}, c: {}, d: {}, short_cut: {}}
            invariants: {closed: (a and b and c and d) or (d and short_cut)}
        """)
        self.assertCountEqual(steps(report), ["set: {d: on}", "set: {short_cut: on}"])

    def test_a_breach_from_the_start_needs_no_input(self):
        report = self.breach("{switches: {a: {initial: on}}, invariants: {dark: a}}")
        self.assertNotRegex(report, "set:|report:")

    def test_values_at_between_and_beyond_the_thresholds(self):
        for test, value in [("t < -18", "-19"), ("t > 30", "31"), ("t >= 20 and t <= 20", "20"),
                            ("t > 19.5 and t < 20.5", "20")]:
            with self.subTest(test):
                report = self.breach(alarm(f"when: {test}", "devices: {t: hub>t}"))
                self.assertRegex(report, rf"\bt: {value}\b(?!\.)")

    def test_thresholds_that_are_not_beside_the_name(self):
        sensors = "devices: {t: hub>t, u: hub>u}\n"
        for trigger, sections in [
                ("when: t > limit", "constants: {limit: 30}"),
                ("when: t < target - 0.5", "switches: {target: {kind: number, initial: 20, read_only: true}}"),
                ("when: t.battery < 20 and t.battery > 10", ""),
                ("on: {changed: t, from: locked, to: jammed}", ""),
        ]:
            with self.subTest(trigger):
                self.breach(alarm(trigger, sensors + sections))

    def test_a_dropout(self):
        report = self.breach(HUB + textwrap.dedent("""
            devices: {temperature: hub>temperature, heater: hub>heater}
            keep: {heater: [{when: temperature < 19, state: on}, {state: off}]}
            invariants: {seeing: {never: heater and not temperature.available, for: 5m, inputs: [temperature]}}
        """))
        self.assertEqual(steps(report)[-2:], ["report: {temperature: unavailable}", "advance: 5m"])

    def test_a_restart(self):
        house = """
            switches: {leak: {kind: button}, valve: {initial: on, persist: false}, leaked: {}}
            rules: {shut: {on: {reported: leak}, then: [turn_off: valve, turn_on: leaked]}}
            invariants: {dry: {never: valve and leaked, inputs: [leak]}}
        """
        self.assertEqual(steps(self.breach(house))[1:], ["restart: 0s"])
        self.assert_verdict(house.replace(", persist: false", ""), PROVED)

    def test_a_day_of_the_week(self):
        report = self.breach(alarm("on: {at: 09:00, days: sun}", ""))
        self.assertEqual(steps(report), ["advance: 3d21h"])

    def test_a_time_window_that_is_only_looked_at(self):
        door = "devices: {door: hub>door}"
        for window, wait in [("between: [22:00, 06:00], days: [tue]", "6d10h"), ("dates: [07-01]", "168d12h")]:
            with self.subTest(window):
                house = "home: {timezone: UTC}\n" + alarm(f"on: {{changed: door}}, if: {{{window}}}", door)
                self.assertEqual(steps(self.breach(house, "--walks", "0")), [f"advance: {wait}", "report: {door: on}"])

    def test_a_walk_waits_for_months_where_the_clock_is_read(self):
        for test in ("dateparts(time()).month == 7", "door and time() - door.changed_at > duration('30d')"):
            with self.subTest(test):
                self.breach(alarm(f'on: {{reported: key}}, if: "{test}"', "devices: {door: hub>door, key: hub>key}"))

    def test_a_change_between_two_values_that_no_comparison_tells_apart(self):
        for sensor, band in [("devices: {t: hub>t}", "t > 20 and t < 21"), ("devices: {t: hub>t}", "t < 5"),
                             ("devices: {t: hub>t}", "t != 'idle'"),
                             ("switches: {t: {kind: number, min: 0, max: 9, initial: 7}}", "t < 0.5"),
                             ("switches: {t: {kind: number, step: 1}}", "t > 18 and t < 20.5")]:
            with self.subTest(band):
                house = (f'{HUB}{sensor}\nconditions: {{calm: {{test: "{band}", unknown: false, for: 5m}}}}\n'
                         "invariants: {still: [calm, {changed: t, linger: 1m}]}")
                self.breach(house, "--walks", "0")

    def test_on_and_off_are_tried_whatever_words_stand_near(self):
        self.breach(alarm("on: {changed: door, to: on}, if: door and mode == 'away'",
                          "devices: {door: hub>door, mode: hub>mode}"), "--walks", "0")

    def test_a_write_that_renews_a_manual_line(self):
        report = self.breach(HUB + textwrap.dedent("""
            devices: {lamp: hub>lamp}
            keep: {lamp: [{manual: 30m}, {state: off}]}
            invariants: {dark: {never: lamp, for: 31m}}
        """), "--walks", "0")
        self.assertIn("set: {lamp: on}", steps(report))

    def test_an_input_between_two_deadlines_is_found_by_a_walk_and_shrunk(self):
        house = """
            switches: {oven: {}, wash: {kind: button}, washer: {read_only: true}}
            conditions: {hot: {test: oven, for: 1h}}
            rules:
              wash:
                on: {reported: wash}
                if: oven and not hot
                then: [turn_on: washer, delay: 1h, turn_off: washer]
            invariants: {fuse_holds: hot and washer}
        """
        self.verify(house, "--budget", "10m", "--walks", "0")
        self.assertEqual([step.partition(":")[0] for step in steps(self.breach(house))],
                         ["set", "advance", "press", "advance"])

    def test_a_sensor_that_keeps_a_timer_from_running_out(self):
        self.breach(HUB + textwrap.dedent("""
            devices: {motion: hub>motion}
            switches: {lamp: {read_only: true}}
            rules: {light: {on: {reported: motion}, then: [turn_on: lamp, delay: 1m, turn_off: lamp]}}
            invariants: {rested: {never: lamp, for: 2h}}
        """), "--walks", "0")

    def test_each_invariant_has_its_own_verdict_and_scenario(self):
        house = """
            switches: {a: {}, b: {}}
            invariants: {no_a: a, sound: a and not a, no_b: b}
        """
        self.assertEqual(verdicts(self.breach(house, "--walks", "2")),
                         {"no_a": BROKEN, "sound": PROVED, "no_b": BROKEN})
        self.assertEqual(verdicts(self.verify(house, *AMPLE, "--only", "sound")), {"sound": PROVED})

    def test_inputs_and_given_narrow_the_search(self):
        house = "{switches: {a: {}, b: {}}, invariants: {apart: {never: a and b, inputs: [a]%s}}}"
        self.assertRegex(self.assert_verdict(house % "", PROVED), r"left to the rules: b \(at first off\)")
        self.assertEqual(steps(self.breach(house % ", given: {b: on}")), ["set: {a: on}"])


class Proofs(Search):
    def test_a_proof_counts_its_states_and_leaves_out_what_cannot_matter(self):
        report = self.assert_verdict("""
            switches: {a: {}, b: {}, c: {}, radio: {}}
            variables: {songs: {initial: 0}}
            groups: {one: {members: [a, b, c], at_most: 1}}
            rules: {count: {when: radio, then: [script: songs = songs + 1]}}
            invariants: {apart: a and b}
        """, PROVED)
        self.assertIn("all 4 states", report)
        self.assertNotIn("radio", report)

    def test_states_without_end_are_never_a_proof(self):
        report = self.assert_verdict("""
            switches: {key: {kind: button}}
            variables: {presses: {initial: 0}}
            rules: {count: {on: {reported: key}, then: [script: presses = presses + 1]}}
            invariants: {positive: presses < 0}
        """, UNBROKEN)
        self.assertIn("every order of up to", report)

    def test_what_the_search_cannot_vary_is_named_and_forbids_a_proof(self):
        for trigger, words in [("on: {request: /ring}", "requests"),
                               ("on: {every: 1h}, if: random() > 2", "random draws"),
                               ("on: {event: knock}, if: time() < 0", "the clock is read"),
                               ("on: {at: 07:00}, if: trigger.due < 0", "the clock is read"),
                               ("""on: {event: knock}, if: [rang, {days: "${{ rang ? 'mon' : 'tue' }}"}]""", "window")]:
            with self.subTest(trigger):
                self.assertRegex(self.assert_verdict(alarm(trigger, ""), UNBROKEN), f"not covered: .*{words}")

    def test_a_faulty_house_is_never_called_proved(self):
        sensors = "devices: {t: hub>t, u: hub>u}\n"
        for trigger, sections in [
                ("when: t - u > 15", sensors),
                ("when: t / 1000 > 3", sensors),
                ("when: 30 == t", sensors),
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
                self.write(alarm(trigger, sections))
                done = subprocess.run([PROGRAM, "verify", self.house, *AMPLE], capture_output=True, text=True,
                                      timeout=PATIENCE)
                self.assertNotRegex(done.stderr, SANITIZER_REPORT)
                self.assertIn((done.returncode, verdicts(done.stdout).get("quiet")), [(1, BROKEN), (0, UNBROKEN)])

    def test_a_target_that_is_named_from_outside_forbids_a_proof(self):
        self.assert_verdict("""
            switches: {which: {kind: text}, lamp: {read_only: true}}
            rules: {use: {on: {changed: which}, then: [turn_on: "${{ which }}"]}}
            invariants: {dark: lamp}
        """, UNBROKEN)

    def test_a_rule_that_finds_its_target_by_name_is_part_of_the_search(self):
        self.breach("""
            switches: {key: {kind: button}, lamp: {read_only: true}}
            routines: {light: {parameters: [which], then: [turn_on: "${{ which }}"]}}
            rules: {use: {on: {reported: key}, then: [run: {name: light, with: {which: lamp}}]}}
            invariants: {dark: lamp}
        """)


class Mistakes(Case):
    def test_nothing_to_verify_is_an_error(self):
        self.write("switches: {a: {}}")
        self.assertIn("has no invariants", self.command("verify", "house", status=1).stderr)
        self.write("{switches: {a: {}}, invariants: {dark: a}}")
        self.assertIn('no invariant "drak"', self.command("verify", "house", "--only", "drak", status=1).stderr)
        self.assertIn("soon", self.command("verify", "house", "--budget", "soon", status=2).stderr)

    def test_a_mistake_in_an_invariant_is_placed(self):
        for invariant, words in [("{for: 1m}", "never"), ("lmap", "lmap"), ("{never: lamp, inputs: [lmap]}", "lmap"),
                                 ("{never: lamp, inputs: [lit]}", '"lit" cannot be an input')]:
            with self.subTest(invariant):
                self.write(f"switches: {{lamp: {{}}}}\nvariables: {{lit: {{expr: lamp}}}}\n"
                           f"invariants: {{dark: {invariant}}}")
                self.assertRegex(self.command("check", "house", status=1).stderr,
                                 f"house.yaml:3:\\d+: error: .*{words}")


class RunningHouse(Case):
    def test_the_alert_stands_as_long_as_the_breach_also_across_a_crash(self):
        server = self.start("{switches: {heater: {initial: on}, window: {}}, invariants: {thrift: heater and window}}")
        self.assertEqual(server.alerts(), [])
        server.perform("window", "turn_on")
        self.assertEqual(server.alerts(), ["the invariant thrift is broken: heater and window"])
        server.kill()
        server = self.start()
        server.wait_for_alert("thrift is broken")
        server.perform("heater", "turn_off")
        self.assertEqual(server.alerts(), [])

    def test_a_breach_that_ended_with_the_outage_leaves_no_alert(self):
        server = self.start("{switches: {heater: {persist: false}}, invariants: {cold: heater}}")
        server.perform("heater", "turn_on")
        server.wait_for_alert("cold is broken")
        server.stop()
        self.assertEqual(self.start().alerts(), [])

    def test_the_alert_goes_with_its_invariant(self):
        server = self.start("{switches: {heater: {initial: on}}, invariants: {cold: heater}}")
        server.wait_for_alert("cold is broken")
        self.write("switches: {heater: {initial: on}}")
        server.wait_for_log("reloaded")
        self.assertEqual(server.alerts(), [])


class Manual(Case):
    def test_each_console_block_is_what_the_program_prints_for_the_house_above_it(self):
        page = (ROOT / "docs/verify.md").read_text(encoding="utf-8")
        commands = 0
        for language, text in re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", page):
            if language == "yaml":
                self.write(text)
            if language == "console":
                line, _, shown = text.partition("\n")
                with self.subTest(line):
                    done = self.command(*shlex.split(line)[2:], status=int(BROKEN in shown))
                    self.assertEqual(re.sub(r"(?m)^\w+: \d+ states.*\n", "", done.stderr) + done.stdout, shown)
                commands += 1
        self.assertEqual(commands, 2)

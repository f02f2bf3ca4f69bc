"""The breaches that `verify` finds. Each comes with a scenario, which is played here and must fail."""

import re
import shlex

from harness import ROOT, Case
from verify_case import AMPLE, BROKEN, HASS, HUB, PROVED, VerifyCase, alarm, on_hub, steps, verdicts


class Breaches(VerifyCase):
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
        report = self.breach(on_hub("""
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
        self.proof(house.replace(", persist: false", ""))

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
        report = self.breach(on_hub("""
            devices: {lamp: hub>lamp}
            keep: {lamp: [{manual: 30m}, {state: off}]}
            invariants: {dark: {never: lamp, for: 31m}}
        """), "--walks", "0")
        self.assertIn("set: {lamp: on}", steps(report))

    def test_an_input_between_two_deadlines_needs_no_walk(self):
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
        self.assertEqual(steps(self.breach(house, "--walks", "0")),
                         ["set: {oven: on}", "advance: 1s", "press: wash", "advance: 59m59s"])

    def test_a_sensor_that_keeps_a_timer_from_running_out(self):
        self.breach(on_hub("""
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
        self.assertRegex(self.proof(house % ""), r"left to the rules: b \(at first off\)")
        self.assertEqual(steps(self.breach(house % ", given: {b: on}")), ["set: {a: on}"])

    def test_a_sensor_that_is_no_input_starts_with_any_value(self):
        house = on_hub("""
            devices: {door: hub>door}
            switches: {away: {}}
            invariants: {shut: {never: door and away, inputs: [away]%s}}
        """)
        self.assertIn("    given:\n      door: on\n", self.breach(house % ""))
        self.proof(house % ", given: {door: off}")
        self.proof((house % "").replace("hub>door", "{id: hub>door, initial: off}"))

    def test_a_person_who_keeps_switching_a_kept_device_wins(self):
        house = on_hub("""
            devices: {heater: hub>heater}
            keep: {heater: [{state: off}]}
            invariants: {cold: {never: heater, for: 1m%s}}
        """)
        self.assertGreater(steps(self.breach(house % "")).count("report: {heater: on}"), 5)
        self.proof(house % ", inputs: []")


class Values(VerifyCase):
    def test_an_input_takes_every_value_that_the_rules_can_tell_apart(self):
        for test, name, devices, variables in [
                ("(power || 0) > 3000", "power", "power: {id: hub>p, kind: number, unit: W}", ""),
                ("level > 5", "level", "level: {id: hub>l, kind: text}", ""),
                ("mode == 'boost'", "mode", "", "mode: {initial: false}"),
                ("mode == 'max'", "mode", "", "mode: {initial: 0}")]:
            with self.subTest(test):
                self.breach(on_hub(f"""
                    devices: {{x: hub>x, {devices}}}
                    variables: {{{variables}}}
                    rules: {{r: {{when: "{test}", then: [turn_on: x], reset: [turn_off: x]}}}}
                    invariants: {{dark: {{never: x, inputs: [{name}]}}}}
                """), "--only", "dark", "--walks", "0")

    def test_local_objects_that_differ_only_in_their_keys_are_told_apart(self):
        for first, second in [("open", "shut"), ("shut", "open")]:
            with self.subTest(first):
                self.breach("""
                    switches: {a: {}, go: {kind: button}, lamp: {read_only: true}}
                    rules:
                      r:
                        on: {reported: go}
                        then:
                          - let: {was: "a ? {%s: true} : {%s: true}"}
                          - delay: 1m
                          - {if: was.open and %s, then: [turn_on: lamp]}
                    invariants: {dark: lamp}
                """ % (first, second, "not a" if first == "open" else "a"), "--walks", "0")


class Faults(VerifyCase):
    """Each house is sound as long as all goes well."""

    def test_a_device_that_is_no_input_drops_out_as_it_is_commanded(self):
        house = on_hub("""
            devices: {window: hub>window, heater: hub>heater}
            rules: {save: {when: window, then: [{turn_off: heater%s}]}}
            invariants: {thrift: {never: heater and window, for: 1m, inputs: [window], given: {heater: on}}}
        """)
        self.assertIn("report: {heater: unavailable}", steps(self.breach(house % ", delivery: perishable")))
        self.proof(house % "")

    def test_a_change_that_is_only_found_after_a_restart(self):
        house = """
            adapters: {hub: {type: mqtt, url: "mqtt://broker.invalid"}}
            devices: {door: {adapter: hub, topic: door, kind: binary}}
            switches: {seen: {read_only: true}}
            rules: {note: {on: {%s: door}, then: [set: {seen: "${{ door }}"}]}}
            invariants: {noted: {never: door and not seen, for: 1m, inputs: [door], given: {door: off}}}
        """
        for event, key in [("changed", "retained"), ("reported", "given")]:
            with self.subTest(key):
                self.assertEqual(steps(self.breach(house % event, "--walks", "0")),
                                 [f"restart: {{down: 0s, {key}: {{door: on}}}}", "advance: 1m"])

    def test_changes_that_come_together(self):
        report = self.breach(on_hub("""
            devices: {a: hub>a, b: hub>b}
            switches: {seen: {read_only: true}}
            rules: {note: {when: a != b, then: [turn_on: seen]}}
            invariants: {apart: {never: a and b and not seen, given: {a: off, b: off}}}
        """), "--walks", "0")
        self.assertIn("{a: on, b: on}", steps(report)[-1])

    def test_a_change_by_a_hubs_automation(self):
        report = self.breach(alarm("on: {changed: a, by: automation}", "devices: {a: {id: hub>a, kind: binary}}"))
        self.assertEqual(steps(report), ['report: {a: {state: on, by: "automation"}}'])

    def test_a_device_that_answers_late(self):
        house = on_hub("""
            devices: {lamp: hub>lamp}
            switches: {wanted: {}, slow: {read_only: true}}
            keep: {lamp: [{when: wanted, state: on}, {state: off}]}
            rules: {note: {when: {test: wanted and not lamp, for: 2s}, then: [turn_on: slow]}}
            invariants: {prompt: {never: slow, inputs: [wanted]}}
        """)
        self.assertEqual(steps(self.breach(house, "--only", "prompt", "--walks", "0"))[-2:],
                         ["set: {wanted: on}", "advance: 2s"])

    def test_an_outage_in_which_a_time_is_missed(self):
        report = self.breach("""
            switches: {pump: {read_only: true}}
            rules: {start: {on: {at: 07:00}, then: [turn_on: pump]}, end: {on: {at: 08:00}, then: [turn_off: pump]}}
            invariants: {rests: {never: pump, for: 2h}}
        """, "--walks", "0")
        self.assertEqual(steps(report)[-2:], ["restart: 1h1m1s", "advance: 2h"])

    def test_the_night_on_which_the_clocks_go_back(self):
        house = """
            home: {timezone: %s}
            switches: {lamp: {read_only: true}}
            keep: {lamp: [{when: {between: [01:00, 04:00]}, state: on}, {state: off}]}
            invariants: {brief: {never: lamp, for: 3h30m}}
        """
        self.assertIn("start: 2027-10-30", self.breach(house % "Europe/Berlin", "--walks", "0"))
        self.proof(house % "UTC")


class Calls(VerifyCase):
    HOUSE = on_hub("""
        devices: {panel: hass>alarm_control_panel.home}
        switches: {away: {}}
        rules: {arm: {when: away, then: [call: {service: %s, entity: panel}]}}
        invariants: {armed: {never: away and panel == "disarmed", for: 1m, inputs: [away], given: {panel: disarmed}}}
    """, HASS)

    def test_a_known_service_changes_its_target(self):
        self.proof(self.HOUSE % "alarm_control_panel.alarm_arm_away", "--only", "armed")
        self.breach(self.HOUSE % "alarm_control_panel.alarm_disarm", "--only", "armed")

    def test_an_unknown_service_gives_neither_a_breach_nor_a_proof(self):
        self.assertIn("not covered: what alarmo.arm does to panel", self.undecided(self.HOUSE % "alarmo.arm", "armed"))


class Mistakes(Case):
    def test_a_wrong_option_is_an_error(self):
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
                    self.assertEqual(done.stdout, shown)
                commands += 1
        self.assertEqual(commands, 3)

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
                    "adapters: {hub: {type: simulated}}\ndevices: {remote: {adapter: hub, kind: button}}\n"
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
            "other presses": opposed("on: {reported: remote, to: single}", "on: {reported: remote, to: double}"),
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
            switches: {old_switch: {}}
            variables: {old_count: {initial: 0}, old_sum: {expr: 1 + 1}}
            conditions: {old_night: {between: [22:00, 06:00]}}
            functions: {old_double: {parameters: [n], expr: n * 2}}
            routines: {old_greeting: [log: hello]}
        """)
        self.assertCountEqual(found, [f'"old_{name}" is never used' for name in
                                      ["switch", "count", "sum", "night", "double", "greeting"]])

    def test_a_device_needs_no_use(self):
        self.assertEqual(self.warnings("""
            adapters: {hub: {type: simulated}}
            devices: {spare_lamp: hub>lamp}
        """), [])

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


class Meanings(Warnings):
    HOUSE = """
        adapters: {hub: {type: simulated}, hass: {type: home_assistant, url: "http://hub", token: t}}
        devices: {air: hub>air, washer: hub>washer, door: hass>binary_sensor.door, lamp: hass>light.hall}
        variables: {stage: {initial: rinse, description: How far the wash is.}}
        rules:
    """

    def assert_warnings(self, cases):
        """Each case is a rule, and the one warning that it draws or None."""
        for rule, warning in cases.items():
            with self.subTest(rule):
                found = self.warnings(f"{self.HOUSE.rstrip()}\n          only: {{{rule}}}\n")
                self.assertEqual(found, [warning] if warning else [])

    def assert_tests_warn(self, cases):
        self.assert_warnings({f"on: start, if: '{test}', then: [log: so]": warning for test, warning in cases.items()})

    def test_an_attribute_that_is_one_slip_from_a_usual_one(self):
        self.assert_tests_warn({
            "air.temprature < 5": '"temprature" is not an attribute that devices usually have',
            "air.colour != null": '"colour" is not an attribute that devices usually have',
            "air.temperature < 5": None,
            "air.radon < 5": None,
        })

    def test_an_attribute_of_a_groups_member_in_any_order(self):
        for members in ("cells", 'sortBy(cells, "name")', "reverse(sort(cells))"):
            with self.subTest(members):
                self.assertEqual(self.warnings(f"""
                    adapters: {{hub: {{type: simulated}}}}
                    groups: {{cells: {{select: entity.battery != null}}}}
                    variables: {{levels: {{expr: 'each it in {members}: it.batery', description: Levels.}}}}
                """), ['"batery" is not an attribute that devices usually have'])

    def test_a_word_that_is_one_slip_from_a_variables_own(self):
        self.assert_tests_warn({
            'stage == "rinze"': 'stage is not known ever to be "rinze"',
            'stage == "rinse"': None,
            'stage == "spin"': None,
        })

    def test_two_words_that_are_one_slip_apart(self):
        self.assert_warnings({
            "on: {event: bedtime}, then: [emit: bedtme]": 'this is "bedtme" here, and "bedtime" elsewhere',
            "on: {changed: washer, to: rinse}, if: washer == 'Rinse', then: [log: so]":
                'this is "Rinse" here, and "rinse" elsewhere',
            "on: {changed: air.radon}, if: air.radon > 5, then: [log: '${{ air.raddon }}']":
                'this is "raddon" here, and "radon" elsewhere',
            "on: {event: scene1}, then: [emit: scene2]": None,
            "on: {event: scene_a}, then: [emit: scene_b]": None,
            "on: {event: rinse}, if: washer == 'rinsed', then: [log: so]": None,
        })

    def test_the_answer_to_a_notification_must_be_spelt_like_its_button(self):
        rule = ("on: start, then: [notify: {message: Open it, to: hass>phone, data: {actions: [action: OPEN]}}, "
                "wait: {event: hass>mobile_app_notification_action, data: {action: ANSWER}}]")
        self.assert_warnings({
            rule.replace("ANSWER", "OPNE"): 'this is "OPNE" here, and "OPEN" elsewhere',
            rule.replace("ANSWER", "OPEN"): None,
        })

    def test_seconds_for_milliseconds(self):
        self.assert_tests_warn({
            "time() - door.changed_at > 300": "times are in milliseconds, so this is 300ms",
            "time() - door.changed_at > 30": "times are in milliseconds, so this is 30ms",
            "time() - door.changed_at > 500": None,
            "time() - door.changed_at > 300000": None,
            "(time() - door.changed_at) / 1000 > 300": None,
        })

    def test_a_limit_that_always_holds(self):
        self.assert_tests_warn({
            "lamp.brightness < 255": "lamp.brightness is always below 255",
            "lamp.brightness > -5": "lamp.brightness is always above -5",
            "lamp.brightness <= 100": None,
            "lamp.brightness >= 0": None,
        })

    def test_a_day_that_never_comes(self):
        never = "there is no such day, so this never comes"
        self.assert_warnings({f"on: {{{event}}}, then: [log: so]": warning for event, warning in {
            "cron: 0 0 30 2 *": never,
            "cron: 0 0 31 4 *": never,
            "at: 07:00, dates: 20, days: first mon": never,
            "cron: 0 0 29 2 *": None,
            "at: 07:00, dates: 02-29, days: mon": None,
            "at: 07:00, dates: 13, days: fri": None,
        }.items()})

    def test_a_number_in_the_wrong_unit(self):
        self.assert_tests_warn({
            "lamp.brightness > 0.5": "lamp.brightness is in percent, from 0 to 100",
            "lamp.color_temp > 370": "lamp.color_temp is in kelvin",
            "air.power > 2.000": "this is 2, and not 2 thousand",
            "air.power > 2.5": None,
        })
        self.assert_warnings({
            "on: start, then: [set: {lamp: {brightness: 0.5}}]": "the brightness is in percent, from 0 to 100",
            "on: start, then: [delay: 5ms]": "5ms is in milliseconds, which no device notices",
            "on: start, then: [delay: 500ms]": None,
            "on: start, then: [fade: {entity: lamp, to: 0, over: 10s, every: 1m}]":
                "`every` is longer than the whole fade",
        })

    def test_text_that_looks_like_an_expression(self):
        looks = "this looks like an expression, but is used as text"
        self.assert_warnings({f"on: {{changed: door}}, then: [log: '{text}']": warning for text, warning in {
            "Hello trigger.name": looks,
            "It is at {stage}": looks,
            "It is at $stage": looks,
            "The lamp.brightness is low": looks,
            "Close the door. Now": None,
            "That is $5 for the lamp(s)": None,
        }.items()})

    def test_a_slip_in_what_a_hub_usually_has(self):
        self.assert_warnings({
            "on: start, then: [turn_on: hass>ligth.hall]": '"ligth" is not one of the hub\'s usual domains',
            "on: start, then: [call: {service: light.trun_on, entity: lamp}]":
                '"light.trun_on" is not one of the hub\'s usual services',
            "on: {event: hass>tag_scaned}, then: [log: so]": '"tag_scaned" is not one of the hub\'s usual events',
            "on: {event: hass.zha_event}, then: [log: so]": "an adapter's name ends with >",
            "on: {event: hass>doorbell_rang}, then: [call: {service: frigate.export}]": None,
        })


class Manual(Case):
    def test_the_error_that_it_shows_is_what_the_program_prints(self):
        self.write("""
            adapters: {hass: {type: home_assistant, url: "http://hub", token: t}}
            devices: {front: hass>lock.front}
            rules:
              warn:
                when: front != "lockd"
                then: [notify: The door is not locked.]
        """)
        done = self.command("check", "house", status=1)
        self.assertIn(f"$ lamplighter check house\n{done.stderr}{done.stdout}```",
                      (ROOT / "docs/checking.md").read_text(encoding="utf-8"))


class Shipped(Case):
    def test_no_example_or_pack_draws_a_warning(self):
        # The embedding example has an adapter that only its own programs know.
        houses = [path.parent for path in sorted((ROOT / "examples").rglob("house.yaml"))
                  if path.parent != ROOT / "examples/embedding/house" and ".lamplighter" not in path.parts]
        packs = [path.parent for path in sorted((ROOT / "rules").rglob("pack.yaml"))]
        self.assertTrue(houses and packs)
        self.assertEqual(self.command("check", *houses, *packs).stderr, "")

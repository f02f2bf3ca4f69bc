"""What `verify` reports unasked, and the look-alikes that it must leave alone."""

import re

from verify_case import AMPLE, BROKEN, VerifyCase, on_hub, steps, verdicts

NOTHING = "# Nothing was found that stays on, fights, never fires, or unlocks by accident.\n"
DEVICES = """
home: {timezone: UTC}
devices:
  motion: hub>motion
  window: hub>window
  phone: hub>phone
  t: hub>t
  key: {id: hub>key, kind: button}
  lamp: hub>lamp
  fan: {id: hub>fan, off_after: 10m}
  heater: hub>heater
  front: {id: hub>front, class: lock}
  garage: {id: hub>garage, class: garage}
"""
HASS = """
adapters: {hass: {type: home_assistant, url: "http://hass.test", token: t}}
devices: {phone: hass>person.ada, front: hass>lock.front, lamp: hass>light.lamp}
"""


def with_rules(*rules):
    """The rules are called a, b and so on."""
    return on_hub(DEVICES) + "rules:\n" + "".join(f"  {name}: {{{rule}}}\n" for name, rule in zip("abc", rules))


def warnings(report):
    return re.findall(r"(?m)^# warning: (.*) \(house.yaml:\d+:\d+\)$", report)


class FindingCase(VerifyCase):
    def found(self, warning, *rules):
        """The exit status is 0 all the same."""
        report = self.verify(with_rules(*rules), *AMPLE)
        self.assertEqual(warnings(report), [warning], report)
        return report

    def shown(self, warning, *rules):
        """The report is also a file with a scenario that fails."""
        self.write(report := self.found(warning, *rules), "found.test.yaml")
        self.assertIn("0 passed, 1 failed", self.command("test", "house", status=1).stdout)
        return report

    def assert_nothing_in(self, *houses):
        for rules in houses:
            with self.subTest(rules):
                self.assertEqual(self.verify(with_rules(*rules), *AMPLE), NOTHING)


class StaysOn(FindingCase):
    WARNING = "lamp can stay on for ever"

    def test_nothing_turns_it_off_and_the_scenario_passes_once_something_does(self):
        report = self.shown(self.WARNING, "when: motion, then: [turn_on: lamp]")
        self.assertIn("The rule a turns it on.", report)
        self.write(with_rules("when: motion, then: [turn_on: lamp, delay: 2m, turn_off: lamp]"))
        self.command("test", "house")

    def test_the_one_chance_to_turn_it_off_can_be_missed(self):
        self.shown(self.WARNING, "on: {changed: motion, to: on}, "
                                 "then: [turn_on: lamp, delay: 2m, {if: not motion, then: [turn_off: lamp]}]")

    def test_a_schedule_turns_it_on(self):
        self.shown(self.WARNING, "on: {at: 18:00}, then: [turn_on: lamp]")
        self.write(with_rules("on: {at: 18:00}, then: [turn_on: lamp]", "on: {at: 23:00}, then: [turn_off: lamp]"))
        self.command("test", "house")

    def test_an_area_or_a_scene_may_turn_it_off(self):
        for call in ("{service: light.turn_off, area: hall}", "{service: scene.turn_on, entity: hass>scene.night}"):
            house = HASS + f"""rules:
              a: {{when: phone, then: [turn_on: lamp]}}
              b: {{on: {{at: 23:00}}, then: [call: {call}]}}"""
            self.assertEqual(self.verify(house, *AMPLE), NOTHING)

    def test_look_alikes(self):
        self.assert_nothing_in(
            ["when: {test: motion, linger: 2m}, then: [turn_on: lamp], reset: [turn_off: lamp]"],
            ["on: {at: 18:00}, then: [turn_on: lamp]", "on: {at: 23:00, days: sun}, then: [turn_off: lamp]"],
            ["when: t < 19, then: [turn_on: heater]", "when: t > 21, then: [turn_off: heater]"],
            ["on: {reported: key}, then: [turn_on: lamp]"],
            ["when: motion, then: [turn_on: fan]"],
            ["when: motion, then: [turn_on: lamp, delay: 10d, turn_off: lamp]"],
            ['on: {cron: "0 8 1 * *"}, then: [turn_on: lamp]', 'on: {cron: "0 8 15 * *"}, then: [turn_off: lamp]'],
            ["when: motion and phone, then: [turn_on: lamp]", "when: not motion and not phone, then: [turn_off: lamp]"],
            ["when: not heater, then: [turn_on: heater]"],
            ["on: {at: 22:00}, then: [turn_on: front]"])


class Fights(FindingCase):
    def test_opposite_commands_at_one_moment(self):
        report = self.shown("a and b fight over lamp",
                            "when: motion, then: [turn_on: lamp]", "when: motion, then: [turn_off: lamp]")
        self.assertIn("only their names decide", report)

    def test_two_levels_at_one_moment(self):
        self.shown("a and b fight over fan", "when: motion, then: [set: {fan: {brightness: 100}}]",
                   "when: motion, then: [set: {fan: {brightness: 10}}]")

    def test_two_schedules_at_one_time(self):
        self.shown("a and b fight over fan", "on: {at: 22:00}, then: [turn_on: fan]",
                   "on: {at: 22:00, days: sun}, then: [turn_off: fan]")

    def test_each_undoes_the_other_without_end(self):
        report = self.shown("a and b fight over heater", "when: not heater, then: [turn_on: heater]",
                            "when: window and heater, then: [turn_off: heater]")
        self.assertIn("without end", report)

    def test_one_undoes_what_a_schedule_keeps_doing(self):
        report = self.shown("a and b fight over heater", "on: {every: 5m}, then: [turn_on: heater]",
                            "when: window and heater, then: [turn_off: heater]")
        self.assertIn("again and again", report)

    def test_look_alikes(self):
        self.assert_nothing_in(
            ["when: motion, then: [turn_on: lamp]", "when: not motion, then: [turn_off: lamp]"],
            ["when: motion, then: [turn_on: lamp], reset: [turn_off: lamp]", "when: motion, then: [turn_on: lamp]"],
            ["on: {reported: key}, then: [turn_off: lamp, turn_on: lamp, delay: 1s, turn_off: lamp]"],
            ["on: {at: 18:00}, then: [turn_on: heater]", "when: window and heater, then: [turn_off: heater]"])


class NeverFires(FindingCase):
    WARNING = "a can never fire"

    def test_its_if_is_never_met(self):
        for trigger in ("on: {at: 07:00}, if: {between: [22:00, 06:00]}",
                        "on: {changed: motion, to: on}, if: not motion"):
            with self.subTest(trigger):
                self.assertIn("its `if` is not met", self.found(self.WARNING, f"{trigger}, then: [notify: odd]"))

    def test_its_when_is_never_true(self):
        report = self.found(self.WARNING, "when: [{test: motion, for: 1m}, not motion], then: [notify: odd]")
        self.assertIn("Its `when` can never become true.", report)
        self.assertNotIn("scenarios:", report)

    def test_look_alikes(self):
        self.assert_nothing_in(*([f"{trigger}, then: [notify: rare]"] for trigger in (
            "on: {at: 07:00}, if: {dates: [02-29]}",
            "when: t > 20 and t < 20.001",
            "when: {test: not motion.available, for: 1d}",
            "on: {changed: motion, by: automation}",
            "on: {every: 1h}, if: random() < 0.000001",
            "on: {request: /ring}",
            "on: {changed: t.hub_state, above: 70}",
            "on: {changed: t.hub_state, to: Party}",
            "on: {at: 07:00}, if: 'float(t.hub_state) > 70'",
            "on: {at: 07:00}, let: {x: '[1]'}, if: 'x === x'",
            "enabled: false, on: {changed: motion, to: on}, if: not motion")))


class Guarded(FindingCase):
    UNLOCK = "then: [turn_off: front, delay: 1m, turn_on: front]"

    def test_a_phone_that_comes_back_unlocks_the_door(self):
        report = self.shown("a dropout of phone can unlock front",
                            f"when: {{test: phone, unknown: false}}, {self.UNLOCK}")
        self.assertEqual(steps(report)[-4:-1], ["report: {phone: unavailable}", "advance: 5s", "sync: {phone: on}"])

    def test_only_a_person_locks_it_again(self):
        self.shown("a dropout of phone can unlock front",
                   "when: {test: phone, unknown: false}, then: [turn_off: front]")

    def test_a_call_unlocks_it(self):
        house = HASS + """rules:
          a: {when: {test: phone, unknown: false}, then: [call: {service: lock.unlock, entity: front}]}"""
        self.assertEqual(warnings(self.verify(house, *AMPLE)), ["a dropout of phone can unlock front"])

    def test_a_rule_in_shadow_is_judged_by_what_it_will_do(self):
        for shadow in ("shadow: true", "replaces: hass>automation.welcome"):
            house = HASS + f"""rules:
              a:
                {shadow}
                on: {{changed: phone.hub_state, to: home}}
                then: [call: {{service: lock.unlock, entity: front}}]"""
            self.assertEqual(warnings(self.verify(house, *AMPLE)), ["a dropout of phone can unlock front"])

    def test_a_keep_unlocks_it(self):
        house = on_hub(DEVICES) + """conditions: {out: not phone}
keep: {front: [{when: "out ?? false", state: on}, {state: off}]}"""
        self.assertEqual(warnings(self.verify(house, *AMPLE)), ["a dropout of phone can unlock front"])

    def test_a_phone_that_drops_out_moves_the_garage_door(self):
        self.shown("a dropout of phone can close garage",
                   'when: "phone ?? false", then: [turn_on: garage], reset: [turn_off: garage]')

    def test_a_restart_unlocks_the_door(self):
        self.shown("a restart can unlock front",
                   "on: {start: true}, then: [delay: 5m, {turn_off: front, delivery: owed}, delay: 1m, turn_on: front]")

    def test_look_alikes(self):
        self.assert_nothing_in(
            [f"when: phone, {self.UNLOCK}"],
            [f"on: {{changed: phone, from: off, to: on}}, {self.UNLOCK}"],
            [f"on: {{reported: key}}, {self.UNLOCK}"],
            [f"on: {{start: true}}, {self.UNLOCK}"],
            ['when: "not (phone ?? false)", then: [turn_on: front]'],
            ['when: "phone ?? false", then: [turn_on: lamp], reset: [turn_off: lamp]'])


class Reports(FindingCase):
    def test_a_house_with_no_rules_and_no_invariants(self):
        self.assertEqual(self.verify("switches: {a: {}}"), NOTHING)

    def test_shipped_packs_give_no_alarm(self):
        for use, settings in [("motion_light", "motion: motion, lights: lamp"),
                              ("irrigation", "valves: [lamp, heater], durations: [10m, 5m], rain: window")]:
            with self.subTest(use):
                house = on_hub(DEVICES) + f"packs: {{it: {{use: home/{use}, with: {{{settings}}}}}}}"
                self.assertEqual(self.verify(house, *AMPLE), NOTHING)

    def test_findings_follow_the_verdicts_unless_only_one_is_asked_for(self):
        house = with_rules("when: motion, then: [turn_on: lamp]") + "invariants: {dark: lamp}"
        report = self.breach(house)
        self.assertEqual((verdicts(report), warnings(report)), ({"dark": BROKEN}, ["lamp can stay on for ever"]))
        self.assertIn("0 passed, 2 failed", self.command("test", "house", status=1).stdout)
        self.assertEqual(warnings(self.breach(house, "--only", "dark")), [])

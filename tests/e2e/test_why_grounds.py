"""The values that `why` gives as the grounds of what a rule did, or did not do."""

import datetime

from harness import bearer, wait_until
from past import DevicesCase, told
from test_why_misses import Answers

SWITCHES = """
switches: {a: {}, b: {}, lamp: {}, fan: {}, bell: {kind: button}, lux: {kind: number, initial: 50}}
"""


def hours_from_now(hours):
    return datetime.datetime.now(datetime.timezone.utc) + datetime.timedelta(hours=hours)


class Grounds(Answers):
    def after(self, house, *names):
        """What is said of the lamp once these switches have been toggled."""
        self.server = self.start(SWITCHES + house)
        for name in names:
            self.server.perform(name, "press" if name == "bell" else "toggle")
        return self.answer("lamp")

    def test_a_named_condition_that_stays_false(self):
        self.assertEqual(self.after("conditions: {go: a and b}\nrules: {r: {when: go, then: [turn_on: lamp]}}", "a"),
                         ["r did not fire: its `when` was not met, with go off (b off)"])

    def test_a_keep_that_comes_near_to_another_line(self):
        self.assertEqual(self.after("keep: {lamp: [{when: a and lux < 30, state: on}, {state: off}]}", "a", "a")[-1],
                         "the keep of lamp still chose off, with lux 50 not below 30")

    def test_the_branch_that_was_not_taken(self):
        house = "rules: {r: {on: {changed: a}, then: [{if: lux < 30, then: [turn_on: lamp], else: [turn_on: fan]}]}}"
        self.assertEqual(self.after(house, "a"), ["r fired, and chose its actions with lux 50 not below 30"])

    def window_miss(self, window):
        rule = f"{{on: {{changed: a}}, if: {window}, then: [turn_on: lamp]}}"
        return self.after(f"home: {{timezone: UTC}}\nrules: {{r: {rule}}}", "a")[0]

    def test_the_hours_of_a_window(self):
        start, end = (f"{hours_from_now(hours):%H:%M}" for hours in (2, 3))
        self.assertEqual(self.window_miss(f"{{between: ['{start}', '{end}']}}"),
                         f"r did not fire: its `if` was not met, with the time outside {start} to {end}")

    def test_the_day_when_the_hours_are_right(self):
        start, end = (f"{hours_from_now(hours):%H:%M}" for hours in (-1, 1))
        day = f"{hours_from_now(72):%a}".lower()
        self.assertRegex(self.window_miss(f"{{between: ['{start}', '{end}'], days: {day}}}"),
                         r"not met, with [A-Z][a-z]+day [-\d]{10} not among its days$")

    def test_a_delay(self):
        self.assertEqual(self.after("rules: {r: {when: a, then: [delay: 1h, turn_on: lamp]}}", "a"),
                         ["r began to wait 1h"])

    def test_a_wait(self):
        house = "rules: {r: {when: a, then: [{wait: lux < 5, timeout: 1h}, turn_on: lamp]}}"
        self.assertEqual(self.after(house, "a"), ["r began to wait up to 1h, with lux 50 not below 5"])

    def test_the_if_of_an_event(self):
        self.assertEqual(self.after("rules: {r: {on: {reported: bell, if: lux < 30}, then: [turn_on: lamp]}}", "bell"),
                         ["r did not fire: the `if` of its event was not met, with lux 50 not below 30"])

    def test_the_second_condition_of_an_after(self):
        self.assertEqual(self.after("rules: {r: {when: {test: a, after: {test: b}}, then: [turn_on: lamp]}}", "a"),
                         ["r did not fire: its `when` was not met, with b off and its `after` not met"])

    def test_only_the_members_that_decide(self):
        house = "groups: {both: {members: [a, b]}}\nrules: {r: {when: any(both), then: [turn_on: lamp]}}"
        self.after(house, "b")
        self.assertRegex(told(self.event("lamp", "changed"))[1], r"^r fired, with b on \(")

    def test_nothing_that_is_worked_out_from_a_secret(self):
        owner, guest = "0123456789abcdef" * 2, "fedcba9876543210" * 2
        self.write("word: Swordfish", "secrets.yaml")
        self.server = self.start("""
            switches: {said: {kind: text}, door: {}}
            constants: {word: !secret word}
            functions: {softly: {expr: lower(word)}}
            access: {tokens: {owner: {token: %s, scope: admin}, guest: {token: %s, scope: read}}}
            rules:
              plain: {on: {changed: said}, if: said == lower(word), then: [turn_on: door]}
              called: {on: {changed: said}, if: said == softly(), then: [turn_on: door]}
              local: {on: {changed: said}, then: [let: {w: lower(word)}, {if: said == w, then: [turn_on: door]}]}
            """ % (owner, guest))
        self.server.get("entity/said/perform/set?value=please", bearer(owner))
        answer = self.server.get("why/door", bearer(guest)).text
        self.assertIn("not [secret]", answer)
        self.assertNotIn("swordfish", answer + self.server.get("why/said", bearer(guest)).text)


class WithSensors(Answers, DevicesCase):
    def test_a_sensor_that_is_lost_while_it_holds_a_heater_on(self):
        self.serve_devices("rules: {r: {when: temp < 19, then: [turn_on: heater], reset: [turn_off: heater]}}",
                           {"temp": 20}, ["heater"])
        self.report("temp", 10, heater=True)
        self.devices.publish("temp", "unavailable")
        self.expect("temp", available=False)
        self.assertEqual(self.answer("heater")[-1], "r stayed as it was, with temp unknown")

    def test_a_keep_whose_sensor_has_never_been_heard(self):
        self.serve_devices("keep: {heater: [{when: temp > 21, state: off}, {state: on}]}", {"temp": None}, ["heater"])
        wait_until(lambda: "the keep of heater left it alone, with temp unknown" in self.answer("heater"), "a word")

    def test_the_end_of_a_manual_time_leads_back_to_the_hand(self):
        self.serve_devices("keep: {fan: [{manual: 200ms}, {when: hum > 70, state: on}, {state: off}]}",
                           {"hum": 50}, ["fan"])
        self.report("hum", 90, fan=True)
        self.devices.publish("fan", "OFF")
        self.devices.wait_for("fan/set", 2)
        wait_until(lambda: told(self.event("fan", "changed"))[0] == "fan went on", "the echo")
        chain = told(self.event("fan", "changed"))
        self.assertRegex(chain[3], "^the keep of fan had waited out its `manual` line")
        self.assertEqual(chain[-1], "fan went off, as hub reported")

    def test_the_thermostat_names_the_open_window(self):
        self.serve_devices("""
            packs:
              heat:
                use: home/thermostat
                with: {thermometer: temp, heater: heater, windows: [win], target: 20, window_delay: 1ms}
            """, {"temp": 20, "win": "OFF"}, ["heater"])
        self.report("win", "ON")
        wait_until(lambda: any("heat.start did not fire" in each and "win on" in each
                               for each in self.answer("heater")), lambda: self.answer("heater"))

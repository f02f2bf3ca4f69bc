"""Replay and export up to the present, and across edits."""

import time

from faulty_home_assistant import TOKEN, FaultyHomeAssistant, compressed
from harness import wait_until
from past import DevicesCase
from test_replay import DICE, ReplayCase

LINGER = """
    rules:
      hall:
        when: {test: motion, linger: 2m}
        then: [turn_on: lamp]
        reset: [turn_off: lamp]
    """


class Edits(ReplayCase, DevicesCase):
    def setUp(self):
        super().setUp()
        self.serve_devices(LINGER, {"motion": "OFF", "lux": 12}, ["lamp"])
        self.report("motion", "ON", lamp=True)
        self.report("motion", "OFF")

    def draft(self, old, new, name="house.yaml"):
        text = (self.house / name).read_text()
        self.assertIn(old, text)
        return self.server.call("replay", {"files": {name: text.replace(old, new)}})["replay"]

    def test_it_runs_up_to_the_present(self):
        found = wait_until(lambda: self.draft("2m", "100ms")["differences"], "a difference")
        self.assertEqual([(each["change"], each["text"]) for each in found], [("added", "lamp off")])

    def test_it_runs_up_to_a_stop_and_no_further(self):
        fell = time.time()
        wait_until(lambda: time.time() > fell + 0.3, "the shorter linger to end")
        self.server.stop()
        lasted = time.time() - fell
        self.edit("2m", "100ms")
        self.assertEqual(self.listed(), ["+ lamp off"])
        self.edit("100ms", f"{int(lasted * 1000) + 1000}ms")
        wait_until(lambda: time.time() > fell + lasted + 3.5, "the longer linger to end")
        self.assertEqual(self.listed(), [])

    def test_it_says_that_it_cannot_follow_how_a_device_is_read(self):
        replay = self.draft('"topic": "lux"', '"topic": "lux", "value": "payload + 100"', "hub.yaml")
        self.assertFalse(replay["whole"])
        self.assertRegex(replay["remarks"][0], "^Replay cannot follow the edit of lux:")
        self.assertEqual(self.draft("2m", "3m")["remarks"], [])

    def test_it_says_that_a_new_device_was_not_recorded(self):
        self.server.stop()
        self.write("devices: {door: {adapter: hub, topic: door}}\nrules: {d: {when: door, then: [turn_on: lamp]}}",
                   "door.yaml")
        self.assertIn("no difference in what can be replayed\nThe journal has no state of door,", self.replay().stdout)

    def test_it_says_that_it_cannot_follow_a_disabling_of_a_renamed_rule(self):
        self.server.call("rule/hall/disable")
        replay = self.draft("hall:", "lobby:")
        self.assertFalse(replay["whole"])
        self.assertRegex(replay["remarks"][0], "^Replay leaves out what was done by hand to hall,")

    def test_a_draft_that_disables_a_rule_is_told_so(self):
        dropped, = self.draft("hall:", "hall:\n    enabled: false")["differences"]
        self.assertEqual([each["text"] for each in dropped["why"]], ["hall is disabled"])

    def save(self, old, new):
        reloads = self.server.log.count("reloaded")
        self.edit(old, new)
        self.server.wait_for_log("reloaded", reloads + 1)

    def test_a_draft_is_kept_apart_from_an_earlier_edit(self):
        self.save("then: [turn_on: lamp]", "then: [turn_on: lamp, notify: first]")
        replay = self.draft("notify: first", "notify: first, notify: second")
        self.assertEqual([each["text"] for each in replay["differences"]], ['notify {"message":"second"}'])
        self.assertEqual(replay["remarks"],
                         ["Edits that were saved earlier make 1 difference of their own, not listed here."])
        undone = self.draft(", notify: first", "")
        self.assertEqual([(each["change"], each["text"]) for each in undone["differences"]],
                         [("dropped", 'notify {"message":"first"}')])

    def test_an_export_begins_at_an_edit_that_would_make_it_fail(self):
        self.save("then: [turn_on: lamp]", "then: [turn_on: lamp, notify: first]")
        self.report("lux", 13)
        self.server.stop()
        self.assertIn("when the house was edited", self.replay("--export").stderr)
        self.assert_export_passes()

    def test_an_export_that_begins_in_a_count_ends_it(self):
        self.save("2m", "1s")
        self.report("motion", "ON")
        self.report("motion", "OFF")
        middle = time.time_ns() // 1_000_000
        self.expect("lamp", state=False)
        self.server.stop()
        self.assert_export_passes("--since", middle)


class Raw(ReplayCase):
    def test_it_is_recorded_only_if_an_expression_reads_it(self):
        hub = FaultyHomeAssistant({"binary_sensor.drawer": compressed("on", bulk="unread")})
        self.addCleanup(hub.close)
        self.server = self.start(f"""
            adapters: {{hass: {{type: home_assistant, url: "{hub.url}", token: {TOKEN}}}}}
            devices: {{drawer: hass>binary_sensor.drawer}}  # The raw truth.
            rules: {{tell: {{when: drawer, then: [notify: open]}}}}
            """)
        self.wait_for_state("drawer", True)
        self.server.stop()
        journal = "".join(self.entries())
        self.assertIn("binary_sensor.drawer", journal)
        self.assertNotIn("unread", journal)
        self.edit("when: drawer", "when: drawer.raw.bulk == 1")
        self.assertIn("cannot follow the use of `raw`", self.replay().stdout)


class Exports(ReplayCase):
    def assert_export_passes_with(self, text):
        self.server.stop()
        self.assert_export_passes()
        scenario = (self.house / "night.test.yaml").read_text()
        self.assertIn(text, scenario)
        return scenario

    def test_random_draws(self):
        self.server = self.start(DICE)
        for _ in range(5):
            self.server.call("event/roll")
        self.assert_export_passes_with("brightness")

    def test_secrets_as_inputs_are_named_and_not_shown(self):
        self.write('pin: "4711"\nphrase: "open \\"sesame\\" it\'s me"', "secrets.yaml")
        self.server = self.start("""
            adapters: {hub: {type: simulated}}
            devices: {door: {initial: off}}
            constants: {pin: !secret pin, phrase: !secret phrase}
            rules:
              enter:
                {on: {event: key}, if: trigger.data.pin == pin and trigger.data.say == phrase,
                 then: [turn_on: door]}
            """)
        self.server.call("event/key", {"pin": "4711", "say": 'open "sesame" it\'s me'})
        self.wait_for_state("door", True)
        scenario = self.assert_export_passes_with('"<secret pin>"')
        self.assertNotRegex(scenario, r"\b4711\b|sesame")

    def test_the_very_millisecond_of_a_timer(self):
        self.server = self.start("""
            variables: {told: {initial: 0}}
            rules: {tell: {on: {event: go}, then: [delay: 10ms, notify: "at ${{ time() }}", script: told += 1]}}
            """)
        for count in range(1, 9):
            self.server.call("event/go")
            self.server.wait_for_value("told", count)
        self.assert_export_passes_with("notify")

    def test_chained_start_rules(self):
        self.server = self.start("""
            switches: {ready: {}}
            variables: {starts: {initial: 0}}
            rules:
              first: {on: start, then: [script: starts += 1, turn_on: ready]}
              second: {on: {changed: starts}, then: [toggle: ready]}
              tell: {on: {event: tell}, then: [notify: "${{ starts }} ${{ ready.state }}"]}
            """)
        self.server.call("event/tell")
        self.assert_export_passes_with("1 false")

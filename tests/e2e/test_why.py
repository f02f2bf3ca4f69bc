"""Asking a real server why something happened, or did not."""

import datetime
import re

from harness import ROOT
from past import DevicesCase, PastCase, told

SWITCHES = """
    home: {timezone: UTC}
    switches: {button: {kind: button}, guests: {}, child_lock: {}}
    rules:
"""
RULE_X = """
      x:
        on: {reported: button}
        if: guests
        then: [turn_off: guests]
"""
RULE_Y = """
      y:
        on: {reported: button}
        if: not guests and not child_lock
        then: [turn_on: guests]
"""


def time_text(millis):
    return f"{datetime.datetime.fromtimestamp(millis // 1000, datetime.UTC):%F %T}.{millis % 1000:03}"


class OneButtonTwoRules(PastCase):
    def press(self, guests):
        """Returns the time of the press."""
        self.server.perform("button", "press")
        self.assertIs(self.server.state("guests"), guests)
        return self.event("button", "changed")["at"]

    def test_both_questions_after_a_reload_sixty_presses_and_a_restart(self):
        self.server = self.start(SWITCHES + RULE_X + RULE_Y)
        self.press(guests=True)
        self.press(guests=False)
        self.write(SWITCHES + RULE_Y + RULE_X)
        self.server.call("reload")
        went_on = self.press(guests=True)
        self.press(guests=False)
        self.server.perform("child_lock", "turn_on")
        did_nothing = self.press(guests=False)
        for _ in range(60):
            self.server.perform("button", "press")
        self.server.stop()
        self.server = self.start()

        self.assert_chain(self.events(f"guests?at={went_on}")[-1],
                          f"guests went on {self.place('turn_on')}",
                          f"y fired, with guests off and child_lock off {self.place(' y:')}",
                          "button was pressed, from outside")
        self.assertIn("because y fired", self.why("guests", "--at", time_text(went_on)).stdout)

        [press] = self.events(f"button?at={did_nothing}")
        self.assertEqual(press["at"], did_nothing)
        for name in ("button", "guests"):
            answer = self.why(name, "--at", time_text(did_nothing)).stdout
            self.assertRegex(answer, f"x did not fire.* guests off {self.place(' x:')}")
            self.assertRegex(answer, f"y did not fire.* child_lock on {self.place(' y:')}")


class FirstCause(DevicesCase):
    def test_across_a_derived_variable_echoes_a_for_a_keep_a_delay_and_a_binding(self):
        self.serve_devices("""
            switches:
              pump: {bind: valve}
            variables:
              dark: {expr: lux < 30}
            keep:
              fan:
                - {when: {test: lamp, for: 50ms}, state: on}
                - {state: off}
            rules:
              dusk:
                when: dark
                then: [turn_on: lamp]
              water:
                when: fan
                then:
                  - delay: 40ms
                  - turn_on: pump
            """, {"lux": 80}, ["lamp", "fan", "valve"])
        self.report("lux", 12, valve=True)
        self.assert_chain(self.event("valve", "changed"),
                          "valve went on",
                          "valve was told to go on.*",
                          f"it is bound to pump {self.place('bind')}",
                          f"pump went on {self.place('turn_on: pump')}",
                          f"water .* {self.place('delay')}",
                          f"water fired, with fan on {self.place('water:')}",
                          "fan went on",
                          "fan was told to go on.*",
                          f"the keep of fan .*`for` of 50ms complete {self.place('50ms')}",
                          f"the keep of fan began to count .*lamp on {self.place('50ms')}",
                          "lamp went on",
                          f"lamp was told to go on {self.place('turn_on: lamp')}",
                          f"dusk fired, with dark on.* {self.place('dusk:')}",
                          "dark went on",
                          f"dark .*lux 12.* {self.place('expr')}",
                          "lux changed from 80 to 12, as hub reported")

    def test_the_values_behind_a_derived_constraint_are_told(self):
        self.serve_devices("""
            variables: {dark: {expr: lux < 30}}
            rules: {hall: {when: motion, if: dark, then: [turn_on: lamp]}}
            """, {"motion": "OFF", "lux": 12}, ["lamp"])
        self.report("motion", "ON", lamp=True)
        self.assertIn("lux 12 below 30", "\n".join(told(self.event("lamp", "changed"))))

    def test_a_silent_sensor_and_a_lost_hub_are_told_apart(self):
        self.serve({"short": {"topic": "probe", "expire_after": "100ms"}, "long": {"topic": "probe"}})
        self.say("probe", 20)
        self.expect("short", state=None)
        self.assert_chain(self.event("short", "changed"), "short became unknown: to hub it is offline, silent .*")
        self.broker.stop()
        self.expect("long", state=None)
        self.assert_chain(self.event("long", "changed"), "long became unknown", "the connection to hub was lost")

    def test_a_device_that_never_confirmed(self):
        self.serve_devices("rules: {hall: {when: motion, then: [turn_on: deaf]}}", {"motion": "OFF"}, ["deaf"])
        self.report("motion", "ON")
        self.assert_chain(self.event("deaf", "failed"),
                          "setting deaf to on was never confirmed: no report came within 50ms",
                          "deaf was told to go on .*", "hall fired, with motion on .*",
                          "motion went on, as hub reported")

    def test_a_constraint_that_was_false_and_one_that_was_unknown(self):
        self.serve_devices("rules: {hall: {on: {changed: motion}, if: lux < 30, then: [turn_on: lamp]}}",
                           {"motion": "OFF", "lux": None}, ["lamp"])
        self.report("motion", "ON")
        self.assert_chain(self.event("lamp", "blocked"), "hall did not fire.*lux (is )?unknown.*", "motion went on.*")
        self.report("lux", 45)
        self.report("motion", "OFF")
        self.assert_chain(self.event("lamp", "blocked"), "hall did not fire.*lux 45 not below 30.*",
                          "motion went off.*")


class Restarts(PastCase):
    HOUSE = """
        switches: {door: {}, released: {}, lamp: {}, other: {}}
        rules:
          late:
            when: door
            then:
              - delay: 1s
              - turn_on: lamp
          held:
            when: {test: door, for: 1s}
            then: [turn_on: released]
        """

    def chains_across(self, end):
        self.server = self.start(self.HOUSE)
        self.server.perform("other", "turn_on")  # So that the journal has only just been written.
        self.server.perform("door", "turn_on")
        end(self.server)
        self.server = self.start()
        return [told(self.event(name, "changed")) for name in ("lamp", "released")]

    def test_a_delay_and_a_for_lead_back_to_before_the_restart(self):
        for chain in self.chains_across(lambda server: server.stop()):
            self.assertEqual(chain[-1], "door went on, from outside", chain)

    def test_a_chain_cut_by_a_crash_names_no_false_first_cause(self):
        for chain in self.chains_across(lambda server: server.kill()):
            self.assertRegex(chain[-1], "door went on, from outside|journal", chain)


class DidNotHappen(PastCase):
    def setUp(self):
        super().setUp()
        self.server = self.start("""
            switches: {door: {}, armed: {}, siren: {}, night: {}, fan: {}, zones: {count: 2}, bell: {}}
            groups:
              watering: {members: zones, at_most: 1}
            keep:
              fan:
                - {when: night, state: off}
            rules:
              alarm:
                when: {test: door, for: 5m}
                then: [turn_on: siren]
              chime:
                when: door and armed
                then: [turn_on: bell]
              water:
                on: {event: water}
                then:
                  - turn_on: zones.0
                  - turn_on: zones.1
                  - turn_on: fan
            """)

    def test_a_when_that_stayed_false(self):
        self.server.perform("door", "turn_on")
        self.assert_chain(self.event("bell", "blocked"), f"chime did not fire.* armed off {self.place('chime:')}",
                          "door went on, from outside")

    def test_a_rule_that_is_disabled_and_then_enabled(self):
        self.server.call("rule/chime/disable")
        for name in ("door", "armed", "bell"):
            self.server.perform(name, "turn_on")
        self.server.perform("bell", "turn_off")
        for name in ("bell", "chime"):
            self.assert_chain(self.event(name, "blocked"), "chime was disabled, from outside")
        self.server.call("rule/chime/enable")
        event, = self.events("bell")
        self.assert_chain(event, "bell went on .*", "chime fired.*", "chime was enabled, from outside")

    def test_a_disabling_is_the_cause_of_a_finally_and_is_told_only_while_it_holds(self):
        self.edit("then: [turn_on: bell]",
                  "then: [turn_on: bell, delay: 1h]\n    finally: [turn_off: bell, notify: Over]")
        self.server.wait_for_log("reloaded")
        for name in ("door", "armed"):
            self.server.perform(name, "turn_on")
        self.server.call("rule/chime/disable")
        self.assertEqual(told(self.event("bell", "changed"))[-1], "chime was disabled, from outside")
        self.server.perform("door", "turn_off")
        self.server.perform("bell", "turn_on")
        self.assertIn("chime was disabled", self.why_now("bell"))
        for times, names in enumerate([(" chime:", " carillon:"), (" carillon:", " chime:")], 2):
            self.edit(*names)
            self.server.wait_for_log("reloaded", times)
        self.assertIn("chime was disabled", self.why_now("bell"))
        self.server.call("rule/chime/enable")
        self.assertNotIn("disabled", self.why_now("bell"))

    def why_now(self, name):
        return "\n".join(line for event in self.events(name) for line in told(event))

    def test_a_write_from_outside_that_a_group_passes_on_or_holds_back(self):
        self.edit("at_most: 1", "at_most: 1, conflict: replace, gap: 50ms")
        self.server.wait_for_log("reloaded")
        for name in ("zones.0", "zones.1"):
            self.server.perform(name, "turn_on")
        self.assertRegex(told(self.event("zones.1", "changed"))[-1], "from outside had to wait for the group")
        self.assertRegex(told(self.event("zones.0", "changed"))[-1], "ties it to zones.1, which was set from outside")

    def test_a_for_that_broke(self):
        self.server.perform("door", "turn_on")
        began = self.event("siren", "counting")
        self.server.perform("door", "turn_off")
        broke = self.event("siren", "blocked")
        self.assert_chain(broke, f"alarm .*the `for` broke after .* of 5m, with door off {self.place('5m')}",
                          "door went off, from outside")
        seconds, millis = re.search(r"after (?:(\d+)s)?(?:(\d+)ms)?", broke["text"]).groups(0)
        self.assertAlmostEqual(int(seconds) * 1000 + int(millis), broke["at"] - began["at"], delta=5)

    def test_a_reload_that_changes_nothing_has_nothing_to_tell(self):
        self.server.perform("door", "turn_on")
        self.server.perform("door", "turn_off")
        told_before = self.events("alarm?last=9")
        self.server.call("reload")
        self.assertEqual(self.events("alarm?last=9"), told_before)

    def test_a_group_and_a_keep_line_that_refused(self):
        self.server.perform("night", "turn_on")
        self.server.call("event/water")
        causes = (f"water fired {self.place(' water:')}", 'the event "water" came')
        self.assert_chain(self.event("zones.1", "failed"),
                          f"setting zones.1 to on .*group watering: at most 1 may be on {self.place('zones.1')}",
                          *causes)
        self.assert_chain(self.event("fan", "failed"),
                          rf"setting fan to on .*kept by the line at house\.yaml:6\b.* {self.place('turn_on: fan')}",
                          *causes)

    def test_the_latest_events_are_listed_oldest_first(self):
        for _ in range(5):
            self.server.perform("bell", "toggle")
        self.assertEqual([event["text"] for event in self.events("bell?last=2")],
                         ["bell went off, from outside", "bell went on, from outside"])
        self.assertEqual(len(self.why("bell", "--last", 4).stdout.splitlines()), 4)

    def test_bad_questions(self):
        self.assert_error(self.server.get("why/sirem"), 404, 'did you mean "siren"')
        self.assert_error(self.server.get("why/siren?at=dusk"), 400, '"dusk" is not a time')
        self.assert_error(self.server.get("why/siren?last=201"), 400, "200")
        self.assertIn('did you mean "siren"', self.why("sirem", status=1).stderr)
        self.assertIn('"dusk" is not a time', self.why("siren", "--at", "dusk", status=2).stderr)
        self.assertIn("nothing about siren", self.why("siren", "--at", "2d").stdout)
        self.data = self.folder / "elsewhere"
        self.assertIn("--data", self.why("siren", status=1).stderr)


class Errors(PastCase):
    def test_an_error_is_told_with_its_line_and_cause(self):
        self.server = self.start("""
            switches: {knob: {}, lamp: {}}
            variables:
              span: {initial: soon}
              doubled: {expr: "knob ? duration(span) * 2 : 0"}
            rules:
              scripted:
                on: {changed: knob}
                then:
                  - script: span = duration(span)
              guarded:
                on: {changed: knob}
                if: duration(span) > 1
                then: [turn_on: lamp]
            """)
        self.server.perform("knob", "turn_on")
        reason = 'failed: "soon" is not a duration.*'
        self.assert_chain(self.event("span", "failed"), f"scripted {reason}" + self.place("script:"),
                          "scripted fired.*", "knob went on, from outside")
        self.assertRegex(told(self.event("guarded", "failed"))[0], f"guarded {reason}" + self.place("if:"))
        self.assertRegex(told(self.event("doubled", "failed"))[0], f"doubled {reason}" + self.place("doubled:"))


class Manual(DevicesCase):
    """Plays the evening that docs/why.md describes. Times and counts aside, the page must be what is printed."""

    PAGE = ROOT / "docs/why.md"

    @staticmethod
    def timeless(text):
        text = re.sub(r"(?m)^ *- advance: .*\n|\b(on \S+ )?at \d\d:\d\d:\d\d ", "", text)
        return re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d(\.\d+)?)?|(?<=broke after )\w+|\d+(?= inputs)", "N", text)

    def play(self, page):
        """Yields each command line at the moment to run it, in the house's folder."""
        self.folder = self.house
        self.write(re.search(r"(?s)```yaml\n(.*?)```", page)[1].replace("mqtt://localhost:1883", self.broker.url))
        self.devices = self.broker.client("lamp/set", answer=lambda topic, payload: [("lamp", payload, True)])
        for name, payload in {"motion": "OFF", "lux": 12, "lamp": "OFF", "door": "OFF"}.items():
            self.devices.publish(name, payload, retain=True)
        self.server = self.start()
        self.expect("hub>system", state=True)
        self.report("motion", "ON", lamp=True)
        yield "why lamp"
        self.report("motion", "OFF", lamp=False)
        self.report("lux", 45)
        self.report("motion", "ON")
        yield "why lamp"
        self.report("door", "ON")
        self.report("door", "OFF")
        yield "why door_left_open"
        self.server.stop()
        yield "replay . --since 7d"
        self.edit("lux < 30", "lux < 50")
        yield "replay . --since 7d"
        self.edit("lux < 50", "lux < 30")
        yield "replay . --since 1h --export"

    def printed(self, page):
        for line in self.play(page):
            if self.server.process.poll() is None:
                self.events("lamp")  # Has the journal written now.
            output = self.command(*line.split(), "--data", self.data).stdout
            yield output if "--export" in line else f"$ lamplighter {line}\n{output}"

    def test_the_page_shows_real_output(self):
        page = self.PAGE.read_text(encoding="utf-8")
        shown = re.findall(r"(?s)```(?:console\n|yaml\n(?=scenarios:))(.*?)```", page)
        self.assertEqual(self.timeless("\n".join(shown)), self.timeless("\n".join(self.printed(page))))

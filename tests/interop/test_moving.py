"""Import, back-test, shadow and take-over from the command line, against a real Home Assistant and its recorder."""

import contextlib
import sqlite3

import peers  # noqa: F401 (puts the harness on the path, so it comes first)
from harness import wait_until
from moving_case import MovingCase

HALL = "automation.hall_lamp"


class Backtest(MovingCase):
    since = "1h"

    def verdicts(self):
        return {each["rule"]: each for each in self.report_of("backtest", self.house, "--since", self.since)["items"]}

    def expect(self, expected):
        """Waits for the recorder. Each rule has its verdict, the runs and calls that are the same, and the reason."""
        def found():
            return {name: (each["verdict"], each["same_runs"], each["same_calls"], each["reason"])
                    for name, each in self.verdicts().items() if name in expected}

        wait_until(lambda: found() == expected, lambda: f"{expected}, not {found()}")

    def move(self):
        for state in ("on", "off"):
            self.turn("input_boolean.motion", state)
            self.expect_in_hass("input_boolean.lamp", state)

    def test_the_past_agrees_or_says_why_it_cannot_tell(self):
        self.move()
        self.turn("input_boolean.unrecorded", "on")
        self.hass.call("light.turn_on", "light.ceiling_lights", brightness=7)
        for state in ("on", "off", "on", "off"):
            self.turn("input_boolean.bell", state)
        self.expect_in_hass("counter.rings", "2")
        # Neither a run by hand nor a change while it is off is a difference.
        self.hass.call("automation.trigger", "automation.door_bell")
        self.turn(HALL, "off")
        self.turn("input_boolean.motion", "on")
        self.turn("input_boolean.motion", "off")
        self.import_home()
        self.expect({
            "hall_lamp": ("agrees", 2, 2, ""),
            "door_bell": ("agrees", 2, 2, ""),
            "count_starts": ("agrees", 1, 1, ""),
            "welcome": ("no evidence", 0, 0, "Neither has run."),
            "unrecorded": ("no evidence", 0, 0, "Home Assistant does not record input_boolean.unrecorded."),
            "brightness": ("no evidence", 0, 0,
                           "Home Assistant does not record the attribute brightness of light.ceiling_lights."),
            "hook": ("no evidence", 0, 0, "A webhook or a sentence has only one listener, which is the automation "
                                          "until you take over.")})

    def test_a_rule_that_is_not_the_same_differs_with_the_reason(self):
        self.move()
        self.turn("input_boolean.bell", "on")
        self.import_home()
        file = self.house / "imported/automations.yaml"
        file.write_text(file.read_text().replace("hass>input_boolean.lamp", "hass>input_boolean.guests")
                        .replace('guests.hub_state == "off"', 'guests.hub_state == "on"'))

        def found():
            # The record ends with the last thing that has happened, and the moments before that are not judged.
            self.hass.call("input_boolean.toggle", "input_boolean.bell")
            self.hass.call("automation.turn_off", "automation.door_bell")
            return (all := self.verdicts())["door_bell"]["verdict"] == "differs" and all

        verdicts = wait_until(found, self.verdicts)
        self.assertEqual(verdicts["hall_lamp"]["differences"][0]["text"],
                         "The automation called input_boolean.turn_on on input_boolean.lamp, and the rule would have "
                         "called input_boolean.turn_on on input_boolean.guests.")
        self.assertRegex(verdicts["door_bell"]["differences"][0]["text"],
                         "^The automation ran.*, and the rule did not: .*`if` was not met, with .*guests")

    def test_a_restart_is_no_difference_and_an_edit_starts_the_count_anew(self):
        self.turn("input_boolean.motion", "on")
        self.hass.stop()
        self.hass.start()
        self.turn("input_boolean.motion", "off")
        file = self.hass.folder / "automations.yaml"
        file.write_text(file.read_text().replace("It follows", "It goes by"))
        self.hass.call("automation.reload")
        self.turn("input_boolean.bell", "on")
        self.expect_in_hass("counter.rings", "1")
        self.move()
        self.import_home()
        self.expect({"hall_lamp": ("agrees", 2, 2, ""), "count_starts": ("agrees", 2, 2, ""),
                     "door_bell": ("agrees", 1, 1, "")})

    def test_only_the_days_that_are_asked_for_count(self):
        self.move()
        self.hass.stop()
        with contextlib.closing(sqlite3.connect(self.hass.folder / "home-assistant_v2.db")) as database:
            database.executescript("""
                UPDATE events SET time_fired_ts = time_fired_ts - 3 * 86400;
                UPDATE states SET last_updated_ts = last_updated_ts - 3 * 86400,
                                  last_changed_ts = last_changed_ts - 3 * 86400""")
        self.hass.start()
        self.move()
        self.import_home()
        for self.since, runs in (("7d", 4), ("1d", 2)):
            self.expect({"hall_lamp": ("agrees", runs, runs, "")})


class Handover(MovingCase):
    def serve(self):
        self.server = self.start()
        wait_until(lambda: self.server.get("entity/hass%3Esystem").json.get("state"), lambda: self.server.log)

    def order(self, *arguments, status=0):
        done = self.command(*arguments, "--server", f"http://127.0.0.1:{self.server.port}", status=status)
        return done.stdout + done.stderr

    def rule(self, name="hall_lamp"):
        return next(each for each in self.server.call("moving")["rules"] if each["name"] == name)

    def test_exactly_one_of_the_two_acts_at_every_stage(self):
        self.import_home()
        self.serve()
        with self.hass.session() as session:
            events = session.subscribe("subscribe_events", event_type="call_service")

            def move(state, expected):
                """Only the rule's calls have a user."""
                before = len(events())
                self.turn("input_boolean.motion", state)
                self.expect_in_hass("input_boolean.lamp", state)
                wait_until(lambda: self.server.state("hass%3Einput_boolean.lamp") == (state == "on"), "the echo")
                callers = ["rule" if each["context"]["user_id"] else "automation" for each in events()[before:]
                           if "input_boolean.lamp" in each["data"]["service_data"]["entity_id"]]
                self.assertEqual(callers, [expected])

            move("on", "automation")
            self.assertEqual(self.order("take-over", HALL), f"{HALL} is off, and the rule hall_lamp is live.\n")
            move("off", "rule")
            self.server.wait_for_runs("hall_lamp", 0)
            self.server.call("rule/hall_lamp/enable", {})  # Its answer comes when all is saved.
            self.server.kill()
            self.serve()
            move("on", "rule")
            self.turn(HALL, "on")
            self.server.wait_for_alert("is on again")
            move("off", "automation")
            self.assertIn("hall_lamp: interrupted", self.order("shadow"))
            self.order("take-over", "hall_lamp")
            self.order("hand-back", "hall_lamp")
            move("on", "automation")
        self.assertEqual(self.server.alerts(), [])
        self.assertIn("there is no rule 'hall'", self.order("take-over", "hall", status=1).replace('"', "'"))

    def test_a_rule_in_shadow_tests_its_condition_before_it_sees_what_the_automation_did(self):
        self.import_home()
        self.serve()
        for _ in range(5):
            for entity, state in (("gate", "on"), ("gate", "off"), ("porch", "off")):
                self.turn(f"input_boolean.{entity}", state)
        wait_until(lambda: (found := self.rule("welcome")["evidence"])["same_runs"] + found["differing"] >= 5, "5 runs")
        self.assertEqual(self.rule("welcome")["evidence"]["differences"], [])

    def test_a_webhook_goes_with_the_job(self):
        self.import_home()
        self.serve()

        def rings_once_more():
            before = int(self.hass.state("counter.rings"))
            wait_until(lambda: self.hass.request("POST", "/api/webhook/made-up-hook", "{}") and
                       int(self.hass.state("counter.rings")) > before, lambda: f"a ring:\n{self.server.log}")

        rings_once_more()
        self.order("take-over", "hook")
        rings_once_more()
        self.order("hand-back", "hook")
        rings_once_more()
        self.assertEqual(self.rule("hook")["evidence"]["verdict"], "no evidence")


class Page(MovingCase):
    def test_the_page_leads_through_all_steps(self):
        self.hass.browse("moving_page.mjs")

    def test_set_up_leads_to_a_first_rule(self):
        self.hass.browse("setup_page.mjs")

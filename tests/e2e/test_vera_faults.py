"""The Vera adapter through Luup reloads and bad replies: it misses no change, invents none, and repeats no scene."""

import vera_devices as vera
import vera_simulator as faults
from harness import wait_until
from vera_case import VeraCase, name_of

BAD_REPLIES = ["EMPTY", "EXITING", "ERROR", "BROKEN_JSON", "NO_COUNTERS", "CUT_SHORT", "SERVER_ERROR", "HANG_UP"]


class FaultCase(VeraCase):
    """The house starts with what could be mistaken for news: a tripped sensor, a pressed keypad, a scene that ran."""

    def connect(self, **options):
        hub = self.make_hub(**options)
        hub.write(vera.MOTION, vera.SECURITY, "Tripped", 1)
        hub.run_scene(1)
        hub.set_mode(3)
        hub.devices[vera.VIRTUAL_KEYPAD].press_button(2)
        self.serve()

    def assert_still_follows(self):
        """Nothing has fired, and a real change fires once."""
        self.settle()
        self.assert_no_event()
        self.hub.toggle(vera.PLUG)
        self.settle()
        self.assertEqual(self.take("changes"), [[name_of(vera.PLUG), self.hub.is_on(vera.PLUG), "outside"]])
        self.assertEqual(self.take("reports"), [name_of(vera.PLUG)])

    def full_reads(self):
        return sum(query["id"] == "user_data" for query in self.hub.requests)


class PollTest(FaultCase):
    def test_the_poll_carries_the_latest_counters(self):
        self.connect()
        self.assert_still_follows()
        directory, whole, *_, poll = self.hub.requests
        self.assertEqual(directory, {"id": "user_data", "output_format": "json", "ns": "1"})
        self.assertEqual(whole, {"id": "status", "output_format": "json"})
        self.assertEqual(poll, {**whole, "DataVersion": str(self.hub.version), "LoadTime": str(self.hub.load_time),
                                "Timeout": "30", "MinimumDelay": "200"})
        self.assertEqual((len(self.hub.requests), self.hub.open_polls), (4, 1))

    def test_one_bad_reply_costs_a_full_read_and_nothing_else(self):
        self.connect()
        for reads, name in enumerate(BAD_REPLIES, start=2):
            with self.subTest(name):
                self.hub.spoil("status", getattr(faults, name))
                self.assert_still_follows()
                self.assertEqual(self.full_reads(), reads)
        self.assertNotIn("lost", self.server.log)

    def test_no_changes_costs_nothing(self):
        self.connect()
        self.hub.spoil("status", faults.NO_CHANGES)
        self.assert_still_follows()
        self.assertEqual(self.full_reads(), 1)

    def test_bad_replies_in_a_row_lose_the_hub_until_it_is_well(self):
        self.connect()
        with self.hub.at_once():
            self.hub.spoil("status", faults.EXITING, faults.EMPTY)
            self.hub.spoil("user_data", faults.ERROR)
        self.server.wait_for_log("ERROR: Luup is busy")
        self.assert_still_follows()

    def test_a_value_that_is_written_again_is_no_event(self):
        self.connect()
        with self.hub.at_once():
            self.hub.write(vera.CELLS[8], vera.SWITCH, "Status", 1)
            self.hub.write(vera.THERMOMETER, vera.TEMPERATURE, "CurrentTemperature", "20.50")
            self.hub.write(vera.CELLS[0], vera.OLD_VIRTUAL_SWITCH, "Status", 1)
            self.hub.write(vera.DEADBOLT, vera.SECURITY, "Tripped", 1)
        self.assert_still_follows()

    def test_numbers_that_turn_into_text_and_back_are_no_event(self):
        self.connect()
        for self.hub.numbers in ("text", "bare"):
            self.assert_still_follows()
        self.assertEqual(self.full_reads(), 1)


class ReloadTest(FaultCase):
    def check_reload(self, lower_counters):
        self.hub.stop()
        self.expect("vera>system", state=False)
        self.assert_shows(vera.MOTION, {"state": None, "available": False})
        self.hub.start(lower_counters)
        self.assert_still_follows()
        self.assert_shows(vera.MOTION, {"state": True})

    def test_a_reload_that_empties_the_poll(self):
        self.connect()
        self.check_reload(lower_counters=False)

    def test_a_reload_that_cuts_the_poll_and_lowers_the_counters(self):
        self.connect(like_openluup=True)
        self.check_reload(lower_counters=True)

    def test_a_reload_that_only_the_load_time_gives_away(self):
        self.connect()
        for lower_counters in (False, True):
            with self.hub.at_once():
                self.hub.switch(vera.SIREN, not lower_counters)
                self.hub.restart_unseen(lower_counters)
            self.settle()
            self.assertEqual(self.take("changes"), [[name_of(vera.SIREN), not lower_counters, "outside"]])
            self.assertLessEqual(set(self.take("reports")), {name_of(vera.SIREN)})
        self.assert_still_follows()

    def test_what_changed_during_a_reload_is_one_change(self):
        self.connect()
        self.hub.stop()
        self.expect("vera>system", state=False)
        self.hub.write(vera.MOTION, vera.SECURITY, "Tripped", 0)
        self.hub.add(90, vera.plug("New"))
        self.hub.start()
        self.settle()
        self.assertEqual(self.take("changes"), [[name_of(vera.MOTION), False, "outside"]])
        self.assert_shows("vera>90", {"name": "New"})

    def test_the_programs_own_restart_is_no_event(self):
        self.connect()
        self.server.stop()
        self.hub.reload()
        self.serve()
        self.assert_still_follows()


class ActionTest(FaultCase):
    def test_an_error_with_status_200_fails_the_command_at_once(self):
        self.connect()
        self.hub.spoil("action", faults.ERROR)
        self.assert_failed(self.outcome_of(vera.SIREN, True), "ERROR: Luup is busy")
        self.assertEqual(len(self.hub.actions), 1)
        self.hub.switch(vera.SIREN, True)
        self.settle()
        self.assertEqual(self.take("changes"), [[name_of(vera.SIREN), True, "outside"]])

    def test_a_target_is_sent_again_after_no_answer(self):
        self.connect()
        self.hub.spoil("action", faults.EXITING, faults.HANG_UP)
        self.assertTrue(self.outcome_of(vera.SIREN, True)["ok"])
        self.assertEqual([action.device for action in self.hub.actions], [vera.SIREN] * 3)
        self.assertEqual(self.take("changes"), [[name_of(vera.SIREN), True, "rule"]])

    def test_a_scene_and_a_call_are_never_sent_again(self):
        self.connect()
        self.hub.spoil("action", faults.HANG_UP, faults.EMPTY)
        self.server.perform("scene_1", "press")
        self.assert_failed(self.call(vera.PLUG, "HaDevice1/ToggleState"), "empty")
        self.assertTrue(self.outcome_of(vera.SIREN, True)["ok"])
        self.assertEqual([action.name for action in self.hub.actions], ["RunScene", "ToggleState", "SetTarget"])
        self.server.wait_for_alert("scene_1")

    def test_targets_outlive_a_reload_but_a_scene_does_not(self):
        self.connect()
        with self.hub.sitting_on_actions():
            self.server.perform("scene_1", "press")
            self.hub.wait_for_actions(1)
            self.order(vera.SIREN, True)
            self.order(vera.DIMMER, {"brightness": 70})
            self.hub.stop()
        self.expect("vera>system", state=False)
        self.hub.start()
        wait_until(lambda: self.hub.is_on(vera.SIREN) and self.hub.is_on(vera.DIMMER), "both commands to arrive")
        self.settle()
        self.assertCountEqual([action.name for action in self.hub.actions],
                              ["RunScene", "SetTarget", "SetLoadLevelTarget"])

    def test_nothing_is_sent_or_saved_up_while_the_hub_is_away(self):
        self.connect()
        self.hub.stop()
        self.expect("vera>system", state=False)
        self.assert_failed(self.outcome_of(vera.SIREN, True), "unavailable")
        self.assertFalse(self.call(vera.PLUG, "HaDevice1/ToggleState")["ok"])
        self.hub.start()
        self.assert_still_follows()
        self.assertEqual(self.hub.actions, [])

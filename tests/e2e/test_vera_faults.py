"""The Vera adapter when connections are cut or refused: it misses no change, invents none, and repeats no scene.

tests/adapters/transcripts/vera has the faults that need no socket.
"""

import vera_devices as vera
import vera_simulator as faults
from vera_case import VeraCase, name_of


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
    def test_a_reply_that_is_cut_off_costs_a_full_read_and_nothing_else(self):
        self.connect()
        for reads, name in enumerate(["CUT_SHORT", "HANG_UP"], start=2):
            with self.subTest(name):
                self.hub.spoil("status", getattr(faults, name))
                self.assert_still_follows()
                self.assertEqual(self.full_reads(), reads)
        self.assertNotIn("lost", self.server.log)


class ReloadTest(FaultCase):
    def test_a_reload_that_cuts_the_poll_and_lowers_the_counters(self):
        self.connect(like_openluup=True)
        self.hub.stop()
        self.expect("vera>system", state=False)
        self.assert_shows(vera.MOTION, {"state": None, "available": False})
        self.hub.start(lower_counters=True)
        self.assert_still_follows()
        self.assert_shows(vera.MOTION, {"state": True})


class ActionTest(FaultCase):
    def test_a_scene_and_a_call_are_never_sent_again(self):
        self.connect()
        self.hub.spoil("action", faults.HANG_UP, faults.EMPTY)
        self.server.perform("scene_1", "press")
        self.assert_failed(self.call(vera.PLUG, "HaDevice1/ToggleState"), "empty")
        self.assertTrue(self.outcome_of(vera.SIREN, True)["ok"])
        self.assertEqual([action.name for action in self.hub.actions], ["RunScene", "ToggleState", "SetTarget"])
        self.server.wait_for_alert("scene_1")

    def test_nothing_is_sent_or_saved_up_while_the_hub_is_away(self):
        self.connect()
        self.hub.stop()
        self.expect("vera>system", state=False)
        self.assert_failed(self.outcome_of(vera.SIREN, True), "unavailable")
        self.assertFalse(self.call(vera.PLUG, "HaDevice1/ToggleState")["ok"])
        self.hub.start()
        self.assert_still_follows()
        self.assertEqual(self.hub.actions, [])

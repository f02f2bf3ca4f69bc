"""Commands that a real broker could not take: an off is owed until it is back, and an unlock never comes late."""

import signal
import time
from unittest import mock

from broker import BrokerCase
from harness import wait_until
from live import LiveCase

DEVICES = {"heater": {"topic": "heater", "command_topic": "heater/set"},
           "front": {"topic": "front", "command_topic": "front/set", "class": "lock", "confirm_within": "1s",
                     "payload_on": "LOCK", "payload_off": "UNLOCK"}}
HOUSE = """
    rules:
      warm: {on: {event: warm}, then: [turn_on: heater, wait: {event: enough}, turn_off: heater]}
      boost: {on: {event: boost}, then: [turn_on: heater, delay: 3s, turn_off: heater]}
      let_in: {on: {event: let_in}, then: [delay: 3s, turn_off: front]}
"""


class Owed(BrokerCase, LiveCase):
    def setUp(self):
        super().setUp()
        self.client.publish("heater", "OFF", retain=True)
        self.client.publish("front", "LOCK", retain=True)
        self.serve(DEVICES, HOUSE)

    def owed(self, entity):
        return (self.server.call(f"entity/{entity}")["owed"] or {}).get("setting")

    def heat(self, event="warm"):
        self.server.call(f"event/{event}")
        self.assertEqual(self.sent("heater/set"), ["ON"])
        self.say("heater", "ON", retain=True)

    def lose_broker(self):
        self.broker.stop()
        self.expect("health", state=False)

    def bring_broker_back(self, **states):
        """It has retained `states`. The program is suspended until the test listens, which so misses no command."""
        connections = self.server.log.count("hub: connected to")
        self.server.process.send_signal(signal.SIGSTOP)
        try:
            self.broker.start(states)
            self.client = self.broker.client("#")
        finally:
            self.server.process.send_signal(signal.SIGCONT)
        self.server.wait_for_log("hub: connected to", connections + 1)

    def assert_paid(self):
        self.assertEqual(self.client.wait_for("heater/set"), ["OFF"])
        self.say("heater", "OFF")
        self.assertEqual((self.owed("heater"), self.sent("heater/set")), (None, ["OFF"]))

    def test_an_off_is_shown_as_owed_and_sent_once_when_the_broker_is_back(self):
        self.heat()
        feed = self.watch(self.server, "entities")
        self.lose_broker()
        before = self.server.call("systime")["time"]
        self.server.call("event/enough")
        debt = wait_until(lambda: self.server.call("entity/heater")["owed"], "the debt")
        self.assertEqual(debt["setting"], {"state": False})
        self.assertTrue(before - 1 <= debt["since"] <= self.server.call("systime")["time"] + 1, debt)
        feed.until(lambda: [each for each in feed.topics["entities"].values() if each.get("owed") == debt])
        self.server.wait_for_alert("owed")
        wait_until(lambda: "is owed, since it is unavailable" in self.server.get("why/heater").text, "why to tell")
        self.assertIn("is owed", self.command("why", "heater", self.house, "--data", self.data).stdout)

        self.bring_broker_back(heater="ON")
        self.assert_paid()
        feed.until(lambda: not any("owed" in each for each in feed.topics["entities"].values()))
        self.assertEqual(self.server.alerts(), [])
        wait_until(lambda: "was still owed" in self.server.get("why/heater").text, "why to tell")

    def test_a_persons_off_is_owed_too_and_their_on_is_not(self):
        self.heat()
        self.lose_broker()
        self.assert_error(self.server.get("entity/heater/perform/turn_on"), 409, "unavailable")
        self.assertIsNone(self.owed("heater"))
        self.assert_error(self.server.get("entity/heater/perform/turn_off"), 409, "the command is owed")
        self.server.kill()
        self.server = self.start()
        self.assertEqual(self.owed("heater"), {"state": False})
        self.bring_broker_back(heater="ON")
        self.assert_paid()

    def test_after_a_power_cut_a_broker_that_boots_late_gets_the_off_and_not_the_unlock(self):
        self.heat("boost")
        self.server.call("event/let_in")
        self.server.kill()
        self.broker.stop()
        self.server = self.start()
        # The start waits 30 s for the broker.
        self.enterContext(mock.patch("harness.PATIENCE", 90))
        wait_until(lambda: self.owed("heater"), "the debt")
        self.server.wait_for_alert("front")
        self.bring_broker_back(front="LOCK", heater="ON")
        self.assert_paid()
        self.assertEqual((self.owed("front"), self.sent("front/set"), self.server.waiting("let_in")), (None, [], 0))

    def test_an_unlock_that_was_not_confirmed_is_not_sent_again_after_a_restart(self):
        self.write_hub(DEVICES | {"front": DEVICES["front"] | {"retry": 3}})
        self.server.call("reload")
        self.server.perform("front", "turn_off")
        expiry = time.time() + 1
        self.server.kill()
        self.broker.stop()
        wait_until(lambda: time.time() > expiry, "its confirm_within to pass")
        self.server = self.start()
        self.bring_broker_back(front="LOCK")
        self.server.wait_for_alert("too late to send again")
        self.assertEqual((self.owed("front"), self.sent("front/set")), (None, []))

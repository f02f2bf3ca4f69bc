"""Tasmota and Shelly, played on a real broker with the payloads of their makers' documentation."""

import json

from broker import BrokerCase


class Tasmota(BrokerCase):
    def switch(self, relay, word):
        """It says each change twice."""
        self.client.publish("stat/plug/RESULT", {relay: word})
        self.say(f"stat/plug/{relay}", word)

    def test_a_relay_is_asked_for_its_state_and_each_change_counts_once(self):
        self.client.publish("tele/plug/LWT", "Online", retain=True)
        self.serve({"plug": {"tasmota": "plug"}})
        self.assertEqual((self.sent("cmnd/plug/State"), self.sent("cmnd/plug/Status")), ([""], ["10"]))
        self.say("stat/plug/STATUS10", {"StatusSNS": {"ENERGY": {"Total": 3.185, "Power": 0, "Voltage": 231}}})
        self.say("stat/plug/RESULT", {"Uptime": "0T01:00:00", "POWER": "OFF", "Wifi": {"RSSI": 80}})
        self.assert_shows("plug", state=False, power=0, energy=3.185, voltage=231, **{"class": "switch"})
        self.assert_no_event()
        self.order("plug", True)
        self.assertEqual(self.sent("cmnd/plug/POWER1"), ["ON"])
        self.switch("POWER", "ON")
        self.say("tele/plug/SENSOR", {"Time": "2027-01-13T18:00:00", "ENERGY": {"Power": 42, "Current": 0.18}})
        self.assert_shows("plug", state=True, power=42, current=0.18)
        self.assertEqual((self.take("changes"), self.take("reports")), ([["plug", True]], [["plug", True]]))


class FirstShelly(BrokerCase):
    PREFIX = "shellies/shelly1pm-A1"

    def play(self, **keys):
        self.serve({"it": {"shelly": self.PREFIX, **keys}})

    def tell(self, leaf, payload):
        self.say(f"{self.PREFIX}/{leaf}", payload)

    def told(self, leaf):
        return self.sent(f"{self.PREFIX}/{leaf}")

    def test_a_relay(self):
        self.play(channel=1)
        self.assertEqual(self.told("command"), ["update"])
        self.tell("relay/1", "off")
        self.tell("relay/0", "on")
        self.assert_no_event()
        self.order("it", True)
        self.assertEqual(self.told("relay/1/command"), ["on"])
        for leaf, payload in [("relay/1", "on"), ("relay/1/power", "61.20"), ("relay/1/energy", "90000")]:
            self.tell(leaf, payload)
        self.assert_shows("it", state=True, power=61.2, energy=1.5)
        self.tell("relay/1", "overpower")
        self.assertEqual(self.take("changes"), [["it", True], ["it", False]])
        self.tell("online", "false")
        self.assert_shows("it", state=None)


class LaterShelly(BrokerCase):
    PREFIX = "shellyplus2pm-b2"

    def play(self, status, **keys):
        """The device answers the question for its `status`."""
        self.serve({"it": {"shelly": self.PREFIX, **keys}})
        (question,) = self.sent_json(f"{self.PREFIX}/rpc")
        self.assertEqual(question["method"], "Shelly.GetStatus")
        self.reply_topic = f"{question['src']}/rpc"
        self.say(self.reply_topic, {"id": question["id"], "src": self.PREFIX, "result": status})

    def notify(self, method, parameters):
        self.say(f"{self.PREFIX}/events/rpc", {"src": self.PREFIX, "method": method, "params": {"ts": 1, **parameters}})

    def calls(self):
        return [(each["method"], json.dumps(each["params"])) for each in self.sent_json(f"{self.PREFIX}/rpc")[1:]]

    def test_a_relay_merges_partial_notifications(self):
        self.play({"switch:0": {"output": True}, "switch:1": {"output": False, "apower": 0, "voltage": 230.1}},
                  channel=1)
        self.assert_shows("it", state=False, power=0)
        self.assert_no_event()
        self.order("it", True)
        self.assertEqual(self.calls(), [("Switch.Set", '{"id": 1, "on": true}')])
        self.say(self.reply_topic, {"id": 1, "result": {"was_on": False}})
        self.notify("NotifyStatus", {"switch:1": {"id": 1, "output": True, "source": "MQTT"}})
        self.say(f"{self.PREFIX}/status/switch:1", {"id": 1, "output": True, "apower": 0})
        self.notify("NotifyStatus", {"switch:1": {"id": 1, "apower": 12.5, "aenergy": {"total": 1500}}})
        self.notify("NotifyStatus", {"switch:0": {"id": 0, "output": False}})
        self.assert_shows("it", state=True, power=12.5, energy=1.5, voltage=230.1)
        self.assertEqual((self.take("changes"), self.take("reports")), ([["it", True]], [["it", True]]))
        self.say(f"{self.PREFIX}/online", "false")
        self.assert_shows("it", state=None)

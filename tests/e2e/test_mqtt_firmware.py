"""Tasmota and Shelly, played on a real broker with the payloads of their makers' documentation."""

import json

from broker import BrokerCase


class Tasmota(BrokerCase):
    def switch(self, relay, word, **more):
        """It says each change twice."""
        self.client.publish("stat/plug/RESULT", {relay: word, **more})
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

    def test_its_will_makes_it_unknown_and_it_is_asked_again_on_its_return(self):
        self.serve({"plug": {"tasmota": "plug"}})
        self.switch("POWER", "ON")
        self.say("tele/plug/LWT", "Offline", retain=True)
        self.assert_shows("plug", state=None)
        self.say("tele/plug/LWT", "Online", retain=True)
        self.assertEqual(self.sent("cmnd/plug/State"), ["", ""])
        self.say("stat/plug/RESULT", {"POWER": "ON"})
        self.assert_shows("plug", state=True)
        self.assert_no_event()

    def test_two_relays(self):
        self.serve({"left": {"tasmota": "plug"}, "right": {"tasmota": "plug", "channel": 2}})
        self.say("tele/plug/STATE", {"POWER1": "OFF", "POWER2": "OFF"})
        self.order("right", True)
        self.assertEqual((self.sent("cmnd/plug/POWER1"), self.sent("cmnd/plug/POWER2")), ([], ["ON"]))
        self.switch("POWER2", "ON")
        self.say("tele/plug/SENSOR", {"ENERGY": {"Total": 9, "Power": [0, 60]}})
        self.assert_shows("left", state=False, power=0)
        self.assert_shows("right", state=True, power=60)
        self.say("stat/plug/POWER1", "EIN")
        self.server.wait_for_log('left on stat/plug/POWER1: "EIN" is neither ON nor OFF')

    def test_a_light(self):
        self.serve({"bulb": {"tasmota": "plug", "kind": "dimmer"}})
        self.switch("POWER", "ON", Dimmer=70, CT=250, HSBColor="120,100,70")
        self.assert_shows("bulb", state=True, brightness=70, color_temp=4000, color="#00ff00")
        self.order("bulb", {"brightness": 40, "color_temp": 2500})
        self.order("bulb", {"color": "#ff8000"})
        self.assertEqual([self.sent(f"cmnd/plug/{name}") for name in ("Dimmer", "CT", "Color2")],
                         [["40"], ["400"], ["255,128,0"]])

    def test_a_sensor_that_drops_out_is_unknown(self):
        self.serve({"tank": {"tasmota": "probe", "value": "payload.DS18B20.Temperature"}})
        for payload, state in [({"DS18B20": {"Temperature": 19.5}}, 19.5), ({"DS18B20": {"Temperature": None}}, None),
                               ({"DS18B20": {"Temperature": 20}}, 20), ({"Time": "2027-01-13T18:00:00"}, None)]:
            self.say("tele/probe/SENSOR", payload)
            self.assert_shows("tank", state=state)

    def test_buttons(self):
        self.serve({"left": {"tasmota": "wall", "kind": "button"},
                    "right": {"tasmota": "wall", "kind": "button", "channel": 2}})
        for payload in ({"Button1": {"Action": "SINGLE"}}, {"Button1": {"Action": "SINGLE"}}, {"POWER": "ON"},
                        {"Switch2": {"Action": "TOGGLE"}}):
            self.say("stat/wall/RESULT", payload)
        self.assertEqual(self.take("reports"), [["left", "single"], ["left", "single"], ["right", "toggle"]])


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

    def test_a_dimmer(self):
        self.play(kind="dimmer")
        self.tell("light/0/status", {"ison": True, "mode": "white", "brightness": 80})
        self.assert_shows("it", state=True, brightness=80)
        self.order("it", {"brightness": 30})
        self.order("it", False)
        self.assertEqual(self.sent_json(f"{self.PREFIX}/light/0/set"), [{"turn": "on", "brightness": 30}])
        self.assertEqual(self.told("light/0/command"), ["off"])

    def test_a_cover(self):
        self.play(**{"class": "cover"})
        self.tell("roller/0", "stop")
        self.tell("roller/0/pos", "35")
        self.assert_shows("it", state=True, position=35)
        self.order("it", {"position": 80})
        self.order("it", False)
        self.assertEqual((self.told("roller/0/command/pos"), self.told("roller/0/command")), (["80"], ["close"]))

    def test_only_a_new_count_is_a_press(self):
        self.play(kind="button")
        self.tell("input_event/0", {"event": "L", "event_cnt": 6})
        self.assert_no_event()
        for event, count in [("S", 7), ("S", 7), ("S", 8), ("SS", 9), ("", 0)]:
            self.tell("input_event/0", {"event": event, "event_cnt": count})
        self.assertEqual(self.take("reports"), [["it", "single"], ["it", "single"], ["it", "double"]])

    def test_a_button_that_sleeps_between_presses(self):
        self.play(kind="button")
        self.tell("input_event/0", {"event": "S", "event_cnt": 6})
        self.tell("online", "false")
        self.tell("online", "true")
        self.tell("input_event/0", {"event": "L", "event_cnt": 7})
        self.assertEqual(self.take("reports"), [["it", "long"]])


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

    def test_its_refusal_is_logged(self):
        self.play({"switch:0": {"output": False}})
        self.say(self.reply_topic, {"id": 1, "error": {"code": -109, "message": "Overtemperature"}})
        self.server.wait_for_log("it refused a command: Overtemperature")

    def test_a_dimmer(self):
        self.play({"light:0": {"output": True, "brightness": 80}}, kind="dimmer")
        self.assert_shows("it", state=True, brightness=80)
        self.order("it", {"brightness": 30})
        self.assertEqual(self.calls(), [("Light.Set", '{"id": 0, "on": true, "brightness": 30}')])

    def test_a_cover(self):
        self.play({"cover:0": {"state": "closed", "current_pos": 0}}, **{"class": "cover"})
        self.assert_shows("it", state=False, position=0)
        self.order("it", {"position": 60})
        self.notify("NotifyStatus", {"cover:0": {"state": "stopped", "current_pos": 60}})
        self.assert_shows("it", state=True, position=60)
        self.order("it", False)
        self.assertEqual(self.calls(), [("Cover.GoToPosition", '{"id": 0, "pos": 60}'), ("Cover.Close", '{"id": 0}')])

    def test_a_button(self):
        self.serve({"it": {"shelly": self.PREFIX, "kind": "button"}})
        for component, event in [("input:0", "btn_down"), ("input:0", "single_push"), ("input:1", "long_push"),
                                 ("input:0", "single_push"), ("input:0", "double_push")]:
            self.notify("NotifyEvent", {"events": [{"component": component, "event": event}]})
        self.assertEqual(self.take("reports"), [["it", "single"], ["it", "single"], ["it", "double"]])

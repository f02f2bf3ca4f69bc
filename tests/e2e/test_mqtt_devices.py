"""Devices whose topics the house spells out, on a real broker."""

from broker import BrokerCase
from harness import wait_until


class Reading(BrokerCase):
    def assert_reads(self, keys, readings):
        """Each payload, in turn, leaves the device in the state beside it."""
        self.serve({"it": {"topic": "it", **keys}})
        for payload, state in readings:
            with self.subTest(payload=payload):
                self.say("it", payload)
                self.assert_shows("it", state=state)

    def test_plain_payloads(self):
        self.assert_reads({}, [("ON", True), ("off", False), ("true", True), ("21.5", 21.5), (" -3 ", -3),
                               ("unavailable", None), ("rinsing", "rinsing"), ("null", None), ("0", 0), ("nan", None),
                               ('{"state": "ON"}', True), ("", None)])

    def test_words_of_its_own_for_on_and_off(self):
        self.assert_reads({"payload_on": "1", "payload_off": "shut"}, [("1", True), ("shut", False)])

    def test_text_stays_text(self):
        self.assert_reads({"kind": "text"}, [("ON", "ON"), ("007", "007"), ("1.50", "1.50"), ("Küche", "Küche")])

    def test_a_binary_device_is_never_on_because_of_a_word_that_it_does_not_know(self):
        self.serve({"door": {"topic": "door", "payload_on": "open", "payload_off": "closed"}})
        self.say("door", "closed")
        self.say("door", "tampered")
        self.assertIsNot(self.evaluate("door ? true : false"), True)
        self.server.wait_for_log("tampered")

    def test_a_null_member_is_unknown_and_a_missing_one_changes_nothing(self):
        self.assert_reads({"value": "payload.air.tenths / 10"}, [
            ({"air": {"tenths": 215}}, 21.5), ({"battery": 90}, 21.5), ({"air": {}}, 21.5),
            ({"air": {"tenths": None}}, None), ({"air": {"tenths": 0}}, 0), ({"air": None}, None)])

    def test_a_missing_member_is_no_zero_however_it_is_named(self):
        formulas = ["payload['t'] / 10", 'payload["t"] / 10', "payload?.t / 10", 'payload.in["t"] / 10',
                    "payload.list[1] / 10", "payload.t / 10 + payload.offset"]
        self.serve({f"d{at}": {"topic": "it", "value": formula} for at, formula in enumerate(formulas)})
        self.say("it", {"t": 215, "in": {"t": 215}, "list": [0, 215], "offset": 0})
        self.assertEqual(self.evaluate("each it in watched: it.state"), [21.5] * len(formulas))
        self.say("it", {"in": {}, "list": [0], "offset": 0})
        self.assertEqual([formula for formula, state in zip(formulas, self.evaluate("each it in watched: it.state"))
                          if state not in (21.5, None)], [])

    def test_a_missing_member_is_no_zero_beside_one_that_is_there(self):
        self.serve({"air": {"topic": "air", "value": "{state: payload.t / 10, humidity: payload.h / 10}"}})
        self.say("air", {"t": 215, "h": 480})
        self.assert_shows("air", state=21.5, humidity=48)
        self.say("air", {"h": 500})
        self.assert_shows("air", state=21.5, humidity=50)
        self.say("air", {"t": 220})
        self.assert_shows("air", state=22, humidity=50)

    def test_the_members_of_a_json_payload_are_attributes(self):
        payload = {"state": "ON", "battery": 80, "name": "Impostor", "wifi": {"rssi": -60}}
        self.serve({"door": {"topic": "door", "class": "door", "name": "Back door"}})
        self.say("door", payload)
        self.assert_shows("door", state=True, battery=80, name="Back door", raw=payload, **{"class": "door"})

    def test_a_topic_may_be_a_filter_and_the_value_may_read_it(self):
        self.serve({"last_room": {"topic": "rooms/+/motion", "value": 'split(topic, "/")[1]'}})
        self.say("rooms/attic/motion", "ON")
        self.say("rooms/hall/light", "ON")
        self.assert_shows("last_room", state="attic")

    def test_each_live_message_of_a_button_is_a_press_and_a_retained_one_is_none(self):
        self.client.publish("bell", "long", retain=True)
        self.serve({"bell": {"topic": "bell", "kind": "button"}})
        self.assert_no_event()
        for payload in ("short", "short", "", "long"):
            self.say("bell", payload)
        self.assertEqual(self.take("reports"), [["bell", "short"], ["bell", "short"], ["bell", "long"]])

    def test_a_malformed_message_is_named_once_and_changes_nothing(self):
        self.serve({"lux": {"topic": "lux", "value": "payload.lux"}, "plain": {"topic": "plain"},
                    "bare": {"topic": "bare"}, "big": {"topic": "big"}})
        self.say("lux", {"lux": 12})
        self.take("reports")
        for payload in ('{"lux": 1', b"\xff\xfe\0", "[" * 5000):
            self.say("lux", payload)
        self.say("plain", '{"state": ')
        self.say("bare", {"temperature": 20})
        self.say("big", "9" * (8 * 2**20 + 1))
        self.server.wait_for_log("big: a message of more than 8 MiB was dropped")
        self.assertIn("plain on plain: the payload is no state", self.server.log)
        self.assertIn('bare on bare: the payload has no "state"; say what to read with `value`', self.server.log)
        self.assertEqual(self.server.log.count("lux on lux: the payload is not a JSON object"), 1)
        self.assertEqual(self.evaluate("each it in watched: it.state"), [12, None, None, None])
        self.assert_no_event()


class Commanding(BrokerCase):
    def test_payloads_of_commands(self):
        devices = {"plain": {}, "worded": {"payload_on": "1", "payload_off": "0"}, "dimmer": {"kind": "dimmer"},
                   "number": {"kind": "number"}, "mode": {"kind": "select", "options": ["eco", "boost"]},
                   "shaped": {"kind": "dimmer", "command": "{on: state, level: setting.brightness * 2.5}"}}
        self.serve({name: {"command_topic": name, **keys} for name, keys in devices.items()})
        for name, setting in [("plain", True), ("plain", False), ("worded", True), ("worded", False), ("number", 2.5),
                              ("mode", "boost"), ("dimmer", {"brightness": 40}), ("shaped", {"brightness": 40})]:
            self.order(name, setting)
        self.assertEqual([self.sent(name) for name in ("plain", "worded", "number", "mode")],
                         [["ON", "OFF"], ["1", "0"], ["2.5"], ["boost"]])
        self.assertEqual(self.sent_json("dimmer"), [{"state": "ON", "brightness": 40}])
        self.assertEqual(self.sent_json("shaped"), [{"on": True, "level": 100}])
        self.assertEqual(self.broker.retained("#"), {})

    def test_the_state_waits_for_the_device_and_a_command_is_tried_again(self):
        self.client.publish("pump", "OFF", retain=True)
        self.serve({"pump": {"topic": "pump", "command_topic": "pump/set", "retry": 1, "confirm_within": "100ms"}},
                   qos=1)
        self.order("pump", True)
        self.server.wait_for_alert("pump")
        self.assertEqual(self.sent("pump/set"), ["ON", "ON"])
        self.assertEqual({message.qos for message in self.client.heard if message.topic == "pump/set"}, {1})
        self.assert_shows("pump", state=False)

    def test_a_device_that_has_not_reported_takes_commands_only_with_an_initial_state(self):
        self.serve({"silent": {"topic": "a", "command_topic": "a/set"}, "sensor": {"topic": "c", "initial": False},
                    "known": {"topic": "b", "command_topic": "b/set", "initial": False}})
        self.assertIn("unavailable", self.server.get("entity/silent/perform/turn_on").json["error"])
        self.assertGreaterEqual(self.server.get("entity/sensor/perform/turn_on").status, 400)
        self.order("known", True)
        self.assertEqual((self.sent("a/set"), self.sent("b/set")), ([], ["ON"]))

    def test_an_assumed_device_gets_its_first_command_whatever_it_is_and_is_remembered(self):
        self.serve({"fan": {"command_topic": "fan"}})
        for state in (False, False, True):
            self.order("fan", state)
        self.assertEqual(self.sent("fan"), ["OFF", "ON"])
        self.assertEqual(self.take("changes"), [["fan", True]])
        self.server.stop()
        self.run_again()
        self.assert_shows("fan", state=True)
        self.assertEqual(self.sent("fan"), ["OFF", "ON"])
        self.assertEqual(self.take("changes"), [])

    def test_keep_does_not_trust_the_first_guess_about_an_assumed_device(self):
        self.serve({"fan": {"command_topic": "fan"}}, "keep: {fan: [{state: off}]}")
        self.assertEqual(self.sent("fan"), ["OFF"])

    def test_an_assumed_button_sends_each_press(self):
        self.serve({"gate": {"command_topic": "gate", "kind": "button", "payload_on": "PULSE"}})
        self.server.perform("gate", "press")
        self.server.perform("gate", "press")
        self.assertEqual(self.sent("gate"), ["PULSE", "PULSE"])


class Presence(BrokerCase):
    def test_a_silent_sensor_expires_and_its_return_is_no_change(self):
        self.serve({"air": {"topic": "air", "expire_after": "200ms"}})
        for _ in range(2):
            self.say("air", "21")
            self.expect("air", state=None, available=False)
        self.assertEqual((self.take("changes"), self.take("reports")), ([], [["air", 21], ["air", 21]]))

    def test_a_retained_value_does_not_revive_a_sensor_that_has_expired(self):
        self.serve({"air": {"topic": "air", "expire_after": "1s"}})
        self.say("air", "21", retain=True)
        self.expect("air", state=None)
        self.restart_broker({"air": "21"})
        self.assert_shows("air", state=None)

    def test_availability(self):
        self.client.publish("plug", "ON", retain=True)
        self.client.publish("plug/status", "offline", retain=True)
        self.serve({"plug": {"topic": "plug", "availability_topic": "plug/status"}})
        self.assert_shows("plug", state=None)
        for payload, state in [("Online", True), ({"state": "offline"}, None), ("1", True), ("asleep", True),
                               ("false", None)]:
            self.say("plug/status", payload)
            self.assert_shows("plug", state=state)
        self.server.wait_for_log('"asleep" is neither online nor offline')
        self.assert_no_event()
        self.say("plug", "OFF")
        self.assert_shows("plug", state=False)

    def test_values_that_the_broker_does_not_keep_stand_after_an_outage_and_a_restart(self):
        self.serve({"air": {"topic": "air"}})
        self.say("air", {"state": 21, "battery": 50})
        self.take("reports")
        self.restart_broker()
        self.assert_shows("air", state=21, battery=50)
        self.server.stop()
        self.run_again()
        self.assert_shows("air", state=21, battery=50)
        self.assert_no_event()

    def test_every_retained_state_is_there_when_a_large_house_has_caught_up(self):
        for number in range(1200):
            self.client.publish(f"meter/{number}", number, retain=True)
        self.serve({f"m{number}": {"topic": f"meter/{number}"} for number in range(1200)}, """
            variables: {total: {}}
            rules: {add_up: {on: start, then: [script: total = sum(watched)]}}
            """, qos=1)
        self.assertEqual(self.server.value("total"), sum(range(1200)))


class Reloading(BrokerCase):
    def test_devices_come_and_go_on_one_connection(self):
        self.client.publish("air", {"t": 20, "h": 50}, retain=True)
        warmth = {"topic": "air", "value": "payload.t"}
        self.serve({"warmth": warmth, "old": {"topic": "old"}})
        self.say("air", {"t": 21, "h": 55})
        self.take("changes"), self.take("reports")
        self.write_hub({"warmth": warmth, "damp": {"topic": "air", "value": "payload.h"}})
        wait_until(lambda: self.exists("damp"), "the reload")
        self.expect("damp", state=50)
        self.assert_shows("warmth", state=21)
        self.assertFalse(self.exists("hub>old"))
        self.say("old", "ON")
        self.assert_no_event()
        self.assertEqual(self.server.log.count("hub: connected to"), 1)

    def test_other_settings_make_a_new_connection_and_no_event(self):
        devices = {"door": {"topic": "door"}}
        self.serve(devices)
        self.say("door", "ON")
        self.take("reports")
        self.write_hub(devices, protocol="5")
        self.server.wait_for_log("hub: connected to", 2)
        self.settle()
        self.assertIn("(p5, ", self.broker.log)
        self.assert_shows("door", state=True)
        self.assert_no_event()


class Checking(BrokerCase):
    def test_mistakes_are_load_errors(self):
        for device, adapter, message in [
                ({"topic": "a/#/b"}, {}, "is not a topic"),
                ({"command_topic": "a/+"}, {}, "is not a topic"),
                ({"topic": "a", "value": "paylod.x"}, {}, "payload"),
                ({"topic": "a", "command": "state"}, {}, "a command needs a command_topic"),
                ({"tasmota": "a", "topic": "b"}, {}, 'does not go with "tasmota"'),
                ({"tasmota": "a", "channel": 0}, {}, "a channel is from 1 to 32"),
                ("hub>Hall lamp", {}, "zigbee2mqtt: true"),
                ({"topic": "a"}, {"url": "http://127.0.0.1"}, "must start with mqtt:// or mqtts://"),
                ({"topic": "a"}, {"ca_file": "/ca.pem"}, "ca_file is for an mqtts:// address"),
                ({"topic": "a"}, {"password": "secret"}, "a password needs a user"),
                ({"topic": "a"}, {"discovery": True}, "discovery shows what is exposed"),
                ({"topic": "a"}, {"expose": "nothing"}, "nothing")]:
            with self.subTest(message):
                self.write_hub({"it": device}, **adapter)
                self.assertRegex(self.command("check", self.house, status=1).stderr, rf"hub.yaml:1:\d+(?s:.*){message}")

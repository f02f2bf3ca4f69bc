"""Devices whose topics the house spells out, on a real broker."""

from broker import BrokerCase
from harness import wait_until


class Reading(BrokerCase):
    def test_a_topic_may_be_a_filter_and_the_value_may_read_it(self):
        self.serve({"last_room": {"topic": "rooms/+/motion", "value": 'split(topic, "/")[1]'}})
        self.say("rooms/attic/motion", "ON")
        self.say("rooms/hall/light", "ON")
        self.assert_shows("last_room", state="attic")

    def test_a_malformed_message_is_named_once_and_makes_its_device_unknown(self):
        self.serve({"lux": {"topic": "lux", "value": "payload.lux"}, "plain": {"topic": "plain"},
                    "bare": {"topic": "bare"}, "big": {"topic": "big"}})
        self.say("lux", {"lux": 12})
        self.assertEqual(self.take("reports"), [["lux", 12]])
        for payload in ('{"lux": 1', b"\xff\xfe\0", "[" * 5000):
            self.say("lux", payload)
        self.say("plain", '{"state": ')
        self.say("bare", {"temperature": 20})
        self.say("big", "9" * (8 * 2**20 + 1))
        self.server.wait_for_log("big: a message of more than 8 MiB was dropped")
        self.assertIn("plain on plain: the payload is no state", self.server.log)
        self.assertIn('bare on bare: the payload has no "state"; say what to read with `value`', self.server.log)
        self.assertEqual(self.server.log.count("lux on lux: the payload is not a JSON object"), 1)
        self.assertEqual(self.evaluate("each it in watched: it.state"), [None, None, None, None])
        self.assert_no_event()


class Commanding(BrokerCase):
    def test_the_state_waits_for_the_device_and_a_command_is_tried_again(self):
        self.client.publish("pump", "OFF", retain=True)
        self.serve({"pump": {"topic": "pump", "command_topic": "pump/set", "retry": 1, "confirm_within": "100ms"}},
                   qos=1)
        self.order("pump", True)
        self.server.wait_for_alert("pump")
        self.assertEqual(self.sent("pump/set"), ["ON", "ON"])
        self.assertEqual({message.qos for message in self.client.heard if message.topic == "pump/set"}, {1})
        self.assert_shows("pump", state=False)


class Presence(BrokerCase):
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
        self.assertEqual((self.take("changes"), self.take("reports")), ([["door", True]], [["door", True]]))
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
                ({"shelly": "shellies/a", "component": "rgbcct"}, {}, "has no component"),
                ({"topic": "a", "component": "input"}, {}, "a component is for shelly"),
                ({"topic": "a"}, {"url": "supervisor", "user": "me"}, "the Supervisor gives the user"),
                ("hub>Hall lamp", {}, "zigbee2mqtt: true"),
                ({"topic": "a"}, {"url": "http://127.0.0.1"}, "must start with mqtt:// or mqtts://"),
                ({"topic": "a"}, {"ca_file": "/ca.pem"}, "ca_file is for an mqtts:// address"),
                ({"topic": "a"}, {"password": "secret"}, "a password needs a user"),
                ({"topic": "a"}, {"discovery": True}, "discovery shows what is exposed"),
                ({"topic": "a"}, {"expose": "nothing"}, "nothing")]:
            with self.subTest(message):
                self.write_hub({"it": device}, **adapter)
                self.assertRegex(self.command("check", self.house, status=1).stderr, rf"hub.yaml:1:\d+(?s:.*){message}")

"""The real zigbee2mqtt must understand the simulated devices, or the tests that use them would prove nothing."""

import json

from zigbee.devices import BLIND, COLOR_BULB, CURTAIN, DOOR, LOCK, TUYA_VALVE, WHITE_BULB
from zigbee2mqtt_case import Zigbee2mqttCase


class RadioTest(Zigbee2mqttCase):
    devices = {"white": WHITE_BULB, "color": COLOR_BULB, "blind": BLIND, "lock": LOCK,
               "curtain": CURTAIN, "valve": TUYA_VALVE, "door": DOOR.with_options(retain=True)}
    groups = {"room": ["white", "color"]}
    settings = {"availability": {"enabled": True}}

    def published(self, name, member):
        """The member's values in the messages since the last call."""
        self.client.flush()
        values = [json.loads(payload).get(member) for payload in self.client.payloads(f"zigbee2mqtt/{name}")]
        self.client.heard.clear()
        return values

    def test_a_bulb_reports_levels_on_its_way(self):
        self.bridge.set("white", brightness=100)
        self.published("white", "brightness")
        self.bridge.set("white", brightness=160, transition=0.6)
        self.assertEqual(self.published("white", "brightness"), [160, 120, 140, 160])

    def test_a_paused_blind_travels_when_it_is_let_go(self):
        self.bridge.behave("blind", paused=True)
        self.bridge.set("blind", position=0)
        self.assertEqual(self.published("blind", "position"), [0])
        self.bridge.behave("blind")
        self.bridge.settle()
        self.assertEqual(self.published("blind", "position"), [75, 50, 25, 0])

    def test_a_curtain_tells_when_it_has_arrived(self):
        self.bridge.set("curtain", position=50)
        self.assertEqual(self.published("curtain", "running"), [True, False])

    def test_a_lock_locks_and_jams(self):
        self.bridge.set("lock", state="LOCK")
        self.assertEqual(self.published("lock", "action"), [None, "lock"])
        self.bridge.behave("lock", jammed=True)
        self.bridge.set("lock", state="UNLOCK")
        self.assertEqual(self.published("lock", "lock_state"), ["not_fully_locked"])

    def test_a_valve_rounds_its_setpoint(self):
        self.bridge.report_data_points("valve")
        self.assertEqual(self.published("valve", "local_temperature")[-1], 19)
        self.bridge.set("valve", current_heating_setpoint=21.3)
        self.assertEqual(self.bridge.frames("valve"), [("manuSpecificTuya", "dataRequest", {2: 213})])
        self.assertEqual(self.published("valve", "current_heating_setpoint"), [21.5])

    def test_the_members_of_a_group_recall_its_scenes(self):
        self.bridge.set("room", brightness=200)
        self.bridge.set("room", scene_store=1)
        self.bridge.set("room", scene_add={"ID": 2, "state": "ON", "brightness": 20})
        for scene, brightness in ((2, 20), (1, 200)):
            self.bridge.set("room", scene_recall=scene)
            self.bridge.get("color", "brightness")
            self.assertEqual(self.published("color", "brightness")[-1], brightness)
        self.assertEqual([frame.command for frame in self.bridge.frames("room")],
                         ["moveToLevelWithOnOff", "store", "remove", "add", "recall", "recall"])
        self.assertEqual(self.bridge.frames("color"), [])

    def test_a_kill_sets_the_cache_back_but_not_the_devices(self):
        self.bridge.set("white", state="ON")
        self.bridge.stop()
        self.bridge.start()
        self.bridge.set("white", state="OFF")
        self.bridge.kill()
        self.published("white", "state")
        self.bridge.start()
        self.bridge.get("white", "state")
        self.assertEqual(self.published("white", "state"), ["ON", "OFF"])

    def test_options_and_settings_reach_the_bridge(self):
        self.bridge.report("door", "genOnOff", onOff=1)
        retained = self.broker.retained("zigbee2mqtt/door/#")
        self.assertEqual({topic: json.loads(text) for topic, text in retained.items()},
                         {"zigbee2mqtt/door": {"contact": False, "linkquality": 120},
                          "zigbee2mqtt/door/availability": {"state": "online"}})

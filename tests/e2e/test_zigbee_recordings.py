"""A recorded zigbee2mqtt network, from the folder `mqtt` in the one that LAMPLIGHTER_RECORDINGS names.

The recordings are from Luligu's matterbridge-zigbee2mqtt, and the plug from itavero's homebridge-z2m. What is
expected here was read from them, by the rules of zigbee2mqtt's documentation.
"""

import json
import os
import pathlib
import re

from broker import BrokerCase

IDS = {"climate": "Climate sensor", "contact": "Contact sensor", "motion": "Motion sensor",
       "occupancy": "Occupancy sensor", "relay": "Aqara switch T1", "shutter": "Window shutter",
       "scenes": "Scenes button", "left": "Moes switch double/l1", "right": "Moes switch double/l2",
       "knob": "Smart button", "bulb": "Inrr RGBCTT light"}
DEVICES = {name: f"hub>{native}" for name, native in IDS.items()}


class Recorded(BrokerCase):
    def setUp(self):
        if not os.environ.get("LAMPLIGHTER_RECORDINGS"):
            self.skipTest("LAMPLIGHTER_RECORDINGS is not set")
        super().setUp()
        self.recordings = pathlib.Path(os.environ["LAMPLIGHTER_RECORDINGS"]) / "mqtt"
        self.messages = [(line["topic"], line["payload"]) for line in
                         map(json.loads, (self.recordings / "z2m-messages.jsonl").read_bytes().splitlines())]
        self.client.publish("zigbee2mqtt/bridge/devices", (self.recordings / "z2m-bridge-devices.json").read_bytes(),
                            retain=True)

    def replay(self):
        self.serve(DEVICES, zigbee2mqtt=True)
        self.client.publish_all(self.messages)
        self.settle()

    def test_every_device_appears_by_itself_with_its_class(self):
        self.write_hub(zigbee2mqtt=True)
        listed = re.findall(r'(?m)^  \w+: "hub>(.*)"  # .*, (\w+)$', self.command("entities", self.house).stdout)
        self.assertEqual(dict(listed), {
            "Climate sensor": "temperature", "Contact sensor": "door", "Motion sensor": "motion",
            "Occupancy sensor": "motion", "Aqara switch T1": "switch", "Window shutter": "cover",
            "Scenes button": "button", "Moes switch double/l1": "switch", "Moes switch double/l2": "switch",
            "Smart button": "button", "Inrr RGBCTT light": "light",
            "Aqara switch T1/scene/ON": "scene", "Aqara switch T1/scene/OFF": "scene"})

    def test_the_states_at_the_end(self):
        self.replay()
        self.assert_shows("climate", state=22.89, unit="°C", humidity=32.39, pressure=1005.1, battery=37)
        self.assert_shows("contact", state=False, battery=77, vendor="Aqara", model="MCCGQ11LM")
        self.assert_shows("motion", state=None)
        self.assert_shows("occupancy", state=True, illuminance=239, battery=100)
        self.assert_shows("relay", state=False, power=0, voltage=234.76, energy=0)
        self.assert_shows("shutter", state=True, position=100, moving="STOP")
        self.assert_shows("left", state=False)
        self.assert_shows("right", state=False)
        self.assert_shows("bulb", state=False, brightness=0, color_temp=3333)
        self.assert_shows("knob", battery=98)
        self.assertNotIn("warning", self.server.log)

    def test_the_changes_and_presses_on_the_way(self):
        self.replay()
        changes, reports = self.take("changes"), self.take("reports")
        self.assertEqual({name: [state for each, state in changes if each == name]
                          for name in IDS if name not in ("scenes", "knob")}, {
            "climate": [22.66, 22.89], "contact": [True, False], "motion": [], "relay": [True, False],
            "occupancy": [True, False, True, False, True, False, True], "left": [True, False], "right": [True, False],
            "bulb": [True, False], "shutter": [True]})
        self.assertEqual([report for report in reports if report[0] in ("scenes", "knob")], [
            ["scenes", "single"], ["scenes", "double"], ["scenes", "hold"], ["scenes", "release"],
            ["knob", "brightness_move_to_level"]])

    def test_commands(self):
        self.replay()
        self.order("bulb", {"brightness": 50, "color_temp": 2500})
        self.order("right", True)
        self.order("shutter", {"position": 30})
        self.order("shutter", False)
        self.assertEqual(self.sent_json("zigbee2mqtt/Inrr RGBCTT light/set"),
                         [{"state": "ON", "brightness": 127, "color_temp": 400}])
        self.assertEqual(self.sent_json("zigbee2mqtt/Moes switch double/set"), [{"state_l2": "ON"}])
        self.assertEqual(self.sent_json("zigbee2mqtt/Window shutter/set"), [{"position": 30}, {"state": "CLOSE"}])

    def test_the_plug(self):
        exposes = json.loads((self.recordings / "z2m-exposes-plug.json").read_bytes())
        self.client.publish("zigbee2mqtt/bridge/devices",
                            [{"friendly_name": "Plug", "definition": {"exposes": exposes}}], retain=True)
        self.serve({"plug": "hub>Plug", "watts": "hub>Plug/power", "locked": "hub>Plug/child_lock"}, zigbee2mqtt=True)
        self.say("zigbee2mqtt/Plug", {"state": "ON", "power": 1850, "energy": 12.4, "child_lock": "UNLOCK"})
        self.assert_shows("plug", state=True, power=1850, energy=12.4, child_lock=False, **{"class": "switch"})
        self.assert_shows("watts", state=1850, unit="W", **{"class": "power"})
        self.order("locked", True)
        self.order("plug", False)
        self.assertEqual(self.sent_json("zigbee2mqtt/Plug/set"), [{"child_lock": "LOCK"}, {"state": "OFF"}])

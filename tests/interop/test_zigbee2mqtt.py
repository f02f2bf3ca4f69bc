"""The MQTT adapter against the real zigbee2mqtt: from a command to the radio's frames, and from a frame to an event."""

from zigbee.devices import BUTTON, DOOR, THERMOMETER, WHITE_BULB
from zigbee2mqtt_case import Zigbee2mqttCase


class EverydayDevicesTest(Zigbee2mqttCase):
    devices = {"Hall lamp": WHITE_BULB, "Back door": DOOR, "Cellar air": THERMOMETER, "Bedside button": BUTTON}

    def serve_lamp(self):
        self.bridge.set("Hall lamp", state="OFF")
        self.bridge.forget_frames()
        self.serve({"lamp": "hub>Hall lamp"})
        self.expect("lamp", state=False)

    def test_a_bulb_is_asked_for_its_state_and_sent_nothing_else(self):
        self.bridge.set("Hall lamp", state="ON")
        self.bridge.forget_frames()
        self.serve({"lamp": "hub>Hall lamp"})
        self.expect("lamp", state=True, vendor="IKEA", model="LED1545G12")
        self.assertIn(("genOnOff", "read", ["onOff"]), self.bridge.frames("Hall lamp", reads=True))
        self.assertEqual(self.bridge.frames("Hall lamp"), [])

    def test_a_bulb_is_turned_on_and_off(self):
        self.serve_lamp()
        for state in (True, False):
            self.order("lamp", state)
            self.settle()
            self.assert_shows("lamp", state=state)
        self.assertEqual(self.bridge.frames("Hall lamp"), [("genOnOff", "on", {}), ("genOnOff", "off", {})])

    def test_brightness_and_transition_reach_the_radio_in_its_units(self):
        self.serve_lamp()
        self.order("lamp", {"brightness": 50, "transition": 0.6})
        self.settle()
        (cluster, command, payload), = self.bridge.frames("Hall lamp")
        self.assertEqual((cluster, command, payload["level"], payload["transtime"]),
                         ("genLevelCtrl", "moveToLevelWithOnOff", 127, 6))
        self.assert_shows("lamp", state=True, brightness=50)

    def test_a_door_is_on_while_it_is_open(self):
        self.serve({"door": "hub>Back door"})
        self.bridge.report("Back door", "genOnOff", onOff=0)
        self.take("changes")
        self.assert_shows("door", state=False)
        self.bridge.report("Back door", "genOnOff", onOff=1)
        self.assertEqual(self.take("changes"), [["door", True]])

    def test_a_thermometer_reports(self):
        self.serve({"air": "hub>Cellar air"})
        self.bridge.report("Cellar air", "msTemperatureMeasurement", measuredValue=-350)
        self.bridge.report("Cellar air", "msRelativeHumidity", measuredValue=6125)
        self.expect("air", state=-3.5, humidity=61.25)

    def test_each_press_of_a_button_is_reported(self):
        self.serve({"button": "hub>Bedside button"})
        for command in ("on", "on", "off"):
            self.bridge.command("Bedside button", "genOnOff", command)
        self.assertEqual(self.take("reports"), [["button", "on"], ["button", "on"], ["button", "off"]])

    def test_devices_are_unknown_while_the_bridge_is_away(self):
        self.serve({"lamp": "hub>Hall lamp", "door": "hub>Back door"})
        self.bridge.set("Hall lamp", state="OFF")
        self.bridge.report("Back door", "genOnOff", onOff=1)
        for leave in (self.bridge.stop, self.bridge.kill):
            with self.subTest(leave.__name__):
                self.take("changes")
                leave()
                self.expect("lamp", state=None)
                self.expect("door", state=None)
                self.bridge.start()
                self.expect("lamp", state=False)
                self.expect("door", state=True)
                self.assertEqual(self.take("changes"), [])
        self.order("lamp", True)
        self.settle()
        self.assertEqual(self.bridge.frames("Hall lamp")[-1], ("genOnOff", "on", {}))

    def test_a_bulb_is_controlled_after_the_broker_has_lost_everything(self):
        self.serve_lamp()
        self.restart_broker()
        self.expect("lamp", state=False)
        self.order("lamp", True)
        self.assertEqual(self.bridge.wait_for_frames("Hall lamp"), [("genOnOff", "on", {})])

"""The real zigbee2mqtt announces its devices as it would to Home Assistant, and the MQTT adapter reads that."""

import peers  # noqa: F401 (puts the harness on the path, so it comes first)
from harness import wait_until
from zigbee.devices import BLIND, BUTTON, COLOR_BULB, DOOR, LOCK, PLUG, SASWELL_VALVE, THERMOMETER, WHITE_BULB
from zigbee2mqtt_case import Zigbee2mqttCase


class AnnouncedDevicesTest(Zigbee2mqttCase):
    devices = {"Lamp": COLOR_BULB, "Plug": PLUG, "Blind": BLIND, "Lock": LOCK, "Valve": SASWELL_VALVE, "Door": DOOR,
               "Air": THERMOMETER, "Button": BUTTON, "Left": WHITE_BULB, "Right": WHITE_BULB}
    groups = {"Room": ["Left", "Right"]}
    settings = {"homeassistant": {"enabled": True}}

    def setUp(self):
        super().setUp()
        # The bridge announces nothing in its first five seconds, and its groups last.
        wait_until(lambda: len(self.broker.retained("homeassistant/light/#")) == 4, "the announcements")

    def announced(self, component, name, part=None):
        return f"hub>{component}.{self.bridge.address(name)}_{part or component}"

    def serve_announced(self, **devices):
        self.serve(devices, zigbee2mqtt=False, read_discovery=True)

    def tearDown(self):
        self.assertEqual(self.server.alerts(), [])
        self.assertNotIn(" warning ", self.server.log)

    def test_a_light_takes_commands_and_reports(self):
        self.serve_announced(lamp=self.announced("light", "Lamp"))
        self.assert_shows("lamp", **{"class": "light"}, state=None, reachable=True)
        self.carry_out("lamp", brightness=50)
        self.assertEqual(self.bridge.frames("Lamp")[0].payload["level"], 127)
        self.carry_out("lamp", color_temp=2500)
        self.assertEqual(self.bridge.frames("Lamp")[-1].payload["colortemp"], 400)
        self.assert_shows("lamp", state=True, brightness=50, color_mode="white", color_temp=2500)
        self.carry_out("lamp", color="#0000ff")
        self.assertEqual(self.commands("Lamp")[-1], "moveToColor")
        self.assert_shows("lamp", color_mode="color")
        self.bridge.report("Lamp", "genOnOff", onOff=0)
        self.expect("lamp", state=False, last_actor="person")

    def test_a_group_that_is_partly_on_is_still_turned_on(self):
        self.serve_announced()
        room, = (entity["canonical_id"] for entity in self.server.call("entities") if entity["name"] == "Room")
        self.bridge.set("Left", state="ON")
        self.expect(room, state=True)
        self.carry_out(room, state=True)
        self.assertEqual(self.commands("Room"), ["on"])

    def test_a_plug_takes_commands_and_reports(self):
        self.serve_announced(plug=self.announced("switch", "Plug"))
        for state in (True, False):
            self.carry_out("plug", state=state)
            self.assert_shows("plug", **{"class": "switch"}, state=state)
        self.assertEqual(self.commands("Plug"), ["on", "off"])
        self.bridge.report("Plug", "genOnOff", onOff=1)
        self.expect("plug", state=True)

    def test_a_cover_takes_commands_and_reports(self):
        self.serve_announced(blind=self.announced("cover", "Blind"))
        self.carry_out("blind", position=25)
        self.assert_shows("blind", **{"class": "cover"}, state=True, position=25)
        self.carry_out("blind", state=False)
        self.assert_shows("blind", state=False, position=0)
        self.carry_out("blind", stop=True)
        self.assertEqual(self.commands("Blind"), ["goToLiftPercentage", "downClose", "stop"])
        self.bridge.report("Blind", "closuresWindowCovering", currentPositionLiftPercentage=0)
        self.expect("blind", state=True, position=100)

    def test_a_lock_takes_commands_and_reports(self):
        self.serve_announced(lock=self.announced("lock", "Lock"))
        for state in (True, False):
            self.carry_out("lock", state=state)
            self.assert_shows("lock", **{"class": "lock"}, state=state)
        self.assertEqual(self.commands("Lock"), ["lockDoor", "unlockDoor"])
        self.bridge.report("Lock", "closuresDoorLock", lockState=1)
        self.expect("lock", state=True)

    def test_a_thermostat_takes_commands_and_reports(self):
        self.serve_announced(valve=self.announced("climate", "Valve"))
        self.bridge.report_data_points("Valve")
        self.expect("valve", **{"class": "climate"}, state="heat", setpoint=20, temperature=19, min=5, max=30)
        self.carry_out("valve", setpoint=21.5)
        self.carry_out("valve", state="off")
        self.assertEqual([frame.payload for frame in self.bridge.frames("Valve")][:2], [{103: 215}, {101: False}])
        self.assert_shows("valve", state="off", setpoint=21.5)

    def test_sensors_report(self):
        self.serve_announced(door=self.announced("binary_sensor", "Door", "contact"),
                             air=self.announced("sensor", "Air", "temperature"),
                             damp=self.announced("sensor", "Air", "humidity"))
        self.bridge.report("Air", "msTemperatureMeasurement", measuredValue=-350)
        self.expect("air", **{"class": "temperature"}, state=-3.5, unit="°C")
        self.assert_shows("damp", state=None)
        self.bridge.report("Air", "msRelativeHumidity", measuredValue=6125)
        self.expect("damp", state=61.25)
        for is_open in (True, False):
            self.bridge.report("Door", "genOnOff", onOff=int(is_open))
            self.expect("door", **{"class": "door"}, state=is_open)

    def test_a_button_is_announced_by_its_first_press_and_reports_the_next(self):
        self.serve_announced()
        button = self.announced("event", "Button", "action_on")
        self.bridge.command("Button", "genOnOff", "on")
        wait_until(lambda: self.exists(button), "the button to appear")
        self.server.stop()
        self.serve_announced(button=button)
        for command in ("on", "off", "on"):
            self.bridge.command("Button", "genOnOff", command)
        self.assertEqual([name for name, _ in self.take("reports")], ["button"] * 2)

    def test_devices_are_out_of_reach_while_the_bridge_is_away(self):
        self.serve_announced(plug=self.announced("switch", "Plug"))
        self.bridge.set("Plug", state="ON")
        self.expect("plug", state=True)
        self.take("changes")
        self.bridge.stop()
        self.expect("plug", state=None, reachable=False)
        self.bridge.start()
        self.expect("plug", state=True)
        self.assertEqual(self.take("changes"), [])

    def test_the_stale_cache_of_a_bridge_that_crashed_does_not_open_a_door(self):
        self.bridge.report("Door", "genOnOff", onOff=1)
        self.bridge.stop()
        self.bridge.start()
        self.serve_announced(door=self.announced("binary_sensor", "Door", "contact"))
        self.bridge.report("Door", "genOnOff", onOff=0)
        self.take("changes")
        self.bridge.kill()
        self.bridge.start()
        self.assertEqual(self.take("changes"), [])

    def test_nothing_appears_twice_when_the_bridge_is_also_read_directly(self):
        self.serve(read_discovery=True)
        entities = {entity["id"] for entity in self.server.call("entities") if entity["controller_id"] == "hub"}
        self.assertEqual(entities, {"system", "Lock/action", *self.devices, *self.groups})

"""pyvera, a client written for real hubs, must be able to list, switch and follow the simulated Vera's devices."""

import json
import os
import pathlib
import subprocess
import sys
import unittest

import install

HERE = pathlib.Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "e2e"))

import vera_devices as vera  # noqa: E402
from vera_simulator import Vera  # noqa: E402


class PyveraTest(unittest.TestCase):
    maxDiff = None

    def connect(self, **options):
        self.hub = Vera(**options)
        self.addCleanup(self.hub.close)
        self.client = self.enterContext(subprocess.Popen(
            [install.pyvera_python(), HERE / "pyvera_client.py", self.hub.url], env={**os.environ, "no_proxy": "*"},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        self.addCleanup(self.client.kill)
        self.assertEqual(self.ask("client", "poll"), sorted(set(self.hub.devices) - {vera.ZWAVE_NETWORK}))

    def send(self, *request):
        print(json.dumps(request), file=self.client.stdin, flush=True)

    def receive(self):
        return json.loads(self.client.stdout.readline() or self.fail("pyvera has stopped"))

    def ask(self, *request):
        self.send(*request)
        return self.receive()

    def test_it_lists_each_category_as_its_own_class(self):
        self.connect()
        classes = {
            "VeraSwitch": [*vera.CELLS, vera.TRI_STATE, vera.VALVE, vera.RELAY, vera.PLUG, vera.SIREN],
            "VeraDimmer": [vera.FLOOR_LAMP, vera.DIMMER, vera.COLOR_BULB],
            "VeraLock": [vera.FRONT_DOOR, vera.DEADBOLT],
            "VeraCurtain": [vera.VIRTUAL_BLIND, vera.BLIND],
            "VeraGarageDoor": [vera.GARAGE],
            "VeraThermostat": [vera.THERMOSTAT, vera.HEAT_PUMP],
            "VeraSceneController": [vera.VIRTUAL_KEYPAD, vera.KEYPAD],
            "VeraBinarySensor": [vera.MOTION, vera.DOOR, vera.LEAK, vera.SMOKE, vera.CARBON_MONOXIDE],
            "VeraSensor": [vera.THERMOMETER, vera.TANK, vera.HYGROMETER, vera.LIGHT_SENSOR, vera.UV_SENSOR, vera.METER],
            "VeraDevice": [vera.SWITCHBOARD_PARENT, vera.TYPED_PLUGIN, vera.UNTYPED_PLUGIN],
        }
        listing = self.ask("client", "listing")
        del listing[str(vera.ZWAVE_NETWORK)]
        self.assertEqual(listing, {str(number): [name, self.hub.devices[number].name]
                                   for name, numbers in classes.items() for number in numbers})

    def test_it_reads_their_values(self):
        self.connect()
        for number, member, value in [
            (vera.THERMOMETER, "temperature", "20.5"), (vera.HYGROMETER, "humidity", "48"),
            (vera.LIGHT_SENSOR, "light", "120"), (vera.METER, "power", "412.5"), (vera.METER, "energy", "1830.0400"),
            (vera.MOTION, "battery_level", "87"), (vera.MOTION, "is_tripped", False), (vera.MOTION, "room_id", 3),
            (vera.DEADBOLT, "is_locked", True), (vera.DEADBOLT, "get_pin_codes", [["1", "Guest", "4711"]]),
            (vera.COLOR_BULB, "get_color", [255, 255, 255]), (vera.THERMOSTAT, "get_current_goal_temperature", 21),
            (vera.HEAT_PUMP, "get_current_goal_temperature", 25), (vera.THERMOSTAT, "get_hvac_mode", "HeatOn"),
            (vera.KEYPAD, "get_last_scene_id", "1"), ("scene", "name", "Evening"),
        ]:
            with self.subTest(number, member=member):
                self.assertEqual(self.ask(number, member), value)

    def test_its_commands_move_the_devices(self):
        self.connect()
        for request, variable, value in [
            ((vera.CELLS[0], "switch_on"), (vera.SWITCH, "Status"), "1"),
            ((vera.CELLS[0], "switch_off"), (vera.SWITCH, "Status"), "0"),
            ((vera.SIREN, "switch_on"), (vera.SWITCH, "Status"), "1"),
            ((vera.GARAGE, "switch_on"), (vera.SWITCH, "Status"), "1"),
            ((vera.DIMMER, "set_brightness", 102), (vera.DIMMING, "LoadLevelStatus"), "40"),
            ((vera.COLOR_BULB, "set_color", [1, 2, 3]), (vera.COLOR, "CurrentColor"), "0=0,1=0,2=1,3=2,4=3"),
            ((vera.BLIND, "open"), (vera.DIMMING, "LoadLevelStatus"), "100"),
            ((vera.DEADBOLT, "unlock"), (vera.LOCK, "Status"), "0"),
            ((vera.THERMOSTAT, "set_temperature", 22.5), (vera.SETPOINT, "CurrentSetpoint"), "22.5"),
            ((vera.HEAT_PUMP, "set_temperature", 24), (vera.COOL_SETPOINT, "CurrentSetpoint"), "24"),
            ((vera.THERMOSTAT, "turn_off"), (vera.HVAC_MODE, "ModeStatus"), "Off"),
            ((vera.THERMOSTAT, "fan_on"), (vera.HVAC_FAN, "Mode"), "ContinuousOn"),
        ]:
            with self.subTest(request):
                self.assertNotEqual(self.hub.get(request[0], *variable), value)
                self.ask(*request)
                self.assertEqual(self.hub.get(request[0], *variable), value)
        self.ask("scene", "activate")
        self.assertEqual(self.hub.get(vera.FLOOR_LAMP, vera.DIMMING, "LoadLevelStatus"), "25")

    def test_a_held_poll_brings_just_what_changed(self):
        self.connect()
        self.send("client", "poll")
        self.hub.wait_until_followed()
        with self.hub.at_once():
            self.hub.switch(vera.PLUG, True)
            self.hub.write(vera.MOTION, vera.SECURITY, "Tripped", 1)
        self.assertEqual(self.receive(), [vera.MOTION, vera.PLUG])
        self.assertEqual([self.ask(vera.PLUG, "is_switched_on"), self.ask(vera.MOTION, "is_tripped")], [True, True])

    def test_it_waits_for_a_slow_job(self):
        self.connect()
        self.hub.slow_jobs = True
        self.ask(vera.PLUG, "switch_on")
        self.assertEqual((self.ask("client", "poll"), self.hub.is_on(vera.PLUG)), ([], False))
        self.hub.finish_jobs()
        self.assertEqual((self.ask("client", "poll"), self.hub.is_on(vera.PLUG)), ([vera.PLUG], True))

    def test_it_recovers_from_a_reload(self):
        self.connect()
        self.send("client", "poll")
        self.hub.wait_until_followed()
        self.hub.stop()
        self.assertIsNone(self.receive())
        self.hub.switch(vera.PLUG, True)
        self.hub.start(lower_counters=True)
        self.assertIn(vera.PLUG, self.ask("client", "poll"))
        self.assertTrue(self.ask(vera.PLUG, "is_switched_on"))

    def test_it_follows_the_dialect_of_openluup_too(self):
        self.connect(like_openluup=True)
        self.ask(vera.CELLS[0], "switch_on")
        self.hub.switch(vera.CELLS[1], True)
        self.assertIn(vera.CELLS[1], self.ask("client", "poll"))
        self.assertEqual([self.hub.is_on(vera.CELLS[0]), self.ask(vera.CELLS[1], "is_switched_on")], [True, True])


if __name__ == "__main__":
    unittest.main()

"""The Vera adapter on the simulated hub: a whole house in each dialect, the listings, and the usual pace.

tests/adapters/transcripts/vera has the cases for each category and action.
"""

import itertools
import json

import vera_devices as vera
from vera_case import VeraCase, name_of
from vera_simulator import Action


def target(number, value):
    return Action(number, vera.SWITCH, "SetTarget", {"newTargetValue": str(value)})


CALM = {"state": False, "armed": False, "battery": 87}
AT_FIRST = {
    vera.SWITCHBOARD_PARENT: {"available": True, "class": None},
    **{number: {"state": False, "class": "switch", "name": f"Cell {cell}", "area": "Game Room"}
       for cell, number in enumerate(vera.CELLS)},
    vera.FLOOR_LAMP: {"state": False, "class": "light", "brightness": 0, "area": "Living Room"},
    vera.FRONT_DOOR: {"state": False, "class": "lock"},
    vera.TRI_STATE: {"state": False, "class": "switch", "area": None, "void": None},
    vera.VIRTUAL_BLIND: {"state": False, "class": "cover", "position": 0},
    vera.VALVE: {"state": False, "class": "valve"},
    vera.RELAY: {"state": False, "class": "switch"},
    vera.VIRTUAL_KEYPAD: {"available": True, "class": "button"},
    vera.PLUG: {"state": False, "class": "switch", "name": "Kettle / Toaster", "power": 0, "energy": 1.25},
    vera.DIMMER: {"state": False, "class": "light", "brightness": 0, "color": None},
    vera.COLOR_BULB: {"state": False, "class": "light", "color": "#ffffff"},
    vera.SIREN: {"state": False, "class": "siren"},
    vera.GARAGE: {"state": False, "class": "cover"},
    vera.MOTION: {**CALM, "class": "motion", "area": "Hall"},
    vera.DOOR: {**CALM, "class": "door"},
    vera.LEAK: {**CALM, "class": "leak"},
    vera.SMOKE: {**CALM, "class": "smoke"},
    vera.CARBON_MONOXIDE: {**CALM, "class": "co"},
    vera.THERMOSTAT: {"state": "heat", "class": "climate", "setpoint": 21, "temperature": 19.5, "fan_mode": "auto",
                      "unit": "°C", "options": ["off", "heat", "cool", "auto"]},
    vera.HEAT_PUMP: {"state": "cool", "setpoint": 25, "setpoint_low": 18, "setpoint_high": 25},
    vera.DEADBOLT: {"state": True, "class": "lock"},
    vera.BLIND: {"state": False, "class": "cover", "position": 0},
    vera.KEYPAD: {"state": 1, "class": "button"},
    vera.THERMOMETER: {"state": 20.5, "class": "temperature", "unit": "°C", "name": "Séjour Temperature"},
    vera.TANK: {"state": 73, "class": "sensor"},
    vera.HYGROMETER: {"state": 48, "class": "humidity", "unit": "%"},
    vera.LIGHT_SENSOR: {"state": 120, "class": "illuminance", "unit": "lx"},
    vera.UV_SENSOR: {"state": 3, "class": "uv", "illuminance": None},
    vera.METER: {"state": 412.5, "class": "power", "unit": "W", "energy": 1830.04},
    vera.TYPED_PLUGIN: {"state": 7, "class": "temperature"},
    vera.UNTYPED_PLUGIN: {"state": False, "class": "switch"},
    "housemode": {"state": "home", "class": "select", "options": ["home", "away", "night", "vacation"]},
    "scene_1": {"class": "scene", "name": "Evening", "area": "Living Room", "active": False},
}

SWITCHES = [vera.CELLS[0], vera.TRI_STATE, vera.VALVE, vera.RELAY, vera.PLUG, vera.SIREN, vera.GARAGE,
            vera.UNTYPED_PLUGIN]
ALARMS = [vera.MOTION, vera.DOOR, vera.LEAK, vera.SMOKE, vera.CARBON_MONOXIDE]

# (device, service, variable, value, the state that this gives)
NEWS = [
    *[(number, vera.SWITCH, "Status", 1, True) for number in SWITCHES],
    *[(number, vera.SECURITY, "Tripped", 1, True) for number in ALARMS],
    *[(number, vera.DIMMING, "LoadLevelStatus", 35, True)
      for number in (vera.FLOOR_LAMP, vera.DIMMER, vera.BLIND, vera.VIRTUAL_BLIND)],
    (vera.FRONT_DOOR, vera.LOCK, "Status", 1, True),
    (vera.DEADBOLT, vera.LOCK, "Status", 0, False),
    (vera.THERMOSTAT, vera.HVAC_MODE, "ModeStatus", "AutoChangeOver", "auto"),
    (vera.THERMOMETER, vera.TEMPERATURE, "CurrentTemperature", "-3.50", -3.5),
    (vera.TANK, vera.GENERIC, "CurrentLevel", "low", "low"),
    (vera.HYGROMETER, vera.HUMIDITY, "CurrentLevel", 61, 61),
    (vera.LIGHT_SENSOR, vera.LIGHT_LEVEL, "CurrentLevel", 0, 0),
    (vera.UV_SENSOR, vera.LIGHT_LEVEL, "CurrentLevel", 8, 8),
    (vera.METER, vera.ENERGY, "Watts", "2010.0", 2010),
]


class CategoriesTest(VeraCase):
    def check_reading(self):
        self.serve()
        self.assertEqual(set(self.hub.devices) - set(AT_FIRST), {vera.ZWAVE_NETWORK})
        for native_id, members in AT_FIRST.items():
            with self.subTest(native_id):
                self.assert_shows(native_id, members)
        self.assert_no_event()
        with self.hub.at_once():
            for number, service, variable, value, _ in NEWS:
                self.hub.write(number, service, variable, value)
            self.hub.set_mode(4)
        self.settle()
        expected = sorted([[name_of(number), state, "outside"] for number, *_, state in NEWS]
                          + [["housemode", "vacation", "outside"]])
        self.assertEqual(json.dumps(self.take("changes")), json.dumps(expected))
        self.assertEqual(self.take("reports"), [name for name, *_ in expected])
        self.assert_shows(vera.DIMMER, {"brightness": 35})
        self.assert_shows(vera.BLIND, {"position": 35})
        self.assert_shows(vera.MOTION, {"last_trip": 1000 * int(self.hub.get(vera.MOTION, vera.SECURITY, "LastTrip"))})

    def test_every_category_is_read_from_openluup(self):
        self.make_hub(like_openluup=True)
        self.check_reading()

    def test_also_when_every_number_is_text(self):
        self.make_hub().numbers = "text"
        self.check_reading()

    def test_also_when_values_are_bare_numbers(self):
        self.make_hub().numbers = "bare"
        self.check_reading()


class WholeHubTest(VeraCase):
    def setUp(self):
        super().setUp()
        self.make_hub()
        self.serve()

    def test_the_list_of_entities_has_no_door_codes(self):
        self.assertIn("4711,Guest", self.hub.get(vera.DEADBOLT, vera.LOCK, "PinCodes"))
        self.assertNotIn("4711,Guest", self.server.get("entities").text)

    def test_entities_lists_the_hub(self):
        listing = self.command("entities", self.house).stdout
        for native_id in (vera.PLUG, "housemode", "scene_1"):
            self.assertIn(f"vera>{native_id}", listing)


class PacingTest(VeraCase):
    def test_one_action_at_a_time_with_a_pause_after_each(self):
        self.make_hub(vera.small_house())
        self.serve(pace=None)
        for number in vera.CELLS[:4]:
            self.order(number, True)
        actions = self.hub.wait_for_actions(4)
        self.assertEqual(actions, [target(number, 1) for number in vera.CELLS[:4]])
        self.assertEqual(self.hub.most_open_actions, 1)
        # The program's clock counts whole milliseconds.
        self.assertGreater(min(second.at - first.at for first, second in itertools.pairwise(actions)), 0.098)

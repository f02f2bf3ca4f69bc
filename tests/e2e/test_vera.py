"""The Vera adapter on the simulated hub: what each category becomes, what is sent to it, and at what pace."""

import itertools
import json

import vera_devices as vera
from vera_case import VeraCase, name_of
from vera_simulator import Action


def target(number, value, service=vera.SWITCH):
    return Action(number, service, "SetTarget", {"newTargetValue": str(value)})


def level(number, value):
    return Action(number, vera.DIMMING, "SetLoadLevelTarget", {"newLoadlevelTarget": str(value)})


def setpoint(number, service, value):
    return Action(number, service, "SetCurrentSetpoint", {"NewCurrentSetpoint": str(value)})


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

# Rounds of (device, setting, what the hub must be sent). Each device must then show its setting.
COMMANDS = [[
    *[(number, {"state": True}, [target(number, 1)]) for number in SWITCHES],
    (vera.FLOOR_LAMP, {"state": True}, [target(vera.FLOOR_LAMP, 1)]),
    (vera.DIMMER, {"brightness": 40}, [level(vera.DIMMER, 40)]),
    (vera.COLOR_BULB, {"color": "#ff8000", "brightness": 60}, [
        Action(vera.COLOR_BULB, vera.COLOR, "SetColorRGB", {"newColorRGBTarget": "255,128,0"}),
        level(vera.COLOR_BULB, 60)]),
    (vera.FRONT_DOOR, {"state": True}, [target(vera.FRONT_DOOR, 1, vera.LOCK)]),
    (vera.DEADBOLT, {"state": False}, [target(vera.DEADBOLT, 0, vera.LOCK)]),
    (vera.BLIND, {"position": 30}, [level(vera.BLIND, 30)]),
    (vera.VIRTUAL_BLIND, {"state": True}, [Action(vera.VIRTUAL_BLIND, vera.COVERING, "Up", {})]),
    (vera.MOTION, {"armed": True}, [Action(vera.MOTION, vera.SECURITY, "SetArmed", {"newArmedValue": "1"})]),
    (vera.THERMOSTAT, {"setpoint": 22.5}, [setpoint(vera.THERMOSTAT, vera.SETPOINT, 22.5)]),
    (vera.HEAT_PUMP, {"setpoint": 24}, [setpoint(vera.HEAT_PUMP, vera.COOL_SETPOINT, 24)]),
    ("housemode", {"state": "night"}, [Action(0, vera.GATEWAY, "SetHouseMode", {"Mode": "3", "Now": "1"})]),
], [
    *[(number, {"state": False}, [target(number, 0)]) for number in [*SWITCHES, vera.DIMMER]],
    (vera.BLIND, {"state": False}, [Action(vera.BLIND, vera.COVERING, "Down", {})]),
    (vera.THERMOSTAT, {"fan_mode": "on"},
     [Action(vera.THERMOSTAT, vera.HVAC_FAN, "SetMode", {"NewMode": "ContinuousOn"})]),
    (vera.HEAT_PUMP, {"state": "heat", "setpoint": 20}, [
        Action(vera.HEAT_PUMP, vera.HVAC_MODE, "SetModeTarget", {"NewModeTarget": "HeatOn"}),
        setpoint(vera.HEAT_PUMP, vera.HEAT_SETPOINT, 20)]),
], [
    (vera.HEAT_PUMP, {"setpoint_low": 17, "setpoint_high": 27},
     [setpoint(vera.HEAT_PUMP, vera.HEAT_SETPOINT, 17), setpoint(vera.HEAT_PUMP, vera.COOL_SETPOINT, 27)]),
]]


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

    def test_every_category_is_read(self):
        self.make_hub()
        self.check_reading()

    def test_also_from_openluup(self):
        self.make_hub(like_openluup=True)
        self.check_reading()

    def test_also_when_every_number_is_text(self):
        self.make_hub().numbers = "text"
        self.check_reading()

    def test_also_when_values_are_bare_numbers(self):
        self.make_hub().numbers = "bare"
        self.check_reading()

    def test_every_category_is_commanded(self):
        self.make_hub()
        self.serve()
        for commands in COMMANDS:
            self.hub.actions.clear()
            for native_id, setting, _ in commands:
                self.order(native_id, setting["state"] if list(setting) == ["state"] else setting)
            for native_id, setting, _ in commands:
                self.expect(native_id, **setting)
            self.assertCountEqual(self.hub.actions, [action for *_, actions in commands for action in actions])
        self.assertEqual(self.server.alerts(), [])

    def test_what_a_device_cannot_do_is_not_sent(self):
        self.make_hub()
        self.serve()
        for native_id, setting, reason in [
                (vera.PLUG, {"position": 5}, "position"), (vera.MOTION, True, name_of(vera.MOTION)),
                (vera.THERMOMETER, 25, name_of(vera.THERMOMETER)), (vera.THERMOSTAT, "toast", "toast"),
                (vera.THERMOSTAT, {"setpoint": "warm"}, "warm"), ("housemode", "party", "party")]:
            with self.subTest(native_id, setting=setting):
                self.assert_failed(self.outcome_of(native_id, setting), reason)
        self.assertEqual(self.hub.actions, [])

    def test_temperatures_are_in_the_hubs_unit(self):
        self.make_hub(temperature_format="F")
        self.serve()
        self.assert_shows(vera.THERMOMETER, {"state": 20.5, "unit": "°F"})
        self.assert_shows(vera.THERMOSTAT, {"setpoint": 21, "unit": "°F"})

    def test_a_void_switch_takes_either_command(self):
        self.make_hub(vera.small_house())
        self.serve()
        for state in (False, True):
            with self.hub.device(vera.TRI_STATE) as device:
                device.switch(2)
            self.expect(vera.TRI_STATE, state=False, void=True)
            self.assertTrue(self.outcome_of(vera.TRI_STATE, state)["ok"])
            self.assert_shows(vera.TRI_STATE, {"state": state, "void": None})
            self.assertEqual(self.hub.get(vera.TRI_STATE, vera.SWITCH, "Status"), str(int(state)))

    def test_each_press_of_a_keypad_is_one_report(self):
        self.make_hub()
        self.serve()
        keypads = [vera.VIRTUAL_KEYPAD, vera.KEYPAD]
        for button in (2, 2, 3):
            with self.hub.at_once():
                for number in keypads:
                    self.hub.devices[number].press_button(button)
            self.settle()
            self.assertEqual(self.take("reports"), [name_of(number) for number in keypads])
            self.assertEqual([self.entity(number)["state"] for number in keypads], [button, button])
        self.hub.write(vera.KEYPAD, vera.ANY_DEVICE, "BatteryLevel", 40)
        self.expect(vera.KEYPAD, battery=40)
        self.assertEqual(self.take("reports"), [])

    def test_a_scene_runs_each_time_that_it_is_pressed(self):
        self.make_hub(vera.small_house())
        self.serve()
        for _ in range(2):
            self.server.perform("scene_1", "press")
        self.assertEqual(self.hub.wait_for_actions(2), [Action(0, vera.GATEWAY, "RunScene", {"SceneNum": "1"})] * 2)
        self.expect("scene_1", active=True)
        self.assert_shows(vera.FLOOR_LAMP, {"brightness": 25, "changed_by": "outside"})
        self.assertEqual(self.server.alerts(), [])


class WholeHubTest(VeraCase):
    def setUp(self):
        super().setUp()
        self.make_hub()
        self.serve()

    def test_raw_has_every_variable_but_door_codes(self):
        self.hub.write(vera.PLUG, "urn:example-org:serviceId:Gadget1", "Status", "odd")
        self.hub.write(vera.PLUG, "urn:example-org:serviceId:SwitchPower1", "Status", "1")
        self.settle()
        self.assertEqual(self.evaluate(f"{name_of(vera.PLUG)}.raw"), {
            "SwitchPower1": {"Target": "0", "Status": "0"}, "EnergyMetering1": {"Watts": "0", "KWH": "1.2500"},
            "Gadget1": {"Status": "odd"}, "urn:example-org:serviceId:SwitchPower1": {"Status": "1"}})
        self.assertEqual(self.evaluate(f"{name_of(vera.DEADBOLT)}.raw.DoorLock1"), {"Target": "1", "Status": "1"})
        self.assertNotIn("4711,Guest", self.server.get("entities").text)
        self.assert_no_event()

    def test_call_reaches_any_action(self):
        self.assertEqual(self.call(vera.PLUG, "HaDevice1/ToggleState"),
                         {"ok": True, "value": {"JobID": "1"}, "error": None})
        self.expect(vera.PLUG, state=True)
        self.assertTrue(self.call(vera.BLIND, f"{vera.COVERING}/Stop")["ok"])
        self.assertTrue(self.call(None, "HomeAutomationGateway1/SetHouseMode", Mode=2)["ok"])
        self.assertEqual((self.hub.mode, self.hub.delayed_mode), (1, 2))
        odd = "a&b=c d+é%"
        self.assert_failed(self.call(vera.CELLS[0], "Switchboard1/SetSwitchName", NewName=odd, Force=True),
                           "ERROR: Device does not handle service/action")
        self.assertEqual(self.hub.actions, [
            Action(vera.PLUG, vera.ANY_DEVICE, "ToggleState", {}), Action(vera.BLIND, vera.COVERING, "Stop", {}),
            Action(0, vera.GATEWAY, "SetHouseMode", {"Mode": "2"}),
            Action(vera.CELLS[0], vera.SWITCHBOARD, "SetSwitchName", {"NewName": odd, "Force": "1"})])

    def test_a_call_that_makes_no_sense_is_not_sent(self):
        self.assert_failed(self.call(vera.PLUG, "ToggleState"), "SwitchPower1/SetTarget")
        self.assert_failed(self.call(vera.PLUG, "Unheard1/Do"), "whole id")
        self.assert_failed(self.call(vera.PLUG, "HaDevice1/Poll", id="reload"), "cannot name an argument")
        self.assertEqual(self.hub.actions, [])

    def test_devices_come_go_and_are_renamed(self):
        with self.hub.at_once():
            self.hub.rename(vera.PLUG, "Kettle", vera.HALL)
            self.hub.rename(vera.DIMMER, "Ceiling", 0)
            self.hub.add(90, vera.dimmer("Porch"))
            self.hub.remove(vera.SIREN)
            self.hub.scenes.clear()
        self.settle()
        self.assert_shows(vera.PLUG, {"name": "Kettle", "area": "Hall"})
        self.assert_shows(vera.DIMMER, {"area": None})
        self.assert_shows("vera>90", {"name": "Porch", "state": False, "class": "light"})
        self.assert_shows(vera.SIREN, {"available": False})
        self.assertEqual(self.server.get("entity/scene_1/perform/press").status, 409)
        self.assertEqual(self.hub.actions, [])
        self.assert_no_event()

    def test_a_device_that_the_hub_cannot_reach_or_has_no_value_for_is_unknown(self):
        for failure, reading, shown in [(1, "", [None, None]), (0, "20.5", [False, 20.5])]:
            with self.hub.at_once():
                self.hub.write(vera.PLUG, vera.ANY_DEVICE, "CommFailure", failure)
                self.hub.write(vera.THERMOMETER, vera.TEMPERATURE, "CurrentTemperature", reading)
            self.settle()
            self.assertEqual([self.entity(number)["state"] for number in (vera.PLUG, vera.THERMOMETER)], shown)
        self.assertEqual(self.take("changes"), [])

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

    def test_the_newest_target_replaces_a_queued_one(self):
        self.make_hub()
        self.serve()
        with self.hub.sitting_on_actions():
            self.order(vera.DIMMER, {"brightness": 10})
            self.hub.wait_for_actions(1)
            self.order(vera.THERMOSTAT, {"setpoint": 18})
            for brightness in (20, 30, 40):
                self.order(vera.DIMMER, {"brightness": brightness})
            for state in (True, False, True):
                self.order(vera.PLUG, state)
            self.order(vera.THERMOSTAT, {"fan_mode": "on"})
            self.hub.switch(vera.SIREN, True)
            self.expect(vera.SIREN, state=True)
            self.assertEqual(len(self.hub.actions), 1)
        self.expect(vera.THERMOSTAT, fan_mode="on", setpoint=18)
        self.assertEqual(self.hub.actions, [
            level(vera.DIMMER, 10), setpoint(vera.THERMOSTAT, vera.SETPOINT, 18), level(vera.DIMMER, 40),
            target(vera.PLUG, 1), Action(vera.THERMOSTAT, vera.HVAC_FAN, "SetMode", {"NewMode": "ContinuousOn"})])
        self.assertEqual(self.server.alerts(), [])

    def test_a_replaced_target_is_not_taken_for_an_echo_later(self):
        self.make_hub(vera.small_house())
        self.serve()
        with self.hub.sitting_on_actions():
            self.order(vera.CELLS[0], True)
            self.hub.wait_for_actions(1)
            self.order(vera.CELLS[1], True)
            self.order(vera.CELLS[1], False)
        self.assertEqual(self.hub.wait_for_actions(2)[1], target(vera.CELLS[1], 0))
        self.assertTrue(self.outcome_of(vera.CELLS[2], True)["ok"])
        self.take("changes")
        self.hub.switch(vera.CELLS[1], True)
        self.settle()
        self.assertEqual(self.take("changes"), [[name_of(vera.CELLS[1]), True, "outside"]])

    def test_an_accepted_job_is_not_yet_a_change(self):
        self.make_hub().slow_jobs = True
        self.serve()
        self.order(vera.PLUG, True)
        self.hub.wait_for_actions(1)
        self.settle()
        self.assertEqual(self.evaluate(f"{name_of(vera.PLUG)}.raw.SwitchPower1"), {"Target": "1", "Status": "0"})
        self.assert_no_event()
        self.hub.finish_jobs()
        self.expect(vera.PLUG, state=True)

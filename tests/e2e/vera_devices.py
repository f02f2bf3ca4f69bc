"""The devices of the simulated Vera: their state variables, what their actions do, and a house with one of each."""

import dataclasses
import time

UPNP = "urn:upnp-org:serviceId:"
MIOS = "urn:micasaverde-com:serviceId:"
SWITCH = UPNP + "SwitchPower1"
OLD_VIRTUAL_SWITCH = UPNP + "VSwitch1"
DIMMING = UPNP + "Dimming1"
COVERING = UPNP + "WindowCovering1"
TEMPERATURE = UPNP + "TemperatureSensor1"
HVAC_MODE = UPNP + "HVAC_UserOperatingMode1"
HVAC_FAN = UPNP + "HVAC_FanOperatingMode1"
SETPOINT = UPNP + "TemperatureSetpoint1"
HEAT_SETPOINT = SETPOINT + "_Heat"
COOL_SETPOINT = SETPOINT + "_Cool"
COLOR = MIOS + "Color1"
SECURITY = MIOS + "SecuritySensor1"
LOCK = MIOS + "DoorLock1"
SCENE_CONTROLLER = MIOS + "SceneController1"
SCENE_LEDS = MIOS + "SceneControllerLED1"
GENERIC = MIOS + "GenericSensor1"
HUMIDITY = MIOS + "HumiditySensor1"
LIGHT_LEVEL = MIOS + "LightSensor1"
ENERGY = MIOS + "EnergyMetering1"
ANY_DEVICE = MIOS + "HaDevice1"
GATEWAY = MIOS + "HomeAutomationGateway1"
SWITCHBOARD = "urn:toggledbits-com:serviceId:Switchboard1"

NO_JOB, JOB_RUNNING, JOB_FAILED, JOB_DONE = -1, 1, 2, 4

# The numbers of the devices in `furnished_house()`.
ZWAVE_NETWORK, SWITCHBOARD_PARENT = 1, 4
CELLS = list(range(5, 14))
(FLOOR_LAMP, FRONT_DOOR, TRI_STATE, MOTION, THERMOMETER, VIRTUAL_BLIND, VALVE, RELAY, VIRTUAL_KEYPAD, PLUG, DIMMER,
 COLOR_BULB, SIREN, GARAGE, DOOR, LEAK, SMOKE, CARBON_MONOXIDE, THERMOSTAT, HEAT_PUMP, DEADBOLT, BLIND, KEYPAD,
 TANK, HYGROMETER, LIGHT_SENSOR, UV_SENSOR, METER, TYPED_PLUGIN, UNTYPED_PLUGIN) = range(14, 44)


@dataclasses.dataclass
class Variable:
    value: str
    version: int = 0


class Device:
    """`stamp` gives the hub's next DataVersion. The hub sets it when it takes the device in."""

    def __init__(self, name, device_type, category, variables, subcategory=0, room=0, parent=ZWAVE_NETWORK,
                 invisible=False):
        self.name, self.device_type, self.room, self.parent = name, device_type, room, parent
        self.category, self.subcategory, self.invisible = category, subcategory, invisible
        self.services = {ANY_DEVICE, *variables}
        self.variables = {(service, name): Variable(str(value))
                          for service, values in variables.items() for name, value in values.items()}
        self.job = NO_JOB
        self.version = 0
        self.stamp = None

    def get(self, service, name):
        variable = self.variables.get((service, name))
        return variable and variable.value

    def write(self, service, name, value):
        """Counts as news even if the value is the old one."""
        self.version = self.stamp()
        self.variables[service, name] = Variable(str(value), self.version)

    def change(self, service, name, value):
        if self.get(service, name) != str(value):
            self.write(service, name, value)

    def set_job(self, state):
        self.job, self.version = state, self.stamp()

    @property
    def behavior(self):
        """What kind of virtual device it is, or None if it is not Switchboard's."""
        return self.get(SWITCHBOARD, "Behavior")

    def _reach(self, service, value):
        for each in [service, OLD_VIRTUAL_SWITCH] if self.behavior else [service]:
            self.write(each, "Target", value)
            always = self.get(SWITCHBOARD, "AlwaysUpdateStatus") == "1"
            (self.write if always else self.change)(each, "Status", value)

    def switch(self, target):
        void = str(target) == "2" and self.behavior == "TriState"
        on = str(target) not in ("0", "")
        if DIMMING in self.services:
            self.dim((self.get(DIMMING, "LoadLevelLast") or 100) if on else 0)
        else:
            self._reach(SWITCH, 2 if void else int(on))

    def toggle(self):
        service = LOCK if LOCK in self.services else SWITCH
        (self.lock if service == LOCK else self.switch)(int(self.get(service, "Status") == "0"))

    def dim(self, target):
        """A missing target counts as 0, which is what a misspelt argument does on a hub."""
        level, before = int(float(target or 0)), self.get(DIMMING, "LoadLevelStatus")
        if (level > 0) != (self.get(SWITCH, "Status") == "1"):
            self._reach(SWITCH, int(level > 0))
        if level == 0 and before != "0" and self.get(DIMMING, "LoadLevelLast"):
            self.change(DIMMING, "LoadLevelLast", before)
        if target != "":
            self.write(DIMMING, "LoadLevelTarget", level)
        self.change(DIMMING, "LoadLevelStatus", level)

    def lock(self, target):
        self._reach(LOCK, int(str(target) == "1"))

    def paint(self, rgb):
        red, green, blue = rgb.split(",")
        self.write(COLOR, "CurrentColor", f"0=0,1=0,2={red},3={green},4={blue}")

    def set_mode(self, mode):
        self.write(HVAC_MODE, "ModeTarget", mode)
        self.change(HVAC_MODE, "ModeStatus", mode)

    def trip(self, tripped):
        self.write(SECURITY, "Tripped", tripped)
        self.change(SECURITY, "ArmedTripped", int(str(tripped) == self.get(SECURITY, "Armed") == "1"))
        if str(tripped) == "1":
            self.write(SECURITY, "LastTrip", int(time.time()))

    def press_button(self, button):
        """Switchboard's keypad keeps no time of its last press. A Z-Wave one's always moves on here."""
        self.write(SCENE_CONTROLLER, "sl_SceneActivated", button)
        if not self.behavior:
            later = max(int(time.time()), int(self.get(SCENE_CONTROLLER, "LastSceneTime")) + 1)
            self.write(SCENE_CONTROLLER, "LastSceneID", button)
            self.write(SCENE_CONTROLLER, "LastSceneTime", later)


def _store(service, name):
    return lambda device, value: device.change(service, name, value)


# (service, action): (the name of its argument or None, what it does)
ACTIONS = {
    (SWITCH, "SetTarget"): ("newTargetValue", Device.switch),
    (DIMMING, "SetLoadLevelTarget"): ("newLoadlevelTarget", Device.dim),
    (COLOR, "SetColorRGB"): ("newColorRGBTarget", Device.paint),
    (LOCK, "SetTarget"): ("newTargetValue", Device.lock),
    (SECURITY, "SetArmed"): ("newArmedValue", _store(SECURITY, "Armed")),
    (HVAC_MODE, "SetModeTarget"): ("NewModeTarget", Device.set_mode),
    (HVAC_FAN, "SetMode"): ("NewMode", _store(HVAC_FAN, "Mode")),
    **{(service, "SetCurrentSetpoint"): ("NewCurrentSetpoint", _store(service, "CurrentSetpoint"))
       for service in (SETPOINT, HEAT_SETPOINT, COOL_SETPOINT)},
    (COVERING, "Up"): (None, lambda device: device.dim(100)),
    (COVERING, "Down"): (None, lambda device: device.dim(0)),
    (COVERING, "Stop"): (None, lambda device: None),
    (SCENE_LEDS, "SetLight"): ("Indicator", Device.press_button),
    (ANY_DEVICE, "ToggleState"): (None, Device.toggle),
    (ANY_DEVICE, "Poll"): (None, lambda device: None),
}


def _upnp(kind):
    return f"urn:schemas-upnp-org:device:{kind}:1"


def _mios(kind):
    return f"urn:schemas-micasaverde-com:device:{kind}:1"


OFF = {"Target": 0, "Status": 0}
DARK = {"LoadLevelTarget": 0, "LoadLevelStatus": 0}
SWITCHED = {SWITCH: OFF}
DIMMED = {SWITCH: OFF, DIMMING: {**DARK, "LoadLevelLast": 100}}
COVERED = {SWITCH: OFF, DIMMING: DARK, COVERING: {}}

# Behavior: (device type, category, subcategory, variables)
SWITCHBOARD_KINDS = {
    "Binary": (_upnp("BinaryLight"), 3, 1, {**SWITCHED, OLD_VIRTUAL_SWITCH: OFF}),
    "TriState": (_upnp("BinaryLight"), 3, 1, SWITCHED),
    "Dimmer": (_upnp("DimmableLight"), 2, 0, DIMMED),
    "Cover": (_mios("WindowCovering"), 8, 1, COVERED),
    "Lock": (_mios("DoorLock"), 7, 0, {LOCK: OFF}),
    "Valve": (_mios("WaterValve"), 3, 7, SWITCHED),
    "Relay": (_mios("Relay"), 3, 8, SWITCHED),
    "SC": (_mios("SceneControllerLED"), 14, 0, {SCENE_CONTROLLER: {"sl_SceneActivated": ""}, SCENE_LEDS: {"Light": 0}}),
}


def switchboard_child(name, behavior, room=0):
    device_type, category, subcategory, variables = SWITCHBOARD_KINDS[behavior]
    own = {SWITCHBOARD: {"Behavior": behavior, "AlwaysUpdateStatus": 0}}
    return Device(name, device_type, category, {**variables, **own}, subcategory, room, SWITCHBOARD_PARENT)


def switchboard():
    return Device("Switchboard", "urn:schemas-toggledbits-com:device:Switchboard:1", 1,
                  {SWITCHBOARD: {"DebugMode": 0}, ANY_DEVICE: {"CommFailure": 0}}, parent=0)


def plug(name, room=0):
    return Device(name, _upnp("BinaryLight"), 3, {**SWITCHED, ENERGY: {"Watts": 0, "KWH": "1.2500"}}, 1, room)


def dimmer(name, room=0):
    return Device(name, _upnp("DimmableLight"), 2, DIMMED, room=room)


def _security_sensor(name, kind, subcategory, room=0):
    calm = {"Armed": 0, "Tripped": 0, "ArmedTripped": 0, "LastTrip": 0}
    return Device(name, _mios(kind), 4, {SECURITY: calm, ANY_DEVICE: {"BatteryLevel": 87}}, subcategory, room)


def _thermostat(name, mode, setpoints):
    variables = {HVAC_MODE: {"ModeTarget": mode, "ModeStatus": mode}, HVAC_FAN: {"Mode": "Auto"},
                 TEMPERATURE: {"CurrentTemperature": "19.50"},
                 **{service: {"CurrentSetpoint": value} for service, value in setpoints.items()}}
    return Device(name, _upnp("HVAC_ZoneThermostat"), 5, variables, 1, LIVING_ROOM)


GAME_ROOM, LIVING_ROOM, HALL = 1, 2, 3
ROOMS = {GAME_ROOM: "Game Room", LIVING_ROOM: "Living Room", HALL: "Hall"}


@dataclasses.dataclass
class Scene:
    """Each of `actions` is (device number, service, action, arguments)."""

    name: str
    room: int
    actions: list
    active: bool = False
    version: int = 0


def scenes():
    return {1: Scene("Evening", LIVING_ROOM, [
        (CELLS[8], SWITCH, "SetTarget", {"newTargetValue": "1"}),
        (FLOOR_LAMP, DIMMING, "SetLoadLevelTarget", {"newLoadlevelTarget": "25"})])}


def small_house():
    """Numbered and named like the house that the recordings come from, so that their requests work here."""
    return {
        ZWAVE_NETWORK: Device("ZWave", _mios("ZWaveNetwork"), 0, {}, parent=0, invisible=True),
        SWITCHBOARD_PARENT: switchboard(),
        **{number: switchboard_child(f"Cell {cell}", "Binary", GAME_ROOM) for cell, number in enumerate(CELLS)},
        FLOOR_LAMP: switchboard_child("Floor Lamp", "Dimmer", LIVING_ROOM),
        FRONT_DOOR: switchboard_child("Front Door", "Lock", HALL),
        TRI_STATE: switchboard_child("Tri State", "TriState"),
        MOTION: _security_sensor("Hall Motion", "MotionSensor", 3, HALL),
        THERMOMETER: Device("Séjour Temperature", _mios("TemperatureSensor"), 17,
                            {TEMPERATURE: {"CurrentTemperature": "20.5"}}, room=LIVING_ROOM),
    }


def furnished_house():
    """The small house, and a device of every other category and Switchboard kind."""
    white = {"CurrentColor": "0=0,1=0,2=255,3=255,4=255", "SupportedColors": "W,D,R,G,B"}
    last_press = {"sl_SceneActivated": 1, "LastSceneID": 1, "LastSceneTime": 1700000000}
    codes = {"PinCodes": "<VERSION=3>2\t1,1,2020-01-01 00:00:00,,4711,Guest;\t"}
    return {
        **small_house(),
        VIRTUAL_BLIND: switchboard_child("Virtual Blind", "Cover"),
        VALVE: switchboard_child("Garden Valve", "Valve"),
        RELAY: switchboard_child("Pump Relay", "Relay"),
        VIRTUAL_KEYPAD: switchboard_child("Virtual Keypad", "SC"),
        PLUG: plug("Kettle / Toaster"),
        DIMMER: dimmer("Ceiling", HALL),
        COLOR_BULB: Device("Colour Bulb", _upnp("DimmableRGBLight"), 2, {**DIMMED, COLOR: white}, 4),
        SIREN: Device("Siren", _mios("Siren"), 24, SWITCHED),
        GARAGE: Device("Garage", _upnp("BinaryLight"), 32, SWITCHED),
        DOOR: _security_sensor("Back Door", "DoorSensor", 1),
        LEAK: _security_sensor("Cellar Leak", "FloodSensor", 2),
        SMOKE: _security_sensor("Smoke", "SmokeSensor", 4),
        CARBON_MONOXIDE: _security_sensor("Boiler CO", "SmokeSensor", 5),
        THERMOSTAT: _thermostat("Thermostat", "HeatOn", {SETPOINT: "21.00"}),
        HEAT_PUMP: _thermostat("Heat Pump", "CoolOn", {HEAT_SETPOINT: 18, COOL_SETPOINT: 25}),
        # Variables stray onto the wrong kind of device: this lock has a switch's and a sensor's, which say otherwise.
        DEADBOLT: Device("Deadbolt", _mios("DoorLock"), 7,
                         {SWITCH: OFF, LOCK: {"Target": 1, "Status": 1, **codes}, SECURITY: {"Tripped": 0}}),
        BLIND: Device("Blind", _mios("WindowCovering"), 8, COVERED, 1),
        KEYPAD: Device("Keypad", _mios("SceneController"), 14, {SCENE_CONTROLLER: last_press}),
        TANK: Device("Tank", _mios("GenericSensor"), 12, {GENERIC: {"CurrentLevel": 73}}),
        HYGROMETER: Device("Humidity", _mios("HumiditySensor"), 16, {HUMIDITY: {"CurrentLevel": 48}}),
        LIGHT_SENSOR: Device("Daylight", _mios("LightSensor"), 18, {LIGHT_LEVEL: {"CurrentLevel": 120}}),
        UV_SENSOR: Device("UV", _mios("LightSensor"), 28, {LIGHT_LEVEL: {"CurrentLevel": 3}}),
        METER: Device("Mains", _mios("PowerMeter"), 21, {ENERGY: {"Watts": "412.5", "KWH": "1830.0400"}}),
        # Plugins often leave the category at 0.
        TYPED_PLUGIN: Device("Plugin Thermometer", _mios("TemperatureSensor"), 0,
                             {SWITCH: OFF, TEMPERATURE: {"CurrentTemperature": 7}}, parent=0),
        UNTYPED_PLUGIN: Device("Plugin Switch", "urn:schemas-example-org:device:Gadget:1", 0, SWITCHED, parent=0),
    }

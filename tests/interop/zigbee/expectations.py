"""What a person would expect of a device, worked out from its entry in `bridge/devices`."""

import re
import typing

# Of a device with several, the first here is what it is bought for. Within a tuple, the maker's order decides.
PRECEDENCE = [("climate",), ("lock",), ("cover",), ("light", "fan"), ("switch",)]
HAZARDS = {"water_leak": "leak", "smoke": "smoke", "gas": "gas", "carbon_monoxide": "co"}
DETECTIONS = {**HAZARDS, "occupancy": "motion", "presence": "presence", "contact": "door", "vibration": "vibration"}
# For a detector whose property is only called an alarm.
DESCRIBED = {"leak": "leak", "smoke": "smoke", "door|opening": "door"}
# For those that say `alarm` or `normal`.
WORDED = {"smoke_state": "smoke", "gas_sensor_state": "gas", "co_state": "co"}


class Command(typing.NamedTuple):
    """Our `setting` is to be sent as `payload`. When the device has reported `echo`, it shows the setting."""

    setting: dict
    payload: dict
    echo: dict | None


class Control(typing.NamedTuple):
    """`suffix` follows the device's name in the id. `classes` are those that would be right."""

    suffix: str
    classes: tuple
    commands: list


class Detector(typing.NamedTuple):
    """An entity of the class is on after the report `alarm`, and off after `calm`."""

    device_class: str
    alarm: dict
    calm: dict


def _is_settable(expose):
    return bool(expose.get("access", 0) & 2)


def _named(exposes, *names):
    return next((each for name in names for each in exposes if each.get("name") == name), None)


def _plain(setting, expose, value):
    payload = {expose["property"]: value}
    return Command(setting, payload, payload if expose["access"] & 1 else None)


def _on_and_off(expose):
    return [_plain({"state": state}, expose, expose[key]) for state, key in ((True, "value_on"), (False, "value_off"))]


def _open_and_close(expose):
    words = {word.lower(): word for word in expose["values"]}
    return [_plain({"state": True}, expose, words["open"]), _plain({"state": False}, expose, words["close"])]


def _climate_commands(features):
    commands = []
    mode = _named(features, "system_mode")
    if mode and _is_settable(mode):
        commands += [_plain({"state": word}, mode, word) for word in mode["values"]]
    heating = ("occupied_heating_setpoint", "current_heating_setpoint")
    if setpoint := next((each for each in features if each["name"] in heating and _is_settable(each)), None):
        for degrees in sorted({setpoint["value_min"], setpoint["value_max"]}):
            payload = {setpoint["property"]: degrees}
            cached = {mode["property"]: mode["values"][-1]} if mode else {}
            commands.append(Command({"setpoint": degrees}, payload, {**cached, **payload}))
    return commands


def _commands(expose):
    features = expose["features"]
    state = _named(features, "state")
    if expose["type"] == "climate":
        return _climate_commands(features)
    if expose["type"] == "cover":
        return _open_and_close(state)
    if not state:
        mode = _named(features, "mode")
        return [_plain({"preset": word}, mode, word) for word in mode["values"]]
    commands = _on_and_off(state)
    if (level := _named(features, "brightness")) and _is_settable(level):
        brightest = {**commands[0].payload, level["property"]: level["value_max"]}
        commands.append(Command({"brightness": 100}, brightest, brightest))
    return commands


def _typed_controls(exposes):
    def rank(expose):
        return next((place for place, types in enumerate(PRECEDENCE) if expose["type"] in types), None)

    # A switch for window detection or the like is a setting, not a thing in the house.
    typed = sorted((each for each in exposes if rank(each) is not None
                    and (each["type"] != "switch" or each["features"][0]["property"].startswith("state"))), key=rank)
    controls = {}
    properties = set()
    for expose in typed:
        # One light is also listed as a switch.
        if (first := expose["features"][0]["property"]) in properties:
            continue
        properties.add(first)
        suffix = f"/{expose['endpoint']}" if "endpoint" in expose and len(typed) > 1 else ""
        if suffix in controls:
            suffix += f"/{expose['type']}"
        controls[suffix] = Control(suffix, (expose["type"],), _commands(expose))
    return list(controls.values())


def _siren_commands(exposes):
    if warning := _named(exposes, "warning"):
        sound = {"mode": "emergency", "duration": 5}
        return [Command({"state": True, "duration": 5}, {warning["property"]: sound}, None),
                Command({"state": False}, {warning["property"]: {"mode": "stop", "strobe": False}}, None)]
    switch = _named([each for each in exposes if each["type"] == "binary"], "alarm", "alarm_switch", "siren_on")
    return _on_and_off(switch) if switch else []


def _untyped_controls(definition):
    """Sirens, and the valves, relays and shutters that expose a bare property."""
    settable = [each for each in definition["exposes"] if _is_settable(each)]
    if re.search(r"siren|^alarm$|(light|solar) alarm", definition["description"], re.IGNORECASE):
        return [Control("", ("siren",), commands)] if (commands := _siren_commands(settable)) else []
    state = _named(settable, "state", "state_l1", "valve_1", "gas_valve_state")
    if state and state["type"] == "binary":
        return [Control("", ("switch", "valve", "cover", "garage_door"), _on_and_off(state))]
    if state and {"open", "close"} <= {word.lower() for word in state.get("values", [])}:
        return [Control("", ("cover",), _open_and_close(state))]
    return []


def controls_of(definition):
    if typed := _typed_controls(definition["exposes"]):
        return typed
    return [] if detectors_of(definition) else _untyped_controls(definition)


def _class_detected(expose, description):
    name = expose["name"]
    if name in ("alarm", "alarm_1", "alarm_status"):
        return next((each for words, each in DESCRIBED.items() if re.search(words, description, re.IGNORECASE)
                     and re.search("sensor", description, re.IGNORECASE)), None)
    return WORDED.get(name) or DETECTIONS.get(name.removesuffix("_alarm_1"))


def detectors_of(definition):
    """One for each class of thing that it detects."""
    detectors = {}
    for expose in definition["exposes"]:
        if expose.get("name") == "contact_alarm_1":
            values = False, True  # Its converter turns it round, though its expose does not say so.
        elif expose["type"] == "binary":
            values = expose["value_on"], expose["value_off"]
        elif sorted(expose.get("values", []), key=str) == ["alarm", "normal"]:
            values = "alarm", "normal"
        else:
            continue
        if not _is_settable(expose) and (detected := _class_detected(expose, definition["description"])):
            detector = detectors.setdefault(detected, Detector(detected, {}, {}))
            detector.alarm[expose["property"]], detector.calm[expose["property"]] = values
    return list(detectors.values())

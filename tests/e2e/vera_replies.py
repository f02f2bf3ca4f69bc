"""Writes a simulated hub's state as `user_data`, `status` and `sdata`.

`hub.like_openluup` chooses the dialect. openLuup's follows its recorded replies. The other follows what public logs
and clients say of real hubs: numbers come as text in updates, and the ids of states repeat.
"""

import time

import vera_devices as vera

CATEGORY_NAMES = {
    1: "Interface", 2: "Dimmable Switch", 3: "On/Off Switch", 4: "Sensor", 5: "Thermostat", 7: "Door Lock",
    8: "Window Covering", 12: "Generic Sensor", 14: "Scene Controller", 16: "Humidity Sensor",
    17: "Temperature Sensor", 18: "Light Sensor", 21: "Power Meter", 24: "Siren", 28: "UV Sensor", 32: "Garage Door",
}
SHORT_NAMES = {
    (vera.SWITCH, "Status"): "status", (vera.DIMMING, "LoadLevelStatus"): "level", (vera.LOCK, "Status"): "locked",
    (vera.SECURITY, "Armed"): "armed", (vera.SECURITY, "Tripped"): "tripped", (vera.SECURITY, "LastTrip"): "lasttrip",
    (vera.SECURITY, "ArmedTripped"): "armedtripped", (vera.ANY_DEVICE, "BatteryLevel"): "batterylevel",
    (vera.ANY_DEVICE, "CommFailure"): "commFailure", (vera.TEMPERATURE, "CurrentTemperature"): "temperature",
    (vera.HUMIDITY, "CurrentLevel"): "humidity", (vera.LIGHT_LEVEL, "CurrentLevel"): "light",
    (vera.GENERIC, "CurrentLevel"): "level", (vera.ENERGY, "Watts"): "watts", (vera.ENERGY, "KWH"): "kwh",
    (vera.HVAC_MODE, "ModeStatus"): "mode", (vera.HVAC_FAN, "Mode"): "fanmode", (vera.LOCK, "PinCodes"): "pincodes",
    (vera.SETPOINT, "CurrentSetpoint"): "setpoint", (vera.HEAT_SETPOINT, "CurrentSetpoint"): "heatsp",
    (vera.COOL_SETPOINT, "CurrentSetpoint"): "coolsp",
}
SERIAL_NUMBER = "50001234"
FIRMWARE = "*1.7.0*"


def retyped(value, convert):
    """A copy of a reply, with `convert` applied to every number and text in it."""
    if isinstance(value, dict):
        return {key: retyped(member, convert) for key, member in value.items()}
    if isinstance(value, list):
        return [retyped(member, convert) for member in value]
    return value if isinstance(value, bool) else convert(value)


def number_if_possible(value):
    return int(value) if isinstance(value, str) and value.isascii() and value.isdigit() else value


def _states(hub, device, since=0):
    return [{"id": index if hub.like_openluup else 0, "service": service, "variable": name, "value": variable.value}
            for index, ((service, name), variable) in enumerate(device.variables.items()) if variable.version > since]


def _rooms(hub):
    return [{"id": number, "name": name, "section": 1} for number, name in hub.rooms.items()]


def user_data(hub):
    def scene_action(number, service, action, arguments):
        return {"device": str(number), "service": service, "action": action,
                "arguments": [{"name": name, "value": value} for name, value in arguments.items()]}

    return {
        # openLuup leaves an earlier start's time here.
        "LoadTime": str(hub.load_time - 21) if hub.like_openluup else hub.load_time,
        "DataVersion": hub.user_data_version, "Mode": str(hub.mode), "TemperatureFormat": hub.temperature_format,
        "PK_AccessPoint": SERIAL_NUMBER, "BuildVersion": FIRMWARE, "mode_change_delay": "30", "rooms": _rooms(hub),
        **hub.place,
        "scenes": [{"id": number, "name": scene.name, "room": scene.room,
                    "groups": [{"delay": 0, "actions": [scene_action(*each) for each in scene.actions]}]}
                   for number, scene in hub.scenes.items()],
        "devices": [{"id": number, "name": device.name, "room": str(device.room), "id_parent": device.parent,
                     "altid": str(number), "device_type": device.device_type, "category_num": device.category,
                     "subcategory_num": device.subcategory, "invisible": str(int(device.invisible)),
                     "states": _states(hub, device)} for number, device in hub.devices.items()],
    }


def _device_status(hub, number, since=0):
    device = hub.devices[number]
    entry = {"id": number, "status": device.job, "states": _states(hub, device, since),
             "PendingJobs": int(device.job == vera.JOB_RUNNING), "tooltip": {"display": "0"}}
    if hub.like_openluup:
        return entry
    return {**entry, "id": str(number) if since else number, "Jobs": []}


def _counters(hub):
    return {"LoadTime": hub.load_time, "DataVersion": hub.version, "UserData_DataVersion": hub.user_data_version,
            "TimeStamp": int(time.time()), "LocalTime": time.strftime("%Y-%m-%d %H:%M:%S"), "Mode": hub.mode,
            "alerts": []}


def status(hub, since):
    reply = {**_counters(hub), "startup": {"tasks": []}}
    scenes = [{"id": number, "active": scene.active, "Jobs": [],
               "status": vera.JOB_DONE if scene.active else vera.NO_JOB}
              for number, scene in hub.scenes.items() if hub.like_openluup or scene.version > since]
    devices = [_device_status(hub, number, since) for number, device in hub.devices.items() if device.version > since]
    return {**reply, **({"scenes": scenes} if scenes else {}), **({"devices": devices} if devices else {})}


def status_of_one(hub, number):
    return {**_counters(hub), f"Device_Num_{number}": _device_status(hub, number)}


def sdata(hub, since):
    def summary(number, device):
        short = {SHORT_NAMES[key]: variable.value for key, variable in device.variables.items() if key in SHORT_NAMES}
        place = {"id": number, "room": device.room, "subcategory": device.subcategory, "state": device.job}
        if hub.like_openluup:
            short.pop("commFailure", None)
        else:
            short["comment"] = ""
        if since:
            return {**retyped(place, str), "altid": str(number), **short}
        return {**place, "altid": str(number), "name": device.name, "category": device.category,
                "parent": device.parent, **short}

    reply = {
        "full": int(not since), "loadtime": hub.load_time, "dataversion": hub.version, "mode": hub.mode,
        "state": vera.NO_JOB,
        "devices": [summary(number, device) for number, device in hub.devices.items()
                    if not device.invisible and device.version > since],
        "scenes": [{"id": number, "name": scene.name, "room": scene.room, "state": vera.NO_JOB,
                    "active": str(int(scene.active)) if hub.like_openluup else int(scene.active)}
                   for number, scene in hub.scenes.items() if scene.version > since],
    }
    if since:
        return reply
    used = {device.category for device in hub.devices.values()}
    return {**reply, "version": FIRMWARE, "serial_number": SERIAL_NUMBER, "temperature": hub.temperature_format,
            "sections": [{"id": 1, "name": "My Home"}], "rooms": _rooms(hub),
            "categories": [{"id": number, "name": name} for number, name in CATEGORY_NAMES.items() if number in used]}

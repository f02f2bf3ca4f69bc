"""Devices for a `Bridge`. Clusters, attributes and commands have the names that zigbee-herdsman gives them."""

import dataclasses
import typing


class DataPoint(typing.NamedTuple):
    """`type` is raw, bool, value, string, enum or bitmap. A device rounds what it is sent to a multiple of `step`."""

    type: str
    value: object
    step: int = 1


@dataclasses.dataclass(frozen=True)
class Device:
    """By `model` and `maker`, the bridge finds its own definition of the device.

    `firmware` names how it reacts, in firmwares.js; without one, it only acknowledges. Each of `endpoints` answers
    reads from its own copy of `attributes`. `options` are the bridge's settings for the device.
    """

    model: str
    maker: str
    firmware: str | None = None
    attributes: dict = dataclasses.field(default_factory=dict)
    data_points: dict = dataclasses.field(default_factory=dict)
    endpoints: tuple = (1,)
    mains: bool = False
    options: dict = dataclasses.field(default_factory=dict)

    def with_options(self, **options):
        return dataclasses.replace(self, options={**self.options, **options})


_OFF = {"genOnOff": {"onOff": 0}}
# The bridge pings a device by reading `zclVersion`.
_DIMMABLE = {**_OFF, "genBasic": {"zclVersion": 3}, "genLevelCtrl": {"currentLevel": 254}}
_WHITES = {"colorMode": 2, "colorTemperature": 370}

PLUG = Device("TRADFRI control outlet", "IKEA of Sweden", "relay", _OFF, mains=True)
WHITE_BULB = Device("TRADFRI bulb E27 WS opal 980lm", "IKEA of Sweden", "bulb", mains=True, attributes={
    **_DIMMABLE,
    "lightingColorCtrl": {**_WHITES, "colorCapabilities": 16, "colorTempPhysicalMin": 250,
                          "colorTempPhysicalMax": 454}})
COLOR_BULB = Device("LCT015", "Philips", "bulb", mains=True, endpoints=(11,), attributes={
    **_DIMMABLE,
    "lightingColorCtrl": {**_WHITES, "colorCapabilities": 31, "colorTempPhysicalMin": 153, "colorTempPhysicalMax": 500,
                          "currentX": 30140, "currentY": 26909, "currentHue": 32, "enhancedCurrentHue": 8382,
                          "currentSaturation": 143}})

BLIND = Device("FYRTUR block-out roller blind", "IKEA of Sweden", "blind",
               {"closuresWindowCovering": {"currentPositionLiftPercentage": 0}})
# Data points: open, stop or close; the target; the position. It cannot be asked for any of them.
CURTAIN = Device("TS0601", "_TZE200_5zbp6j0u", "curtain", mains=True,
                 data_points={1: DataPoint("enum", 1), 2: DataPoint("value", 100), 3: DataPoint("value", 100)})
LOCK = Device("YRD226 TSDB", "Yale", "lock", {"closuresDoorLock": {"lockState": 2}})

MOES_VALVE = Device("TS0601", "_TZE200_b6wax7g0", "tuya", data_points={
    1: DataPoint("enum", 1),  # preset
    2: DataPoint("value", 20),  # setpoint, °C
    3: DataPoint("value", 190),  # temperature, tenths
    7: DataPoint("enum", 0),  # 1 if the valve is shut
    8: DataPoint("bool", False),  # window detection
})
TUYA_VALVE = Device("TS0601", "_TZE200_ckud7u2l", "tuya", data_points={
    2: DataPoint("value", 200, step=5),  # setpoint, tenths
    3: DataPoint("value", 190),  # temperature, tenths
    4: DataPoint("enum", 2),  # preset
    104: DataPoint("raw", [0, 5, 10]),  # window detection: on, °C, minutes
    106: DataPoint("enum", 0),  # regulating, forced open or forced shut
    109: DataPoint("value", 0),  # opening, %
})
SASWELL_VALVE = Device("TS0601", "_TZE200_c88teujp", "tuya", data_points={
    3: DataPoint("enum", 0),  # heating
    8: DataPoint("bool", False),  # window detection
    101: DataPoint("bool", True),  # on
    102: DataPoint("value", 190),  # temperature, tenths
    103: DataPoint("value", 200, step=5),  # setpoint, tenths
    108: DataPoint("bool", False),  # follows its schedule
})

SIREN = Device("WarningDevice", "Heiman", attributes={"ssIasWd": {"maxDuration": 240}})
TUYA_SIREN = Device("TS0601", "_TZE200_t1blo2bj", "tuya", mains=True, data_points={
    5: DataPoint("enum", 1),  # volume
    7: DataPoint("value", 10),  # duration, seconds
    13: DataPoint("bool", False),  # sounding
    21: DataPoint("enum", 1),  # melody
})

# Reports `onOff` of genOnOff: 1 is open.
DOOR = Device("lumi.sensor_magnet.aq2", "LUMI")
# Reports `measuredValue` of msTemperatureMeasurement and of msRelativeHumidity, in hundredths.
THERMOMETER = Device("lumi.weather", "LUMI")
# Sends `on` and `off` of genOnOff.
BUTTON = Device("TRADFRI on/off switch", "IKEA of Sweden")
# These report `zoneStatus` of ssIasZone. The bridge calls its lowest bit `occupancy`, `alarm_1`, `water_leak_alarm_1`.
MOTION_SENSOR = Device("MS01", "eWeLink")
SMOKE_ALARM = Device("MIR-SM100-E", "MultIR")
LEAK_SENSOR = Device("HK-SENSOR-WT1", "Sunricher")
# The same bit is set while it is open, but then the bridge's `contact_alarm_1` is false.
WINDOW = Device("CS-T2C-A0-BG", "EZVIZ")

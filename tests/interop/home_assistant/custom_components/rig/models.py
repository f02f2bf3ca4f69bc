"""The hardware. Home Assistant's demo classes serve where they take no time and have no habit that matters here."""

import asyncio
import math
from datetime import timedelta

from homeassistant.components import (alarm_control_panel as alarm, calendar, climate, cover, event, fan, lock, sensor,
                                      vacuum, valve)
from homeassistant.components.binary_sensor import BinarySensorEntity
from homeassistant.components.demo import (button, climate as demo_climate, date, datetime, humidifier, light,
                                           media_player, number, select, siren, switch, text, time, water_heater)
from homeassistant.components.group.cover import CoverGroup
from homeassistant.components.group.light import LightGroup
from homeassistant.components.group.lock import LockGroup
from homeassistant.exceptions import ServiceValidationError
from homeassistant.util import dt


class Motor:
    """It shows `now`, and goes through the values in `way`, one at each step."""

    _attr_should_poll = False

    def __init__(self, now):
        self.now = now
        self.way = []

    is_running = property(lambda self: self.way)

    def go(self, now, *way):
        self.now, self.way = now, list(way)
        self.async_write_ha_state()

    def advance(self):
        if self.way:
            self.go(*self.way)


class Lock(Motor, lock.LockEntity):
    """With `answers_late`, a service returns only when the bolt has moved, as with most locks that are not on MQTT."""

    _attr_supported_features = lock.LockEntityFeature.OPEN

    def __init__(self, answers_late=False, code=None):
        super().__init__("locked")
        self.will_jam = False
        self._answers_late = answers_late
        self._code = code

    is_locked = property(lambda self: self.now and self.now == "locked")
    is_locking = property(lambda self: self.now == "locking")
    is_unlocking = property(lambda self: self.now == "unlocking")
    is_opening = property(lambda self: self.now == "opening")
    is_open = property(lambda self: self.now == "open")
    is_jammed = property(lambda self: self.now == "jammed")

    async def _turn(self, moving, end, code=None):
        if code != self._code:
            raise ServiceValidationError("Wrong code")
        if self.now == end:
            return
        self.go(moving, "jammed" if self.will_jam else end)
        self.will_jam = False
        if self._answers_late:
            await asyncio.sleep(0.02)
            self.advance()

    async def async_lock(self, **data):
        await self._turn("locking", "locked", **data)

    async def async_unlock(self, **data):
        await self._turn("unlocking", "unlocked", **data)

    async def async_open(self, **data):
        await self._turn("opening", "open", **data)


class Slider(Motor):
    """`now` is its position. One that `tells_way` says that it is opening or closing; the others only change it."""

    def __init__(self, tells_way):
        super().__init__(0)
        self._tells_way = tells_way

    def _heading(self):
        return self.way[-1] - self.now if self._tells_way and self.way else 0

    is_opening = property(lambda self: self._heading() > 0)
    is_closing = property(lambda self: self._heading() < 0)
    is_closed = property(lambda self: None if self.now is None else self.now == 0)

    def slide(self, target):
        start = 50 if self.now is None else self.now
        self.go(start, *([] if start == target else [(start + target) // 2, target]))


class Cover(Slider, cover.CoverEntity):
    def __init__(self, features, device_class="blind", tells_way=True):
        super().__init__(tells_way)
        self._attr_supported_features = cover.CoverEntityFeature(0)
        for name in features.split():
            self._attr_supported_features |= cover.CoverEntityFeature[name.upper()]
        self._attr_device_class = device_class
        self._attr_current_cover_tilt_position = 0 if "tilt" in features else None
        self._tilt_to = None

    is_running = property(lambda self: self.way or self._tilt_to is not None)

    def advance(self):
        if self._tilt_to is not None:
            self._attr_current_cover_tilt_position, self._tilt_to = self._tilt_to, None
            self.async_write_ha_state()
        super().advance()

    @property
    def current_cover_position(self):
        return self.now if cover.CoverEntityFeature.SET_POSITION in self.supported_features else None

    async def async_open_cover(self, **data):
        self.slide(100)

    async def async_close_cover(self, **data):
        self.slide(0)

    async def async_set_cover_position(self, position, **data):
        self.slide(position)

    async def async_stop_cover(self, **data):
        self._tilt_to = None
        self.go(self.now)

    async def async_set_cover_tilt_position(self, tilt_position, **data):
        self._tilt_to = tilt_position


class Valve(Slider, valve.ValveEntity):
    def __init__(self, has_position):
        super().__init__(tells_way=True)
        features = valve.ValveEntityFeature
        self._attr_reports_position = has_position
        self._attr_supported_features = features.OPEN | features.CLOSE | features.STOP
        if has_position:
            self._attr_supported_features |= features.SET_POSITION

    current_valve_position = property(lambda self: self.now)

    async def async_open_valve(self):
        self.slide(100)

    async def async_close_valve(self):
        self.slide(0)

    async def async_set_valve_position(self, position):
        self.slide(position)

    async def async_stop_valve(self):
        self.go(self.now)


class Alarm(Motor, alarm.AlarmControlPanelEntity):
    _attr_code_arm_required = False
    _attr_code_format = alarm.CodeFormat.NUMBER
    _attr_supported_features = (alarm.AlarmControlPanelEntityFeature.ARM_HOME
                                | alarm.AlarmControlPanelEntityFeature.ARM_AWAY
                                | alarm.AlarmControlPanelEntityFeature.TRIGGER)

    def __init__(self):
        super().__init__("disarmed")

    alarm_state = property(lambda self: self.now and alarm.AlarmControlPanelState(self.now))

    async def async_alarm_disarm(self, code=None):
        if code != "0123":
            raise ServiceValidationError("Wrong code")
        self.go("disarmed")

    async def async_alarm_arm_home(self, code=None):
        self.go("armed_home")

    async def async_alarm_arm_away(self, code=None):
        self.go("arming", "armed_away")

    async def async_alarm_trigger(self, code=None):
        self.go("pending", "triggered")


class Vacuum(Motor, vacuum.StateVacuumEntity):
    _attr_fan_speed = "quiet"
    _attr_fan_speed_list = ["quiet", "strong"]
    _attr_supported_features = (vacuum.VacuumEntityFeature.STATE | vacuum.VacuumEntityFeature.START
                                | vacuum.VacuumEntityFeature.PAUSE | vacuum.VacuumEntityFeature.STOP
                                | vacuum.VacuumEntityFeature.RETURN_HOME | vacuum.VacuumEntityFeature.FAN_SPEED)

    def __init__(self):
        super().__init__("docked")

    activity = property(lambda self: self.now and vacuum.VacuumActivity(self.now))

    async def async_start(self):
        self.go("cleaning")

    async def async_pause(self):
        if self.now in ("cleaning", "returning"):
            self.go("paused")

    async def async_stop(self, **data):
        self.go("idle")

    async def async_return_to_base(self, **data):
        if self.now != "docked":
            self.go("returning", "docked")

    async def async_set_fan_speed(self, fan_speed, **data):
        self._attr_fan_speed = fan_speed
        self.async_write_ha_state()


class Fan(fan.FanEntity):
    """It has three speeds, takes the next one up, and comes back on at the last. One that `is_deaf` keeps its speed."""

    _attr_should_poll = False
    _attr_speed_count = 3
    _attr_percentage = 0
    _attr_oscillating = False
    _attr_current_direction = "forward"
    _attr_preset_modes = ["breeze", "sleep"]
    _attr_supported_features = (fan.FanEntityFeature.SET_SPEED | fan.FanEntityFeature.OSCILLATE
                                | fan.FanEntityFeature.DIRECTION | fan.FanEntityFeature.PRESET_MODE
                                | fan.FanEntityFeature.TURN_ON | fan.FanEntityFeature.TURN_OFF)

    def __init__(self):
        self.is_deaf = False
        self._last = 33

    is_on = property(lambda self: None if self.percentage is None else self.percentage > 0)

    def _show(self, **members):
        for name, value in members.items():
            setattr(self, f"_attr_{name}", value)
        self._last = self.percentage or self._last
        self.async_write_ha_state()

    async def async_set_percentage(self, percentage):
        if not self.is_deaf:
            self._show(percentage=math.ceil(percentage * 3 / 100) * 100 // 3, preset_mode=None)

    async def async_set_preset_mode(self, preset_mode):
        self._show(percentage=self._last, preset_mode=preset_mode)

    async def async_turn_on(self, percentage=None, preset_mode=None, **data):
        if percentage or not self.is_on:
            await self.async_set_percentage(percentage or self._last)

    async def async_turn_off(self, **data):
        await self.async_set_percentage(0)

    async def async_oscillate(self, oscillating):
        self._show(oscillating=oscillating)

    async def async_set_direction(self, direction):
        self._show(current_direction=direction)


class Thermostat(climate.ClimateEntity):
    """It has a setpoint for cooling and one for the other modes, and takes a moment to change its mode."""

    _attr_should_poll = False
    _attr_hvac_modes = [climate.HVACMode.OFF, climate.HVACMode.HEAT, climate.HVACMode.COOL]
    _attr_hvac_mode = climate.HVACMode.COOL
    _attr_supported_features = climate.ClimateEntityFeature.TARGET_TEMPERATURE

    def __init__(self, unit="°C", least=5, most=30, step=0.5):
        self._attr_temperature_unit = unit
        self._attr_min_temp, self._attr_max_temp, self._attr_target_temperature_step = least, most, step
        self.hidden = {"heating_to": least, "cooling_to": most}

    def _setpoint(self):
        return "cooling_to" if self.hvac_mode == "cool" else "heating_to"

    target_temperature = property(lambda self: self.hidden[self._setpoint()])

    async def async_set_hvac_mode(self, hvac_mode):
        await asyncio.sleep(0.02)
        self._attr_hvac_mode = hvac_mode
        self.async_write_ha_state()

    async def async_set_temperature(self, temperature, **data):
        step = self.target_temperature_step
        self.hidden[self._setpoint()] = round(temperature / step) * step if step else temperature
        self.async_write_ha_state()


def thermostat_with_two_setpoints():
    return demo_climate.DemoClimate(
        unique_id=None, device_name="", target_temperature=None, unit_of_measurement="°C", preset="home",
        preset_modes=["home", "eco"], current_temperature=22, fan_mode="on_low", target_humidity=None,
        current_humidity=None, swing_mode=None, swing_horizontal_mode=None, hvac_mode=climate.HVACMode.HEAT_COOL,
        hvac_action=None, target_temp_high=24, target_temp_low=20,
        hvac_modes=[climate.HVACMode.OFF, climate.HVACMode.HEAT_COOL])


class Light(light.DemoLight):
    """One that is `slow` takes that many seconds to switch on."""

    def __init__(self, modes, slow=0):
        modes = [light.ColorMode(mode) for mode in modes.split()]
        super().__init__(None, "", False, ct=3000, effect_list=["rainbow", "off"], effect="off",
                         supported_color_modes=set(modes))
        self._attr_color_mode = modes[0]
        self._attr_hs_color, self._attr_rgbw_color = (120, 100), (0, 255, 0, 0)
        self._slow = slow

    async def async_turn_on(self, **data):
        await asyncio.sleep(self._slow)
        await super().async_turn_on(**data)


class RadioSwitch(switch.DemoSwitch):
    """Nothing comes back from it, so its own remote control can change it unseen."""

    def __init__(self):
        super().__init__(None, "", False, assumed=True)
        self.really = False

    hidden = property(lambda self: {"really": self.really})

    async def async_turn_on(self, **data):
        self.really = True
        await super().async_turn_on()

    async def async_turn_off(self, **data):
        self.really = False
        await super().async_turn_off()


class RadioCover(cover.CoverEntity):
    """As blind as a RadioSwitch."""

    _attr_should_poll = False
    _attr_assumed_state = True
    _attr_is_closed = None

    def __init__(self):
        self.really = False

    hidden = property(lambda self: {"really": self.really})

    def _move(self, is_open):
        self.really, self._attr_is_closed = is_open, not is_open
        self.async_write_ha_state()

    async def async_open_cover(self, **data):
        self._move(True)

    async def async_close_cover(self, **data):
        self._move(False)


class Siren(siren.DemoSiren):
    def __init__(self):
        super().__init__("", ["fire", "alarm"], support_duration=True, is_on=False)
        self.hidden = {}

    async def async_turn_on(self, **data):
        self.hidden = data or self.hidden
        await super().async_turn_on()


class Button(button.DemoButton):
    def __init__(self):
        super().__init__(None, "")
        self.hidden = {"presses": 0}

    async def async_press(self):
        self.hidden["presses"] += 1


class Remote(event.EventEntity):
    """Writing `pressed` is an event of that type."""

    _attr_should_poll = False
    _attr_event_types = ["single", "double", "hold"]
    pressed = property(fset=lambda self, kind: self._trigger_event(kind))


class Player(media_player.DemoTVShowPlayer):
    """It stops to `off`. Home Assistant hides its settings while it is off."""

    _attr_supported_features = media_player.NETFLIX_PLAYER_SUPPORT | media_player.YOUTUBE_PLAYER_SUPPORT
    hidden = property(lambda self: {"volume_level": self.volume_level, "is_volume_muted": self.is_volume_muted,
                                    "source": self.source})


class Calendar(calendar.CalendarEntity):
    """`events` are pairs of a summary and the seconds to its start. Each lasts an hour.

    The seconds count from when it is first read, so a listener that is slow to start misses nothing.
    """

    _attr_should_poll = False
    event = None

    def __init__(self, events):
        self._events = events
        self._first_read = None

    async def async_get_events(self, hass, start_date, end_date):
        self._first_read = self._first_read or dt.now()
        starts = [(summary, self._first_read + timedelta(seconds=seconds)) for summary, seconds in self._events]
        events = [calendar.CalendarEvent(start, start + timedelta(hours=1), summary) for summary, start in starts]
        return [each for each in events if each.start < end_date and each.end > start_date]


def with_members(base):
    """A model that is nothing but the `_attr_` members that it is given."""
    def make(**members):
        device = base()
        for name, value in {"should_poll": False, **members}.items():
            setattr(device, f"_attr_{name}", value)
        return device

    return make


MODELS = {
    "alarm_control_panel": {"plain": Alarm},
    "binary_sensor": {"plain": with_members(BinarySensorEntity)},
    "button": {"plain": Button},
    "calendar": {"plain": Calendar},
    "climate": {"plain": Thermostat, "range": thermostat_with_two_setpoints},
    "cover": {"plain": Cover, "radio": RadioCover, "group": lambda members: CoverGroup(None, "", members)},
    "date": {"plain": lambda: date.DemoDate(None, "", None, "mdi:calendar", False)},
    "datetime": {"plain": lambda: datetime.DemoDateTime(None, "", None, "mdi:calendar", False)},
    "event": {"plain": Remote},
    "fan": {"plain": Fan},
    "humidifier": {"plain": lambda: humidifier.DemoHumidifier("", "home", 50, available_modes=["home", "eco"])},
    "light": {"plain": Light, "group": lambda members: LightGroup(None, "", members, mode=False)},
    "lock": {"plain": Lock, "group": lambda members: LockGroup(None, "", members)},
    "media_player": {"plain": Player},
    "number": {"plain": lambda: number.DemoNumber(None, "", 5, None, False, native_min_value=-10, native_max_value=10,
                                                  native_step=0.5)},
    "select": {"plain": lambda options: select.DemoSelect(None, "", options[0], options, None)},
    "sensor": {"plain": with_members(sensor.SensorEntity)},
    "siren": {"plain": Siren},
    "switch": {"plain": lambda: switch.DemoSwitch(None, "", False, assumed=False), "radio": RadioSwitch},
    "text": {"plain": lambda: text.DemoText(None, "", "hello", native_max=12)},
    "time": {"plain": lambda: time.DemoTime(None, "", None, False)},
    "vacuum": {"plain": Vacuum},
    "valve": {"plain": Valve},
    "water_heater": {"plain": lambda: water_heater.DemoWaterHeater(None, "", 50, "°C", False, "eco", 1)},
}

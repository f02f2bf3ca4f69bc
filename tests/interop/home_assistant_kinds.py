"""Each kind of entity that the adapter writes: the states that it may be found in, and the commands that it is given.

A command is written three times over: as a setting, as the service calls that a user of Home Assistant would make,
and as what Home Assistant shows if it has come true.
"""

import dataclasses
import typing


@dataclasses.dataclass
class Call:
    """A service without a dot is of the entity's own domain. A function in `data` is given what the entity shows."""

    service: str
    data: dict
    member: int = 0


@dataclasses.dataclass
class Command:
    """Each value in `wanted` is the one that must be shown, or a set of those that may."""

    setting: typing.Any
    calls: list
    wanted: dict


@dataclasses.dataclass
class Kind:
    """`make(rig, entity)` adds the entity, and returns its members if it has any. It is then they who must obey."""

    domain: str
    make: typing.Callable
    starts: dict
    commands: list
    is_device: bool = True


def do(service, **data):
    return Call(service, data)


def put(**members):
    return Call("rig.put", members)


def member(number, call):
    return dataclasses.replace(call, member=number)


def command(setting, *calls, **wanted):
    return Command(setting, list(calls), wanted)


def device(model="plain", **options):
    return lambda rig, entity: rig.device(entity, model, **options)


def helper(domain, starts, commands, **settings):
    return Kind(domain, lambda rig, entity: rig.helper(entity, **settings), starts, commands, is_device=False)


def group(**options):
    def make(rig, entity):
        members = [f"{entity}_{number}" for number in (1, 2)]
        for each in members:
            rig.device(each, **options)
        rig.device(entity, "group", members=members)
        return members

    return make


def scene(rig, entity):
    lamp = entity.replace("scene.", "light.")
    rig.device(lamp, modes="brightness")
    rig.scene(entity, {lamp: {"state": "on", "brightness": 77}})
    return [lamp]


def script(*rest, **settings):
    return lambda rig, entity: rig.script(entity, {"action": "rig.count", "data": {"id": entity}}, *rest, **settings)


def values(service, field, shown):
    """Commands that set the state, from a map of each value to how it is shown."""
    return [command(value, do(service, **{field: value}), state=state) for value, state in shown.items()]


def same(*words):
    return {word: word for word in words}


def having(service, field, *starts):
    return {str(value): [do(service, **{field: value})] for value in starts}


ON, OFF = command(True, do("turn_on"), state="on"), command(False, do("turn_off"), state="off")
# The house takes this word for its action `toggle`.
TOGGLE = command("toggle", do("toggle"))
SWITCHING = [ON, OFF, TOGGLE]
ON_OR_OFF = {"on": [do("turn_on")], "off": [do("turn_off")]}
SWITCH_STARTS = {**ON_OR_OFF, "unknown": [put(is_on=None)]}
NO_VALUE = {"unknown": [put(native_value=None)]}

DIM = command({"brightness": 40}, do("turn_on", brightness_pct=40), state="on", brightness=102)
DARK = command({"brightness": 0}, do("turn_on", brightness_pct=0), state="off")
DIMMING = [ON, OFF, DIM, DARK, command({"brightness": 1}, do("turn_on", brightness_pct=1), state="on", brightness=3)]
RED = command({"color": "#ff0000"}, do("turn_on", rgb_color=[255, 0, 0]), state="on", rgb_color=[255, 0, 0])
WARM = command({"color_temp": 2700}, do("turn_on", color_temp_kelvin=2700), state="on", color_temp_kelvin=2700)
RAINBOW = command({"effect": "rainbow"}, do("turn_on", effect="rainbow"), state="on", effect="rainbow")
LIGHT_STARTS = {**SWITCH_STARTS, "dimmed": DIM.calls, "red": RED.calls, "warm": WARM.calls,
                "off after red": [*RED.calls, do("turn_off")], "off after warm": [*WARM.calls, do("turn_off")]}


def nearest(other):
    """For a lamp that does the nearest thing, and has no attribute in which the difference could show."""
    return dataclasses.replace(other, wanted={"state": "on"})


def locking(**code):
    return [command({"state": True, **code}, do("lock", **code), state="locked"),
            command({"state": False, **code}, do("unlock", **code), state="unlocked"),
            command({"open": True, **code}, do("open", **code), state="open")]


def resting(*states):
    return {state or "unknown": [put(now=state, way=[])] for state in states}


def moving(**ends):
    return {state: [put(now=state, way=[end])] for state, end in ends.items()}


LOCK_STARTS = {**resting("locked", "unlocked", "open", "jammed", None),
               "about to jam": [put(will_jam=True)],
               "unlocking": [put(now="locked", way=[]), put(now="unlocking", way=["unlocked"])],
               "locking": [put(now="unlocked", way=[]), put(now="locking", way=["locked"])],
               **moving(opening="open")}

ENDS = {"closed": [put(now=0, way=[])], "open": [put(now=100, way=[])], "unknown": [put(now=None, way=[])]}
SLIDER_STARTS = {**ENDS, "ajar": [put(now=30, way=[])],
                 "about to open": [put(now=0, way=[50, 100])], "about to close": [put(now=100, way=[50, 0])],
                 "opening": [put(now=30, way=[60, 100])], "closing": [put(now=30, way=[10, 0])]}


def sliding(domain, has_position=True):
    end = {"current_position": 100} if has_position else {}
    commands = [command(True, do(f"open_{domain}"), state="open", **end),
                command(False, do(f"close_{domain}"), state="closed"),
                command({"stop": True}, do(f"stop_{domain}"))]
    return commands + [command({"position": position}, do(f"set_{domain}_position", position=position),
                               state="open" if position else "closed", current_position=position)
                       for position in ((0, 30, 100, 140) if has_position else (30,))]


def speed(asked, shown):
    return command({"speed": asked}, do("set_percentage", percentage=asked), percentage=shown)


def setpoint(asked, shown=None):
    return command({"setpoint": asked}, do("set_temperature", temperature=asked), temperature=shown or asked)


def mode_and_setpoint(mode, degrees):
    return command({"state": mode, "setpoint": degrees}, do("set_hvac_mode", hvac_mode=mode),
                   do("set_temperature", temperature=degrees), state=mode, temperature=degrees)


def one_end(end, degrees):
    ends = {name: lambda shown, name=name: shown.get(name, 20) for name in ("target_temp_low", "target_temp_high")}
    asked = {f"target_temp_{end}": degrees}
    return command({f"setpoint_{end}": degrees}, do("set_temperature", **ends | asked), **asked)


NUMBERS = values("set_value", "value", {-10: {"-10", "-10.0"}, 0: {"0", "0.0"}, 2.5: "2.5", 2.6: "2.6", 50: "50.0"})
OPTIONS = ["eco", "on", "off", "1", "none"]
CHOICES = values("select_option", "option", same(*OPTIONS, "absent"))
TEXTS = values("set_value", "value", same("milk", "on", "007", "", "Grüße", "far too long for it"))
DATES = {**same("2027-01-05", "2028-02-29"), "2027-02-30": "never"}
TIMES = {**same("07:30:00", "23:59:59"), "07:30": "07:30:00", "25:00": "never"}

KINDS = {
    "lamp": Kind("light", device(modes="color_temp hs"), LIGHT_STARTS, [
        *DIMMING, TOGGLE, RED, WARM, RAINBOW,
        command({"brightness": 100, "color": "#0000ff", "transition": 0},
                do("turn_on", brightness_pct=100, rgb_color=[0, 0, 255]), brightness=255, rgb_color=[0, 0, 255])]),
    "white_lamp": Kind("light", device(modes="color_temp"), LIGHT_STARTS, [*DIMMING, WARM, RED]),
    "colour_lamp": Kind("light", device(modes="rgbw"), LIGHT_STARTS, [*DIMMING, RED, nearest(WARM)]),
    "bare_lamp": Kind("light", device(modes="onoff"), SWITCH_STARTS, [*SWITCHING, nearest(DIM), DARK]),
    "lamps": Kind("light", group(modes="color_temp hs"), {
        **ON_OR_OFF,
        "one on": [do("turn_off"), member(1, do("turn_on", brightness=102))],
        "one red": [*WARM.calls, member(2, RED.calls[0])],
        "40 % on average": [member(1, do("turn_on", brightness=51)), member(2, do("turn_on", brightness=153))],
        "one unknown": [member(1, put(is_on=None))],
    }, [*DIMMING, RED, WARM], is_device=False),
    "plug": Kind("switch", device(), SWITCH_STARTS, SWITCHING),
    "radio_plug": Kind("switch", device("radio"), {
        **SWITCH_STARTS, "on unseen": [do("turn_off"), put(really=True)],
        "off unseen": [do("turn_on"), put(really=False)],
    }, [command(True, do("turn_on"), really=True), command(False, do("turn_off"), really=False)]),
    "flag": helper("input_boolean", ON_OR_OFF, SWITCHING),
    "siren": Kind("siren", device(), SWITCH_STARTS, [
        *SWITCHING,
        command({"state": True, "tone": "fire", "duration": 5}, do("turn_on", tone="fire", duration=5),
                state="on", tone="fire", duration=5),
        command({"state": True, "tone": "alarm"}, do("turn_on", tone="alarm"), state="on", tone="alarm"),
        command({"state": True, "tone": "waltz"}, do("turn_on", tone="waltz"), tone="waltz")]),
    "brief_script": Kind("script", script(mode="parallel"), {}, [command(True, do("turn_on")), OFF], is_device=False),
    "queued_script": Kind("script", script({"delay": 3600}, mode="queued", max=100), ON_OR_OFF, [ON, OFF],
                          is_device=False),
    "fan": Kind("fan", device(), {
        **ON_OR_OFF, **having("set_percentage", "percentage", 33, 100), "unknown": [put(percentage=None)],
        "in a preset": [do("set_percentage", percentage=33), do("set_preset_mode", preset_mode="sleep")],
    }, [*SWITCHING, speed(0, 0), speed(33, 33), speed(40, 66), speed(100, 100),
        command({"state": True, "speed": 66}, do("turn_on", percentage=66), percentage=66),
        *(command({"preset": name}, do("set_preset_mode", preset_mode=name), preset_mode=name)
          for name in ("sleep", "gale")),
        command({"oscillating": True, "direction": "reverse"}, do("oscillate", oscillating=True),
                do("set_direction", direction="reverse"), oscillating=True, direction="reverse"),
        command({"oscillating": False}, do("oscillate", oscillating=False), oscillating=False)]),
    "blind": Kind("cover", device(features="open close stop set_position set_tilt_position"), SLIDER_STARTS, [
        *sliding("cover"),
        command({"tilt": 70}, do("set_cover_tilt_position", tilt_position=70), current_tilt_position=70),
        command({"position": 60, "tilt": 20}, do("set_cover_position", position=60),
                do("set_cover_tilt_position", tilt_position=20), current_position=60, current_tilt_position=20)]),
    "quiet_blind": Kind("cover", device(features="open close stop set_position", tells_way=False),
                        {**ENDS, "ajar": SLIDER_STARTS["ajar"]}, sliding("cover")),
    "garage": Kind("cover", device(features="open close", device_class="garage"), SLIDER_STARTS,
                   sliding("cover", has_position=False)),
    "radio_blind": Kind("cover", device("radio"), {
        "unknown": [put(is_closed=None)], "open unseen": [do("close_cover"), put(really=True)],
        "closed unseen": [do("open_cover"), put(really=False)],
    }, [command(True, do("open_cover"), really=True), command(False, do("close_cover"), really=False)]),
    "blinds": Kind("cover", group(features="open close stop set_position"), {
        f"{first} and {second}": [member(1, SLIDER_STARTS[first][0]), member(2, SLIDER_STARTS[second][0])]
        for first, second in (("open", "open"), ("closed", "closed"), ("open", "closed"), ("closing", "open"),
                              ("opening", "closing"), ("unknown", "closed"))
    } | {"30 % on average": [member(1, put(now=0, way=[])), member(2, put(now=60, way=[]))]},
        sliding("cover"), is_device=False),
    "tap": Kind("valve", device(has_position=False), SLIDER_STARTS, sliding("valve", has_position=False)),
    "mixer": Kind("valve", device(has_position=True), SLIDER_STARTS, sliding("valve")),
    "lock": Kind("lock", device(), LOCK_STARTS, locking()),
    "keypad": Kind("lock", device(answers_late=True, code="0123"), LOCK_STARTS,
                   [*locking(code="0123"), locking(code="9999")[1]]),
    "locks": Kind("lock", group(), {
        f"{first} and {second}": [*(member(1, call) for call in LOCK_STARTS[first]),
                                  *(member(2, call) for call in LOCK_STARTS[second])]
        for first, second in (("locked", "locked"), ("unlocked", "unlocked"), ("locked", "unlocked"),
                              ("locked", "unlocking"), ("jammed", "locked"), ("locked", "about to jam"),
                              ("unknown", "locked"), ("open", "locked"))
    }, locking(), is_device=False),
    "thermostat": Kind("climate", device(), {
        **having("set_hvac_mode", "hvac_mode", "off", "heat", "cool"), "unknown": [put(hvac_mode=None)],
    }, [*values("set_hvac_mode", "hvac_mode", same("heat", "cool", "off", "dry")),
        command(False, do("set_hvac_mode", hvac_mode="off"), state="off"),
        setpoint(21), setpoint(20.4, 20.5), setpoint(50), setpoint(-200),
        mode_and_setpoint("heat", 19), mode_and_setpoint("cool", 21)]),
    "heat_pump": Kind("climate", device("range"), having("set_hvac_mode", "hvac_mode", "off", "heat_cool"), [
        one_end("low", 17), one_end("low", 19), one_end("high", 23), one_end("high", 26), setpoint(21),
        *(command({"preset": name}, do("set_preset_mode", preset_mode=name), preset_mode=name)
          for name in ("eco", "party")),
        command({"fan_mode": "off"}, do("set_fan_mode", fan_mode="off"), fan_mode="off")]),
    "player": Kind("media_player", device(), {
        state or "unknown": [put(state=state)] for state in ("playing", "paused", "idle", "buffering", "off", None)
    }, [command(True, do("turn_on"), state="playing"), OFF,
        command({"playback": "playing"}, do("media_play"), state="playing"),
        command({"playback": "paused"}, do("media_pause"), state="paused"),
        command({"playback": "idle"}, do("media_stop"), state="off"),
        command({"volume": 35}, do("volume_set", volume_level=0.35), volume_level=0.35),
        command({"muted": True}, do("volume_mute", is_volume_muted=True), is_volume_muted=True),
        command({"state": True, "source": "youtube", "volume": 0}, do("turn_on"), do("select_source", source="youtube"),
                do("volume_set", volume_level=0), state="playing", source="youtube", volume_level=0)]),
    "number": Kind("number", device(), {**NO_VALUE, **having("set_value", "value", 0, 2.5)}, NUMBERS),
    "slider": helper("input_number", having("set_value", "value", 0, 2.5), NUMBERS, min=-10, max=10, step=0.5),
    "counter": helper("counter", {"reset": [do("reset")], "raised": [do("increment")]},
                      values("set_value", "value", {0: "0", 4: "4", 3: "3", 12: "12", -2: "-2"}),
                      minimum=0, maximum=10, step=2),
    "select": Kind("select", device(options=OPTIONS),
                   {"unknown": [put(current_option=None)], **having("select_option", "option", *OPTIONS)}, CHOICES),
    "dropdown": helper("input_select", having("select_option", "option", *OPTIONS), CHOICES, options=OPTIONS),
    "text": Kind("text", device(), {**NO_VALUE, **having("set_value", "value", "7", "on")}, TEXTS),
    "note": helper("input_text", having("set_value", "value", "", "7", "on"), TEXTS[:-1], max=12),
    "button": Kind("button", device(), {"pressed": [do("press")]}, [command(True, do("press"))]),
    "scene": Kind("scene", scene, {"active": [do("turn_on")], "undone": [member(1, do("turn_off"))]},
                  [command(True, do("turn_on"), state="on", brightness=77)], is_device=False),
    "alarm": Kind("alarm_control_panel", device(), {
        **resting("disarmed", "armed_home", "armed_away", "triggered", None),
        **moving(arming="armed_away", pending="triggered", disarming="disarmed"),
    }, [*(command({"state": "disarmed", "code": code}, do("alarm_disarm", code=code), state="disarmed")
          for code in ("0123", "9999")),
        *(command(f"armed_{mode}", do(f"alarm_arm_{mode}"), state=f"armed_{mode}")
          for mode in ("home", "away", "night")),
        command("triggered", do("alarm_trigger"), state="triggered")]),
    "vacuum": Kind("vacuum", device(), {
        **resting("docked", "cleaning", "paused", "idle", "error", None), **moving(returning="docked"),
    }, [*(command(state, do(service), state=state) for state, service in (
        ("cleaning", "start"), ("paused", "pause"), ("idle", "stop"), ("docked", "return_to_base"))),
        command({"preset": "quiet"}, do("set_fan_speed", fan_speed="quiet"), fan_speed="quiet"),
        command({"state": "cleaning", "preset": "strong"}, do("start"), do("set_fan_speed", fan_speed="strong"),
                state="cleaning", fan_speed="strong")]),
    "boiler": Kind("water_heater", device(), {
        **having("set_operation_mode", "operation_mode", "off", "eco"), "unknown": [put(current_operation=None)],
    }, [*values("set_operation_mode", "operation_mode", same("eco", "gas", "off", "coal")), setpoint(45), setpoint(55),
        command(False, do("turn_off"), state="off"),
        *(command({"away": away}, do("set_away_mode", away_mode=away), away_mode="on" if away else "off")
          for away in (True, False))]),
    "humidifier": Kind("humidifier", device(), SWITCH_STARTS, [
        *SWITCHING,
        *(command({"setpoint": level}, do("set_humidity", humidity=level), humidity=level) for level in (40, 55, 120)),
        command({"state": True, "preset": "eco"}, do("turn_on"), do("set_mode", mode="eco"), state="on", mode="eco"),
        command({"preset": "home"}, do("set_mode", mode="home"), mode="home")]),
    "timer": helper("timer", {"idle": [do("cancel")], "active": [do("start")], "paused": [do("start"), do("pause")]}, [
        command("active", do("start"), state="active"), command("paused", do("pause"), state="paused"),
        command("idle", do("cancel"), state="idle"),
        *(command({"state": "active", "duration": length}, do("start", duration=length), state="active", duration=shown)
          for length, shown in (("00:30:00", "0:30:00"), (1200, "0:20:00")))], duration=3600),
    "date": Kind("date", device(), NO_VALUE, values("set_value", "date", DATES)),
    "time": Kind("time", device(), NO_VALUE, values("set_value", "time", TIMES)),
    "moment": Kind("datetime", device(), NO_VALUE, values("set_value", "datetime", {
        **same("2027-01-05T07:30:00+00:00", "soon"), "2027-01-05 07:30": "2027-01-05T07:30:00+00:00",
        "2027-06-01T12:00:00+02:00": "2027-06-01T10:00:00+00:00"})),
    "day": helper("input_datetime", {}, values("set_datetime", "date", DATES), has_date=True, has_time=False),
    "hour": helper("input_datetime", {}, values("set_datetime", "time", TIMES), has_date=False, has_time=True),
    "appointment": helper("input_datetime", {}, values("set_datetime", "datetime", {
        **same("2027-01-05 07:30:00", "soon"), "2027-06-01T12:00": "2027-06-01 12:00:00"}),
        has_date=True, has_time=True),
}

"""Valid inputs for each target to start from, made from the project's own examples and simulators."""

import json
import pathlib
import re
import sys
from collections.abc import Callable, Iterable

ROOT = pathlib.Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/e2e"))

import vera_devices  # noqa: E402
import vera_replies  # noqa: E402
import vera_simulator  # noqa: E402

WRITES = ["!true", '!{"brightness": 40, "color": "#ff8000"}', '!{"position": 30}', '!{"setpoint": 21}', '!"heat"', "!3"]


def lines(*messages: object) -> str:
    return "\n".join(each if isinstance(each, str) else json.dumps(each, separators=(",", ":")) for each in messages)


def expression() -> Iterable[str]:
    for name in ("expressions", "expression-extras"):
        for line in (ROOT / f"tests/cases/{name}.jsonl").read_text().splitlines():
            yield json.loads(line)["expr"]


def jinja() -> Iterable[str]:
    for line in (ROOT / "tests/cases/jinja.jsonl").read_text().splitlines():
        if "error" not in json.loads(line):
            yield json.loads(line)["template"]


def automations() -> Iterable[str]:
    for file in sorted((ROOT / "tests/interop/differential/home").glob("*.yaml")):
        yield from re.findall(r'(?m)^ +- "(.*\{[{%].*)"$', file.read_text())
    yield json.dumps({"triggers": [{"trigger": "state", "entity_id": "light.a", "to": "on", "for": 5}],
                      "conditions": [{"condition": "time", "after": "07:00"}], "variables": {"n": "{{ trigger.id }}"},
                      "actions": [{"repeat": {"count": 2, "sequence": [{"action": "a.b", "data": {"c": "{{ n }}"}}]}},
                                  {"wait_template": "{{ n }}", "timeout": 1}, {"if": "{{ n }}", "then": {"delay": 1}}]})


def house() -> Iterable[str]:
    for pattern in ("examples/**/house.yaml", "tests/config/faults/*.yaml", "tests/fuzz/houses/*.yaml"):
        yield from (path.read_text() for path in sorted(ROOT.glob(pattern)))
    for page in sorted(ROOT.glob("docs/*.md")):
        examples = re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL)
        yield from (text for text in examples if not text.startswith("scenarios"))


def script() -> Iterable[str]:
    yield "record A { b: [A]?, c: {text} }\nrecord B extends A { d }\ndefine f(b: B) -> A merge(b, {c: {}})"
    yield "# Adds one.\ndefine add(n: number) do push(state, {n: n}); first each_one in state with each_one.n done"
    yield from (path.read_text() for path in sorted(ROOT.glob("tests/config/faults/*/*.lamp")))


def mqtt() -> Iterable[str]:
    def expose(kind: str, name: str, **more: object) -> dict[str, object]:
        return {"type": kind, "name": name, "property": name, "access": 7, **more}

    power = expose("binary", "state", value_on="ON", value_off="OFF")
    kinds = [
        ({"type": "light", "features": [power, expose("numeric", "brightness", value_max=254),
                                        expose("numeric", "color_temp"), expose("composite", "color_xy")]},
         {"state": "ON", "brightness": 9, "color_temp": 300, "color": {"x": 0.3, "y": 0.3, "hue": 9, "saturation": 9}}),
        ({"type": "switch", "endpoint": "l1", "features": [power]}, {"state": "OFF"}),
        ({"type": "cover", "features": [expose("enum", "state"), expose("numeric", "position")]}, {"position": 30}),
        ({"type": "lock", "features": [power, expose("enum", "lock_state")]}, {"lock_state": "locked"}),
        ({"type": "fan", "features": [power, expose("numeric", "speed", value_max=254)]}, {"speed": 127}),
        ({"type": "climate", "features": [expose("numeric", "occupied_heating_setpoint"),
                                          expose("enum", "system_mode", values=["off", "heat"])]},
         {"system_mode": "heat", "occupied_heating_setpoint": 20}),
        (expose("enum", "action", values=["single"]), {"action": "single", "battery": 50}),
        (expose("numeric", "temperature", unit="°C"), {"temperature": 20.5}),
    ]
    for feature, payload in kinds:
        listing = [{"friendly_name": "it", "ieee_address": "0x01", "definition": {"exposes": [feature]}}]
        yield lines("*z/bridge/devices|" + lines(listing), "+", 'z/it/availability|{"state":"online"}',
                    "z/it|" + lines(payload), *WRITES[:3], "z/bridge/state|offline")
    topics = {"~": "d", "stat_t": "~/s", "cmd_t": "~/c", "avty": [{"t": "~/a"}], "dev": {"name": "D"}}
    for component, keys, payload in (
        ("switch", {"val_tpl": "{{ value_json.on }}", "pl_on": True, "pl_off": False}, {"on": True}),
        ("binary_sensor", {"off_dly": 1, "exp_aft": 30}, "ON"),
        ("light", {"schema": "json", "sup_clrm": ["hs", "color_temp"]}, {"state": "ON", "color_mode": "hs"}),
        ("light", {"bri_cmd_t": "~/b", "bri_stat_t": "~/s", "rgb_cmd_t": "~/r", "rgb_stat_t": "~/s"}, "1,2,3"),
        ("cover", {"pos_t": "~/s", "set_pos_t": "~/p", "pos_open": 99}, "40"),
        ("fan", {"pct_cmd_t": "~/p", "pct_stat_t": "~/s", "spd_rng_max": 3}, "ON"),
        ("climate", {"mode_stat_t": "~/s", "temp_cmd_t": "~/t", "modes": ["off", "heat"]}, "heat"),
        ("lock", {}, "JAMMED"),
    ):
        yield lines(f"*homeassistant/{component}/d/config|" + lines(topics | keys), "+", "+", "d/a|online",
                    "d/s|" + lines(payload), *WRITES)
    for messages in (
        ["plain|ON", 'plain|{"state": 1, "rssi": -3}', "plain/there|offline", "bell|single"],
        ['air/1|{"rh": 50, "list": [{"x": null}]}', "+", 'doors/front|{"ring": [1]}', "-"],
        ["*tele/plug/LWT|Online", 'stat/plug/RESULT|{"POWER": "ON", "Dimmer": 5, "Button1": {"Action": "SINGLE"}}',
         'tele/plug/SENSOR|{"ENERGY": {"Power": 5, "Total": 1}}', 'tele/plug/STATE|{"POWER1": "OFF", "CT": 200}'],
        ["shellies/old/online|true", "shellies/old/relay/0|on", "shellies/old/relay/0/power|3.5",
         'shellies/old/light/0/status|{"ison": true, "brightness": 5}',
         'shellies/old/input_event/0|{"event": "S", "event_cnt": 2}'],
        ["new/online|true", 'new/status/switch:0|{"output": true, "apower": 2, "aenergy": {"total": 9}}',
         'new/events/rpc|{"method": "NotifyStatus", "params": {"light:0": {"output": true, "brightness": 7}}}',
         'new/events/rpc|{"method": "NotifyEvent", "params": {"events": [{"component": "input:0", "event": "x"}]}}'],
        ["l/switch/guests/set|ON", 'l/switch/level/set|{"brightness": 5}', "l/switch/mode/set|night",
         "l/variable/heard/set|[1]", "l/rule/listen/set|OFF", 'l/request/ask|{"id": "a", "query": {"b": 1}}',
         "homeassistant/status|online"],
    ):
        yield lines("+", "+", *messages, WRITES[0])


def home_assistant() -> Iterable[str]:
    def result(number: int, value: object) -> dict[str, object]:
        return {"id": number, "type": "result", "success": True, "result": value}

    def event(number: int, value: object) -> dict[str, object]:
        return {"id": number, "type": "event", "event": value}

    login = [{"type": "auth_ok"}, result(2, {"state": "RUNNING", "time_zone": "Europe/Berlin", "latitude": 52}),
             [result(10, [{"area_id": "a", "name": "Hall"}]), result(11, [{"label_id": "l", "name": "L"}]),
              result(12, [{"id": "d", "area_id": "a"}]),
              result(13, {"entities": [{"ei": "light.x", "di": "d", "lb": ["l"]}]}),
              result(14, {"light": {"turn_on": {"response": {}}}})]]
    for domain, state, attributes in (
        ("light", "on", {"brightness": 99, "rgb_color": [1, 2, 3], "color_temp_kelvin": 3000}),
        ("cover", "opening", {"current_position": 5, "supported_features": 15}),
        ("climate", "heat", {"temperature": 20, "hvac_modes": ["heat"], "current_temperature": 19}),
        ("fan", "on", {"percentage": 33, "percentage_step": 33.3}),
        ("sensor", "20.5", {"unit_of_measurement": "°F", "device_class": "temperature"}),
        ("event", "2027-01-13T18:00:00.000+00:00", {"event_type": "press"}),
        ("select", "a", {"options": ["a"]}), ("number", "1", {"min": 0, "max": 5}), ("lock", "locked", {}),
        ("media_player", "playing", {"volume_level": 0.5}),
    ):
        name = domain + ".x"
        yield lines(*login, event(16, {"a": {name: {"s": state, "a": attributes}, "switch.y": {"s": "on"}}}), *WRITES,
                    event(16, {"c": {name: {"+": {"s": state, "lc": 1799863200, "a": {"b": 1}}, "-": {"a": ["b"]}}}}),
                    event(15, {"event_type": "ring", "data": {"a": 1}}),
                    {"id": 17, "type": "result", "success": False, "error": {"code": "c", "message": "m"}},
                    event(16, {"r": [name]}))


def vera() -> Iterable[str]:
    devices = list(vera_devices.furnished_house().items())
    for first in range(0, len(devices), 2):
        hub = vera_simulator.Vera(dict(devices[first:first + 2]))
        status = vera_replies.status(hub, 0)
        yield lines(vera_replies.user_data(hub), status, *WRITES, '>{"u:SetTargetResponse": {"JobID": "1"}}', status,
                    ">ERROR: busy", "NO_CHANGES")
        hub.close()


def imperihome() -> Iterable[str]:
    yield lines("system", "rooms", "devices", "reader-reader-reader/devices", "devices/warmth/value/histo/0/99999")
    for action in ("zones_0/action/setStatus/1", "lamp/action/setLevel/40", "lamp/action/setColor/FF00FF00",
                   "mode/action/setChoice/night", "night/action/launchScene", "heating/action/setSetPoint/21.5",
                   "heating/action/setMode/heat", "blind/action/pulseShutter/up", "door/action/setStatus/0"):
        yield lines("devices/" + action, "devices")


def routes() -> Iterable[str]:
    def request(method: str, target: str, body: str = "", headers: str = "") -> str:
        path = target if target.startswith("/") else "/api/v1/" + target
        return f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {len(body)}\r\n\r\n{body}"

    for target in ("alive systime variables variable/dark variable/anything/set?value=%C3%A9 entities "
                   "entity/hub%3Elamp entity/lamp/attribute/power_switch.state entity/zones/perform/toggle "
                   "rules rule/ring/run alerts "
                   "entity/lamp/perform/dimming.set?level=0.5 variable/LightsOutGame/set?value=load:100101010 viewer "
                   "history/warmth?from=0&to=9&points=5 why/lamp?at=18:04&last=3 files file?path=a.yaml names live "
                   "openapi.json /metrics /echo?a=1&token=reader-reader-reader /slow / /packs/game/view.js").split():
        yield request("GET", target)
    for target, body in (("variable/list/set", "[1]"), ("entity/level/perform/set", '{"value": 2}'), ("/echo", "{}"),
                         ("event/ring", '{"a": 1}'), ("eval", '{"expr": "lamp.brightness"}'),
                         ("check", '{"files": {"a.yaml": "x"}}')):
        yield request("POST", target, body, "Content-Type: application/json\r\nOrigin: http://friend\r\n")
    yield request("POST", "/echo", "a=1",
                  "Content-Type: application/x-www-form-urlencoded\r\nX-Viewer-Key: " + "a" * 32 + "\r\n")
    yield request("PUT", "file?path=a.yaml", "x", 'If-Match: "1"\r\n') + request("DELETE", "alert/x")
    yield request("GET", "rules", "", "Authorization: Basic OnJlYWRlci1yZWFkZXItcmVhZGVy\r\nReferer: http://a/\r\n")
    yield "POST /echo HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n"
    yield lines(["entities", "variables", "rules", "alerts", "packs", "feeds:game", "rule:ring"])


# Each target's seeds, and the folder whose quoted words are its dictionary.
TARGETS: dict[str, tuple[Callable[[], Iterable[str]], str]] = {
    "expression": (expression, "plugin/expr"),
    "jinja": (jinja, "plugin/jinja"),
    "import": (automations, "plugin/importer"),
    "house": (house, "plugin/config"),
    "script": (script, "plugin/expr"),
    "mqtt": (mqtt, "adapters/mqtt"),
    "home_assistant": (home_assistant, "adapters/home_assistant"),
    "vera": (vera, "adapters/vera"),
    "imperihome": (imperihome, "adapters/imperihome"),
    "routes": (routes, "plugin/api"),
}

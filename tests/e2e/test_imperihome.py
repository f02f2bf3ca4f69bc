"""The ImperiHome Standard System API under /iss: its routes, device types, actions, access rules and history."""

import json
import re
import shutil
import time
import urllib.parse

import vera_devices as vera
from harness import ROOT, Case, basic, bearer, in_own_network, wait_until
from vera_simulator import Action, Vera

SUCCESS = {"success": True, "errormsg": ""}
READ, CONTROL = "read-0123456789abcdef", "control-0123456789abcdef"

SWITCHES = """
    switches:
      zones: {count: 12}
      guests: {name: "Gäste <b>", area: Living room}
      pump: {off_after: 1h, area: Garden}
      glow: {kind: dimmer, area: Living room}
      bell: {kind: button}
      mood: {kind: select, options: [day, "late / night", "tea, then bed"]}
      target: {kind: number, min: 5, max: 25, initial: 20, unit: °C}
      note: {kind: text, initial: hello}
    variables:
      rings: {initial: 0}
    rules:
      count: {on: {reported: bell}, then: [script: rings += 1]}
    """


class IssCase(Case):
    def devices(self, base="/iss"):
        return {device["id"]: device for device in self.server.call(f"{base}/devices")["devices"]}

    def shown(self, device_id, base="/iss"):
        """A device's type, and the values of its params."""
        device = self.devices(base)[device_id]
        return device["type"], {param["key"]: param["value"] for param in device["params"]}

    def expect(self, device_id, **params):
        wait_until(lambda: params.items() <= self.shown(device_id)[1].items(),
                   lambda: f"{device_id} to show {params}, not {self.shown(device_id)}:\n{self.server.log}")

    def action(self, device_id, *words, base="/iss"):
        path = "/".join(urllib.parse.quote(str(word), safe="") for word in words)
        return self.server.get(f"{base}/devices/{device_id}/action/{path}")

    def act(self, device_id, *words, base="/iss"):
        reply = self.action(device_id, *words, base=base)
        self.assertEqual((reply.status, reply.json), (200, SUCCESS))

    def assert_refusal(self, reply, reason, status=200):
        self.assertEqual(reply.status, status, reply.text)
        self.assertRegex(reply.headers["Content-Type"], "^application/json")
        self.assertEqual(list(reply.json), ["success", "errormsg"])
        self.assertIs(reply.json["success"], False)
        self.assertIn(reason, reply.json["errormsg"])


class RoutesTest(IssCase):
    def test_virtual_switches_are_served_with_no_setting(self):
        self.server = self.start(SWITCHES)
        system = self.server.get("/iss/system")
        self.assertEqual(system.json, {"id": "lamplighter", "apiversion": 1})
        self.assertEqual(system.headers["Content-Type"], "application/json; charset=utf-8")
        self.assertIn("no-store", system.headers["Cache-Control"])
        devices = self.devices()
        self.assertEqual([name for name in devices if "zones" in name], [f"zones.{index}" for index in range(12)])
        self.assertEqual({name: self.shown(name) for name in devices if "zones" not in name}, {
            "guests": ("DevSwitch", {"Status": "0", "pulseable": "0"}),
            "pump": ("DevSwitch", {"Status": "0", "pulseable": "1"}),
            "glow": ("DevDimmer", {"Status": "0", "Level": "0"}),
            "bell": ("DevScene", {}),
            "mood": ("DevMultiSwitch", {"Value": "day", "Choices": "day,late / night,tea; then bed"}),
            "target": ("DevGenericSensor", {"Value": "20"}),
            "note": ("DevGenericSensor", {"Value": "hello"})})
        self.assertEqual(devices["guests"]["name"], "Gäste <b>")
        rooms = self.server.call("/iss/rooms")["rooms"]
        self.assertCountEqual([room["name"] for room in rooms], ["No room", "Living room", "Garden"])
        names = {room["id"]: room["name"] for room in rooms}
        self.assertEqual([names[devices[name]["room"]] for name in ("guests", "glow", "pump", "bell")],
                         ["Living room", "Living room", "Garden", "No room"])
        for each in [*names, *devices]:
            self.assertEqual(urllib.parse.quote(each, safe=""), each)

    def test_ids_outlast_an_edit(self):
        self.server = self.start(SWITCHES)
        before = self.devices()
        self.write("switches: {aardvark: {area: Attic}}", "a.yaml")
        self.server.call("reload")
        after = self.devices()
        self.assertEqual(after.pop("aardvark")["type"], "DevSwitch")
        self.assertEqual(after, before)
        self.act("guests", "setStatus", 1)
        self.assertEqual([self.server.state(name) for name in ("guests", "aardvark")], [True, False])

    def test_actions_on_virtual_switches(self):
        self.server = self.start(SWITCHES)
        for device, words, state, params in [
                ("guests", ["setStatus", 1], True, {"Status": "1"}),
                ("guests", ["SETSTATUS", 0], False, {"Status": "0"}),
                ("pump", ["pulse"], True, {"Status": "1"}),
                ("glow", ["setLevel", 40], True, {"Status": "1", "Level": "40"}),
                ("glow", ["setStatus", 0], False, {"Status": "0", "Level": "0"}),
                ("mood", ["setChoice", "late / night"], "late / night", {"Value": "late / night"}),
                ("mood", ["setChoice", "tea; then bed"], "tea, then bed", {"Value": "tea; then bed"})]:
            with self.subTest(device, words=words):
                self.act(device, *words)
                self.assertEqual(self.server.state(device), state)
                self.assertLessEqual(params.items(), self.shown(device)[1].items())
        self.act("bell", "launchScene")
        self.act("bell", "launchScene", "")
        self.assertEqual(self.server.value("rings"), 2)
        self.assertGreater(int(self.shown("bell")[1]["LastRun"]), 10**12)

    def test_a_bad_request_changes_nothing_and_says_why(self):
        self.server = self.start(SWITCHES)
        before = self.devices()
        for device, words, reason in [
                ("nobody", ["setStatus", 1], "nobody"), ("rings", ["setStatus", 1], "no device"),
                ("guests", ["explode"], "explode"), ("guests", ["setLevel", 5], "no action"),
                ("guests", ["pulse"], "no action"), ("guests", ["setStatus"], "parameter"),
                ("guests", ["setStatus", 2], "0 or 1"), ("glow", ["setLevel", "dim"], "number"),
                ("glow", ["setLevel", 101], "100"), ("mood", ["setChoice", "noon"], "choices")]:
            with self.subTest(device, words=words):
                self.assert_refusal(self.action(device, *words), reason)
        for path in ["/iss", "/iss/", "/iss/nothing", "/iss/devices/guests", "/iss/devices/guests/action",
                     "/iss/devices/guests/action/setStatus/1/more", "/iss/system/more"]:
            with self.subTest(path):
                self.assert_refusal(self.server.get(path), "route", 404)
        self.assertEqual(self.server.get("/iss/devices/mood/action/setChoice/%zz").status, 400)
        self.assert_refusal(self.server.request("POST", "/iss/devices/guests/action/setStatus/1"), "GET", 405)
        self.assertEqual(self.server.request("HEAD", "/iss/devices/guests/action/setStatus/1").status, 405)
        self.assertEqual(self.devices(), before)

    def test_the_house_chooses_switches_variables_and_routines(self):
        self.server = self.start("""
            adapters:
              app: {type: imperihome, id: cottage, switches: [lamp], variables: ["*"], routines: [lamp, welcome]}
            switches: {lamp: {}, hidden: {}}
            variables:
              away: {initial: false}
              visits: {initial: 0}
              busy: {expr: visits > 0}
              door_code: {initial: "4711", private: true}
            routines:
              welcome: {parameters: {people: 2}, then: [script: visits += people]}
              lamp: [turn_on: lamp]
              unlisted: [turn_on: hidden]
            """)
        self.assertEqual(self.server.call("/iss/system")["id"], "cottage")
        self.assertEqual({name: self.shown(name) for name in self.devices()}, {
            "lamp": ("DevSwitch", {"Status": "0", "pulseable": "0"}), "away": ("DevSwitch", {"Status": "0"}),
            "visits": ("DevGenericSensor", {"Value": "0"}), "busy": ("DevGenericSensor", {"Value": "0"}),
            "routine-welcome": ("DevScene", {}), "routine-lamp": ("DevScene", {})})
        self.act("away", "setStatus", 1)
        self.act("routine-welcome", "launchScene")
        self.act("routine-lamp", "launchScene")
        self.assertEqual([self.server.value("away"), self.server.value("visits"), self.server.state("lamp")],
                         [True, 2, True])
        self.assertEqual(self.shown("busy")[1], {"Value": "1"})
        self.assertGreater(int(self.shown("routine-welcome")[1]["LastRun"]), 10**12)
        self.assert_refusal(self.action("hidden", "setStatus", 1), "no device")
        self.assert_refusal(self.action("routine-unlisted", "launchScene"), "no device")
        self.assert_refusal(self.action("busy", "setStatus", 0), "no action")

    def test_mistakes_in_its_settings_are_load_errors(self):
        for setting, reason in [("id: my_house", "_"), ("switches: [lamq]", "lamq"), ("routines: [nap]", "nap")]:
            with self.subTest(setting):
                self.write(f"{{switches: {{lamp: {{}}}}, adapters: {{app: {{type: imperihome, {setting}}}}}}}")
                done = self.command("check", self.house, status=1)
                self.assertRegex(done.stdout + done.stderr, f"error: .*{reason}")

    def test_constraints_and_rules_refuse_in_its_shape(self):
        self.server = self.start("""
            switches: {zones: {count: 2}, fan: {}, alarm: {}}
            groups: {watering: {members: zones, at_most: 1}}
            keep: {fan: [state: off]}
            rules: {guard: {on: {written: alarm}, then: [refuse: Not from here]}}
            """)
        self.act("zones.0", "setStatus", 1)
        for device, reason in [("zones.1", "watering"), ("fan", "kept"), ("alarm", "Not from here")]:
            self.assert_refusal(self.action(device, "setStatus", 1), reason)
            self.assertEqual(self.shown(device)[1]["Status"], "0")


ALARM = {"Tripped": "0", "Armed": "0", "armable": "1", "ackable": "0"}
SHUTTER = {"Level": "0", "stopable": "1", "pulseable": "1"}
# name: (its id on the Vera, its type, its params)
ON_VERA = {
    "plug": (vera.PLUG, "DevSwitch", {"Status": "0", "Energy": "0", "pulseable": "0"}),
    "siren": (vera.SIREN, "DevSwitch", {"Status": "0", "pulseable": "0"}),
    "ceiling": (vera.DIMMER, "DevDimmer", {"Status": "0", "Level": "0"}),
    "bulb": (vera.COLOR_BULB, "DevRGBLight",
             {"Status": "0", "Level": "0", "dimmable": "1", "whitechannel": "0", "color": "FFFFFFFF"}),
    "blind": (vera.BLIND, "DevShutter", SHUTTER),
    "garage": (vera.GARAGE, "DevShutter", SHUTTER),
    "deadbolt": (vera.DEADBOLT, "DevLock", {"Status": "1"}),
    "evening": ("scene_1", "DevScene", {}),
    "mode": ("housemode", "DevMultiSwitch", {"Value": "home", "Choices": "home,away,night,vacation"}),
    "door": (vera.DOOR, "DevDoor", ALARM),
    "motion": (vera.MOTION, "DevMotion", ALARM),
    "leak": (vera.LEAK, "DevFlood", ALARM),
    "smoke": (vera.SMOKE, "DevSmoke", ALARM),
    "fumes": (vera.CARBON_MONOXIDE, "DevCO2Alert", ALARM),
    "thermostat": (vera.THERMOSTAT, "DevThermostat", {
        "curmode": "heat", "curtemp": "19.5", "cursetpoint": "21", "availablemodes": "off,heat,cool,auto",
        "curfanmode": "auto", "availablefanmodes": "auto,on,periodic", "step": "0.5", "minVal": "0", "maxVal": "100"}),
    "warmth": (vera.THERMOMETER, "DevTemperature", {"Value": "20.5"}),
    "damp": (vera.HYGROMETER, "DevHygrometry", {"Value": "48"}),
    "daylight": (vera.LIGHT_SENSOR, "DevLuminosity", {"Value": "120"}),
    "sunburn": (vera.UV_SENSOR, "DevUV", {"Value": "3"}),
    "tank": (vera.TANK, "DevGenericSensor", {"Value": "73"}),
    "keypad": (vera.KEYPAD, "DevGenericSensor", {"Value": "1"}),
    "mains": (vera.METER, "DevElectricity", {"Watts": "412.5", "ConsoTotal": "1830.04"}),
}


class HubDevicesTest(IssCase):
    def setUp(self):
        super().setUp()
        self.hub = Vera(hurried=True)
        self.addCleanup(self.hub.close)
        self.write(json.dumps({
            "adapters": {"vera": {"type": "vera", "url": self.hub.url, "pace": "1ms"},
                         "app": {"type": "imperihome", "devices": list(ON_VERA)}},
            "devices": {"unlisted": f"vera>{vera.RELAY}",
                        **{name: f"vera>{number}" for name, (number, *_) in ON_VERA.items()}}}))
        self.server = self.start()
        self.hub.wait_until_followed()

    def history(self, device, key, start=0, end=10**13):
        return self.server.call(f"/iss/devices/{device}/{key}/histo/{start}/{end}")["values"]

    def measure(self, *readings):
        for reading in readings:
            self.hub.write(vera.THERMOMETER, vera.TEMPERATURE, "CurrentTemperature", reading)
            self.hub.wait_until_followed()

    def test_each_device_has_its_proper_type(self):
        devices = self.devices()
        self.assertCountEqual(devices, ON_VERA)
        for name, (_, kind, params) in ON_VERA.items():
            with self.subTest(name):
                self.assertEqual(self.shown(name), (kind, params))
        self.assertEqual(devices["warmth"]["name"], "Séjour Temperature")
        self.assertEqual(devices["warmth"]["params"],
                         [{"key": "Value", "value": "20.5", "unit": "°C", "graphable": True}])
        self.assertIn({"id": devices["motion"]["room"], "name": "Hall"}, self.server.call("/iss/rooms")["rooms"])
        self.hub.write(vera.DOOR, vera.SECURITY, "Tripped", 1)
        self.expect("door", Tripped="1", lasttrip=self.hub.get(vera.DOOR, vera.SECURITY, "LastTrip") + "000")

    def test_each_action_reaches_the_hub(self):
        for actions in [[
            ("plug", ["setStatus", 1], {"Status": "1"}),
            ("ceiling", ["setLevel", 40], {"Status": "1", "Level": "40"}),
            ("bulb", ["setColor", "FFFF8000"], {"color": "FFFF8000"}),
            ("blind", ["setLevel", 30], {"Level": "30"}),
            ("garage", ["setLevel", 100], {"Level": "100"}),
            ("deadbolt", ["setStatus", 0], {"Status": "0"}),
            ("mode", ["setChoice", "away"], {"Value": "away"}),
            ("motion", ["setArmed", 1], {"Armed": "1"}),
            ("thermostat", ["setSetPoint", 22.5], {"cursetpoint": "22.5"}),
            ("thermostat", ["setFanMode", "on"], {"curfanmode": "on"}),
        ], [
            ("evening", ["launchScene"], {}),
            ("blind", ["pulseShutter", "up"], {"Level": "100"}),
            ("garage", ["pulseShutter", "down"], {"Level": "0"}),
            ("thermostat", ["setMode", "off"], {"curmode": "off"}),
        ]]:
            for device, words, _ in actions:
                self.act(device, *words)
            for device, _, params in actions:
                self.expect(device, **params)
        self.assertEqual((len(self.hub.actions), self.hub.mode, self.hub.scenes[1].active), (14, 2, True))
        for device, words, reason in [
                ("unlisted", ["setStatus", 1], "no device"), ("motion", ["setStatus", 1], "no action"),
                ("motion", ["setAck"], "no action"), ("plug", ["stopShutter"], "no action"),
                ("bulb", ["setColor", "orange"], "colour"), ("thermostat", ["setMode", "toast"], "choices")]:
            self.assert_refusal(self.action(device, *words), reason)

    def test_stop_shutter_stops_a_blind_on_its_way(self):
        self.hub.slow_jobs = True
        self.act("blind", "setLevel", 80)
        self.act("blind", "stopShutter")
        stop = self.hub.wait_for_actions(2)[1]
        self.assertEqual(stop, Action(vera.BLIND, vera.COVERING, "Stop", {}))
        self.hub.write(vera.BLIND, vera.DIMMING, "LoadLevelStatus", 35)
        self.expect("blind", Level="35")
        self.assertEqual((len(self.hub.actions), self.server.alerts()), (2, []))

    def test_an_unavailable_device_keeps_its_type_and_shows_no_value(self):
        self.hub.stop()
        self.expect("warmth", Value="")
        self.assertEqual({name: device["type"] for name, device in self.devices().items()},
                         {name: kind for name, (_, kind, _) in ON_VERA.items()})
        self.assertEqual([self.shown("deadbolt")[1]["Status"], self.shown("door")[1]["Tripped"]], ["", ""])
        self.assert_refusal(self.action("plug", "setStatus", 1), "unavailable")

    def test_history_is_oldest_first_and_survives_a_restart(self):
        began = time.time() * 1000
        self.measure(21, -3.5)
        samples = self.history("warmth", "Value")
        self.assertEqual([sample["value"] for sample in samples], [20.5, 21, -3.5])
        first, second, third = (sample["date"] for sample in samples)
        self.assertTrue(first < second < third and began - 1000 < third < time.time() * 1000 + 1000, samples)
        self.assertEqual(self.history("warmth", "value", second, third - 1), samples[1:2])
        self.assertEqual(self.history("warmth", "Value", second + 1, third - 1), [{"date": second + 1, "value": 21}])
        self.assertEqual(self.history("warmth", "Value", 0, first - 1), [])
        self.assertEqual([[sample["value"] for sample in self.history(*series)]
                          for series in [("mains", "ConsoTotal"), ("thermostat", "curtemp")]], [[1830.04], [19.5]])

        self.server.stop()
        self.hub.reload()
        self.server = self.start()
        self.hub.wait_until_followed()
        self.measure(4)
        later = self.history("warmth", "Value")
        last_of_each_minute = list({sample["date"] // 60_000: sample for sample in samples}.values())
        self.assertEqual([sample for sample in later if sample["date"] <= third], last_of_each_minute)
        self.assertEqual(later[-1]["value"], 4)

    def test_just_the_graphable_params_have_a_history(self):
        for name, device in self.devices().items():
            for param in device["params"]:
                reply = self.server.call(f"/iss/devices/{name}/{param['key']}/histo/0/{10**13}")
                self.assertEqual(bool(reply.get("values")), param.get("graphable", False), (name, param))
        for path, reason in [("nobody/Value/histo/0/1", "nobody"), ("warmth/Watts/histo/0/1", "Watts"),
                             ("warmth/Value/histo/then/now", "milliseconds")]:
            self.assert_refusal(self.server.get(f"/iss/devices/{path}"), reason)


class OtherSensorsTest(IssCase):
    def test_the_types_that_no_vera_category_has(self):
        sensors = {
            "barometer": ({"class": "pressure"}, "DevPressure", {"Value": "7"}),
            "air": ({"class": "co2"}, "DevCO2", {"Value": "7"}),
            "din": ({"class": "sound_pressure"}, "DevNoise", {"Value": "7"}),
            "gauge": ({"class": "precipitation_intensity"}, "DevRain", {"Value": "7"}),
            "vane": ({"class": "wind_speed"}, "DevWind", {"Speed": "7"}),
            "total": ({"class": "energy"}, "DevElectricity", {"ConsoTotal": "7"}),
            "climate": ({"class": "temperature", "humidity": 55}, "DevTempHygro", {"temp": "7", "hygro": "55"}),
        }
        self.server = self.start(json.dumps({
            "adapters": {"hub": {"type": "simulated"}, "app": {"type": "imperihome", "devices": ["*"]}},
            "devices": {name: {"adapter": "hub", "initial": {"state": 7, **attributes}}
                        for name, (attributes, *_) in sensors.items()}}))
        self.assertEqual({name: self.shown(name) for name in self.devices()},
                         {name: (kind, params) for name, (_, kind, params) in sensors.items()})


class AccessTest(IssCase):
    HOUSE = f"""
        switches: {{lamp: {{}}}}
        access:
          tokens:
            panel: {{token: {READ}, scope: read}}
            tablet: {{token: {CONTROL}, scope: control}}
        """
    SWITCH_ON = "devices/lamp/action/setStatus/1"

    def is_on(self):
        return self.shown("lamp", f"/iss/{READ}")[1]["Status"] == "1"

    @in_own_network
    def test_on_the_network_it_wants_basic_or_a_token_in_the_base_path(self):
        self.server = self.start(self.HOUSE, self.run_arguments("0.0.0.0:0"))
        for route in ("system", "rooms", "devices", self.SWITCH_ON, "devices/lamp/Energy/histo/0/1"):
            for base, headers in [("/iss", {}), ("/iss", basic("me", "wrong")), (f"/iss/{CONTROL[:-1]}", {})]:
                with self.subTest(route, base=base, headers=headers):
                    reply = self.server.get(f"{base}/{route}", headers)
                    self.assert_refusal(reply, "token", 401)
                    self.assertIn("Basic", reply.headers["WWW-Authenticate"])
        self.assertFalse(self.is_on())
        for base, headers in [("/iss", basic("me", CONTROL)), ("/iss", bearer(CONTROL)), (f"/iss/{CONTROL}", {}),
                              (f"/iss/{CONTROL}/", {})]:
            with self.subTest(base, headers=headers):
                self.act("lamp", "setStatus", 0, base=f"/iss/{CONTROL}")
                self.assertEqual(self.server.get(f"{base}/system", headers).json["apiversion"], 1)
                self.assertEqual(self.server.get(f"{base}/{self.SWITCH_ON}", headers).json, SUCCESS)
                self.assertTrue(self.is_on())

    def test_a_token_for_reading_cannot_act_and_no_token_is_repeated(self):
        self.server = self.start(self.HOUSE)
        self.assert_refusal(self.server.get(f"/iss/{READ}/{self.SWITCH_ON}"), "control", 403)
        self.assert_refusal(self.server.get(f"/iss/{self.SWITCH_ON}", basic("me", READ)), "control", 403)
        self.assertFalse(self.is_on())
        replies = [self.server.get(path).text for path in (f"/iss/{CONTROL}/nothing", f"/iss/{CONTROL}")]
        self.server.stop()
        for text in [*replies, self.server.log]:
            self.assertNotIn("0123456789abcdef", text)

    def test_foreign_pages_and_host_names_are_refused(self):
        self.server = self.start(self.HOUSE)
        for headers in [{"Origin": "http://other.example"}, {"Sec-Fetch-Site": "cross-site"},
                        {"Host": "other.example"}]:
            with self.subTest(headers):
                reply = self.server.get(f"/iss/{self.SWITCH_ON}", headers)
                self.assert_refusal(reply, "", 403)
                self.assertNotIn("Access-Control-Allow-Origin", reply.headers)
        self.assertFalse(self.is_on())


class ExampleTest(IssCase):
    """examples/imperihome, set up and played as its README says."""

    BASE = f"/iss/{CONTROL}"

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples/imperihome", self.house)
        guide = (self.house / "README.md").read_text()
        self.write(re.search(r"```yaml\n(.*?)```", guide, re.DOTALL)[1], "access.yaml")
        self.server = self.start(environment={"TABLET_TOKEN": CONTROL})
        self.in_app, self.by_url = ([[cell.strip(" `") for cell in line.split("|")[1:-1]]
                                     for line in section.splitlines() if line.startswith("|") and "`" in line]
                                    for section in guide.split("\n## ")[1:])

    def test_taps_in_imperihome_play_the_game(self):
        devices = {device["name"]: device["id"] for device in self.devices(self.BASE).values()}
        tiles = [devices.pop(name) for row in self.in_app for name in row if name]
        self.assertEqual(devices, {})
        *cells, new_game, hint, undo, status, moves = tiles

        def board():
            return "".join(self.shown(cell, self.BASE)[1]["Status"] for cell in cells)

        def score():
            return [self.shown(label, self.BASE)[1]["Value"] for label in (status, moves)]

        self.act(cells[0], "setStatus", 1, base=self.BASE)
        self.act(cells[4], "setStatus", 1, base=self.BASE)
        self.assertEqual((board(), score()), ("100011010", ["playing", "2"]))
        self.act(undo, "launchScene", base=self.BASE)
        self.assertEqual(board(), "110100000")
        self.act(hint, "launchScene", base=self.BASE)
        self.assertEqual((board(), score()), ("000000000", ["idle", "2"]))
        self.act(new_game, "launchScene", base=self.BASE)
        self.assertEqual(score(), ["playing", "0"])

    def test_buttons_that_get_a_url_play_the_game(self):
        def get(url):
            return self.server.call(f"{url}{'&' if '?' in url else '?'}token={CONTROL}")

        taps = {tile: url for tile, url, _ in self.by_url}
        *cells, status, moves = (url for _, _, url in self.by_url if url)
        for cell, (tile, *_) in zip(cells, self.by_url):
            get(taps[tile])
            self.assertIs(get(cell), True)
            get(taps["undo"])
        get(taps["centre"])
        self.assertEqual("".join(str(int(get(cell))) for cell in cells), "010111010")
        get(taps["hint"])
        self.assertEqual([get(status)["value"], get(moves)["value"]], ["idle", 2])
        get(taps["new game"])
        self.assertEqual(get(status)["value"], "playing")

"""The checker against a real Home Assistant: it objects to what the hub lacks, and to nothing that it has."""

import contextlib
import json
import re

import peers
from home_assistant_case import HomeAssistantCase
from home_assistant_kinds import KINDS
from harness import wait_until
from rig import Rig
from test_home_assistant_twins import Twin, starts_of

# An action with a slip, the wrong and the right spelling, and what the objection must say.
SLIPS = [
    ("log: '${{ hass>sun.sun.raw.elevaton }}'", "elevaton", "elevation", 'did you mean "elevation"'),
    ("set: {hass>light.bed_light: {flsh: short}}", "flsh", "flash", 'did you mean "flash"'),
    ("set: {hass>input_select.mode: nihgt}", "nihgt", "night", 'did you mean "night"'),
    ("{if: hass>select.speed == 'light_sped', then: [log: fast]}", "sped", "speed", 'did you mean "light_speed"'),
    ("set: {hass>climate.heatpump: cool}", "cool", "heat", 'cannot be set to "cool"'),
    ("set: {hass>climate.hvac: {fan_mode: on_lwo}}", "lwo", "low", 'did you mean "on_low"'),
    ("set: {hass>number.volume: 420}", "420", "42", "it takes 0 to 100"),
    ("call: light.trun_on", "trun", "turn", 'did you mean "light.turn_on"'),
    ("call: {service: fan.oscillate, entity: hass>switch.ac, data: {oscillating: true}}", "switch.ac",
     "fan.living_room_fan", "does nothing to"),
    ("call: {service: light.turn_on, entity: hass>light.bed_light, data: {brightnes_pct: 5}}", "brightnes_",
     "brightness_", 'did you mean "brightness_pct"'),
    ("call: {service: cover.set_cover_position, entity: hass>cover.hall_window, data: {}}", "{}", "{position: 5}",
     'needs "position"'),
    ("notify: {message: Hello, to: hass>notifer}", "notifer", "notifier", 'did you mean "notifier"'),
    ("turn_off: {area: Kitchn}", "Kitchn", "Kitchen", 'did you mean "Kitchen"'),
    ("turn_off: {device: Bed Ligth}", "Ligth", "Light", 'did you mean "Bed Light"'),
    ("turn_on: hass>air_quality.demo_air_quality_home", "air_quality.demo_air_quality_home", "switch.ac",
     "can only be read"),
    ("log: '${{ getEntity(\"hass>light.bed_lihgt\").state }}'", "lihgt", "light", "light.bed_light"),
]


def house_of(actions):
    """The first action is on line 5."""
    return "rules:\n  all:\n    on: {event: go}\n    then:\n" + "".join(f"      - {action}\n" for action in actions)


class CheckCase(HomeAssistantCase):
    def setUp(self):
        super().setUp()
        self.rig = self.enterContext(Rig(self.hass))
        self.write_hub()

    def told_online(self, status):
        """What `check --online` says, by line."""
        told = self.command("check", self.house, "--online", status=status).stderr
        parts = re.split(r"(?m)^\S*house\.yaml:(\d+):\d+: ", told)
        self.assertEqual(parts[0], "")
        return {int(line): text for line, text in zip(parts[1::2], parts[2::2])}

    def told_in_editor(self, draft):
        found = self.server.call("check", {"files": {"house.yaml": draft}})["diagnostics"]
        return {each["line"]: f"{each['severity']}: {each['message']}; {each['hint']}" for each in found}

    def told_in_alerts(self):
        return {int(re.match(r"house\.yaml:(\d+):", alert)[1]): alert for alert in self.server.alerts()}

    def expect_alerts_at(self, *lines):
        wait_until(lambda: sorted(self.told_in_alerts()) == list(lines),
                   lambda: f"alerts at {lines}, not {self.server.alerts()}")

    def assert_no_objection(self, house):
        """Nor a warning. The house runs with one slip more, whose alert shows that it has been checked."""
        self.write(house)
        self.assertEqual(self.told_online(status=0), {})
        self.write("rules: {witness: {on: {event: go}, then: [call: rig.witness]}}", "witness.yaml")
        self.serve(house)
        witness = self.server.wait_for_alert("rig.witness")
        self.assertEqual(self.server.alerts(), [witness])
        found = self.server.call("check", {})["diagnostics"]
        self.assertEqual([each for each in found if each["file"] != "witness.yaml"], [])


class SlipTest(CheckCase):
    WRONG = house_of(action for action, *_ in SLIPS)
    RIGHT = house_of(action.replace(wrong, right) for action, wrong, right, _ in SLIPS)

    def assert_each_is_told(self, told, start):
        for line, (action, _, _, objection) in enumerate(SLIPS, 5):
            with self.subTest(action):
                self.assertRegex(told.get(line, ""), f"(?s)^{start}.*{re.escape(objection)}")
        self.assertEqual(len(told), len(SLIPS))

    def test_check_online_has_an_error_for_each(self):
        self.write(self.WRONG)
        self.command("check", self.house)
        self.assert_each_is_told(self.told_online(status=1), "error: ")
        self.write(self.RIGHT)
        self.assertEqual(self.told_online(status=0), {})

    def test_the_editor_warns_of_each_in_a_draft(self):
        self.serve()
        self.assert_each_is_told(self.told_in_editor(self.WRONG), "warning: ")
        self.assertEqual(self.told_in_editor(self.RIGHT), {})
        self.assertEqual(self.server.alerts(), [])

    def test_the_running_house_has_an_alert_for_each_until_it_is_corrected(self):
        self.serve(self.WRONG)
        self.expect_alerts_at(*range(5, 5 + len(SLIPS)))
        self.assert_each_is_told(self.told_in_alerts(), "house")
        self.write(self.RIGHT)
        self.server.call("reload")
        self.expect_alerts_at()

    def test_what_an_id_tells_is_an_error_everywhere_and_never_runs(self):
        house = house_of(["log: '${{ hass>climate.hvac.temprature }}'", "set: {hass>sensor.hall_lux: 5}"])
        self.serve()
        self.write(house)
        for told in (self.told_online(status=1), self.told_in_editor(house)):
            self.assertRegex(told[5], '(?s)^error: .*did you mean "temperature"')
            self.assertRegex(told[6], "^error: .*can only be read")
        self.assert_error(self.server.get("reload"), 400, "can only be read")
        self.server.wait_for_alert("temprature")

    def test_an_id_that_it_lacks_in_one_of_its_own_triggers_or_conditions(self):
        self.write(house_of([
            "wait: {hub_trigger: {trigger: calendar, entity_id: calendar.calender_1}}",
            "wait: {hub_trigger: {trigger: zone, entity_id: person.owner, zone: zone.hoem}}",
            "wait: {hub_condition: {condition: state, entity_id: switch.ca, state: 'on'}}"]))
        told = self.told_online(status=1)
        for line, slip in enumerate(("calender_1", "hoem", "switch.ca"), 5):
            self.assertIn(slip, told.get(line, "").partition("\n")[0])


class CorrectedHubTest(CheckCase):
    def test_each_alert_clears_when_the_hub_gets_what_it_lacked_and_returns_when_that_goes(self):
        self.rig.helper("input_select.season", options=["summer", "winter"])
        self.serve(house_of([
            "set: {hass>input_select.season: spring}",
            "turn_off: {area: Shed}", "turn_off: {floor: Cellar}", "turn_off: {label: Outdoors}", "call: script.sweep",
            "notify: {message: Hello, to: hass>mobile_app_tablet}",
            "log: '${{ getEntity(\"hass>input_boolean.party\").state }}'"]))
        lines = range(5, 12)
        self.expect_alerts_at(*lines)
        self.rig.call("input_select.set_options", "input_select.season", options=["spring", "summer"])
        self.expect_alerts_at(*lines[1:])
        with Rig(self.hass) as more:
            more.listed("area", "Shed", floor_id=more.listed("floor", "Cellar"))
            more.listed("label", "Outdoors")
            more.script("script.sweep", {"event": "swept"})
            more.load()
            more.phone("tablet")
            more.helper("input_boolean.party")
            self.expect_alerts_at()
        self.expect_alerts_at(*lines[1:])

    def test_an_alert_clears_when_an_entity_gets_the_attribute(self):
        self.rig.device("sensor.car", native_value=1, extra_state_attributes={"ranges": 1})
        self.serve(house_of(["log: '${{ hass>sensor.car.raw.range }}'"]))
        self.expect_alerts_at(5)
        self.rig.put("sensor.car", extra_state_attributes={"range": 1})
        self.expect_alerts_at()


class RightHouseTest(CheckCase):
    def test_everyday_calls_that_the_hub_carries_out(self):
        phone = self.rig.phone("tablet")
        self.rig.device("light.strip", modes="hs color_temp")
        self.rig.device("fan.desk")
        self.rig.device("cover.blind", features="open close set_position set_tilt_position")
        self.rig.device("climate.den", "range")
        self.rig.device("media_player.tv")
        self.rig.device("lock.shed", code="12")
        self.rig.device("siren.horn")
        self.rig.device("vacuum.robot")
        self.rig.helper("timer.tea", duration=60)
        self.rig.helper("input_datetime.alarm", has_date=False, has_time=True)
        self.addCleanup(self.hass.call, "scene.delete", "scene.before")
        self.addCleanup(self.hass.call, "persistent_notification.dismiss_all")
        calls = [
            ("light.turn_on", "light.strip", {"brightness": 9, "transition": 0, "color_name": "red"}),
            ("light.turn_on", "light.strip", {"brightness_step_pct": 5, "color_temp_kelvin": 3000, "flash": "short"}),
            ("light.toggle", "light.strip", {"hs_color": [10, 50], "brightness_step_pct": 5}),
            ("light.turn_off", None, {"entity_id": "light.strip", "transition": 1}),
            ("homeassistant.turn_on", "light.strip", {"brightness_pct": 40}),
            ("homeassistant.update_entity", "light.strip", {}),
            ("fan.turn_on", "fan.desk", {"percentage": 33}),
            ("fan.set_preset_mode", "fan.desk", {"preset_mode": "sleep"}),
            ("cover.set_cover_tilt_position", "cover.blind", {"tilt_position": 5}),
            ("climate.set_temperature", "climate.den",
             {"target_temp_low": 19, "target_temp_high": 23, "hvac_mode": "heat_cool"}),
            ("media_player.volume_set", "media_player.tv", {"volume_level": 0.2}),
            ("media_player.play_media", "media_player.living_room",
             {"media_content_id": "a", "media_content_type": "music"}),
            ("lock.lock", "lock.shed", {"code": "12"}),
            ("siren.turn_on", "siren.horn", {"tone": "fire", "duration": 1}),
            ("vacuum.set_fan_speed", "vacuum.robot", {"fan_speed": "strong"}),
            ("timer.start", "timer.tea", {"duration": "00:03:00"}),
            ("input_datetime.set_datetime", "input_datetime.alarm", {"time": "07:00:00"}),
            ("input_select.select_option", "input_select.mode", {"option": "home"}),
            ("scene.create", None, {"scene_id": "before", "snapshot_entities": ["light.strip"]}),
            ("scene.apply", None, {"entities": {"light.strip": "on"}, "transition": 0}),
            ("script.double", None, {"number": 2}),
            ("script.turn_on", "script.double", {"variables": {"number": 2}}),
            ("weather.get_forecasts", "weather.demo_weather_south", {"type": "daily"}),
            ("calendar.get_events", "calendar.calendar_1", {"duration": {"hours": 1}}),
            ("notify.mobile_app_tablet", None, {"message": "Hello", "title": "Hi", "data": {"tag": "a"}}),
            ("notify.send_message", "notify.notifier", {"message": "Hello"}),
            ("persistent_notification.create", None, {"message": "Hello", "notification_id": "a"}),
            ("mqtt.publish", None, {"topic": "rig/hello", "payload": "1", "qos": 1, "retain": False}),
            ("system_log.write", None, {"message": "Hello", "level": "debug"}),
        ]
        actions = [json.dumps({"call": service, "data": data, **({"entity": f"hass>{entity}"} if entity else {})})
                   for service, entity, data in calls]
        for service, entity, data in calls:
            with self.subTest(service):
                domain, name = service.split(".")
                self.hass.command("call_service", domain=domain, service=name, service_data=data,
                                  target={"entity_id": entity} if entity else {}, return_response=".get_" in service)
        self.assertEqual(len(phone.notifications()), 1)
        self.assert_no_objection(house_of(actions))

    def test_every_service_with_every_field_that_it_describes(self):
        def fields_of(described):
            return [name for key, field in described.get("fields", {}).items()
                    for name in (fields_of(field) if "fields" in field else [key])]

        actions = [json.dumps({"call": f"{domain}.{name}", "data": dict.fromkeys(fields_of(service), "${{ time() }}")})
                   for domain, services in self.hass.command("get_services").items()
                   for name, service in services.items()]
        self.assertGreater(len(actions), 200)
        self.assert_no_objection(house_of(actions))

    def test_what_entities_prints(self):
        listing = self.command("entities", self.house).stdout
        for name, entity in (("kitchen_player", "media_player.kitchen"), ("bed_light", "light.bed_light")):
            self.assertIn(f"\n  {name}: hass>{entity} ", listing)
        self.assert_no_objection(listing)


class ProfileTest(CheckCase):
    """The checker goes by an entity's domain. It must accept all that real ones show."""

    # The REST API adds these to an entity's own members.
    OF_THE_API = {"controller", "type", "ref", "lastupdate", "owed", "actions"}

    def note_what_is_shown(self):
        """Adds to `uses` an action for each state, word and attribute, unless its domain has one for that already."""
        def note(entity, test):
            self.uses.setdefault((entity.split(".")[0], test), json.dumps({"wait": f"hass>{entity}{test}"}))

        self.settle()
        for each in self.hass.command("get_states"):
            entity, word = each["entity_id"], each["state"]
            self.words[entity] = self.words.get(entity, set()) | {word}
        for shown in self.server.call("entities"):
            for name, value in shown.items():
                if shown["id"] in self.words and name not in self.OF_THE_API and value is not None:
                    is_plain = not isinstance(value, (list, dict)) and not name.endswith(("_at", "id", "name"))
                    note(shown["id"], f".{name} == {json.dumps(value)}" if is_plain else f".{name} != null")

    def test_every_state_and_attribute_of_every_kind_in_every_condition(self):
        self.uses, self.words = {}, {}
        self.rig.helper("zone.work", latitude=40, longitude=40)
        self.rig.person("ada").go_to("zone.work")
        self.rig.device("event.remote")
        self.rig.put("event.remote", pressed="hold")
        courses = []
        for name, kind in KINDS.items():
            entity = f"{kind.domain}.real_{name}"
            steps = [*(each.calls for each in kind.commands), *starts_of(kind).values()]
            courses.append((Twin(entity, kind.make(self.rig, entity) or []), steps))
        self.rig.load()
        self.serve()
        for step in range(max(len(steps) for _, steps in courses)):
            for twin, steps in courses:
                # Some of the commands are there to be refused.
                with contextlib.suppress(peers.Refused):
                    for call in steps[step] if step < len(steps) else []:
                        twin.call(self.rig, call)
            self.note_what_is_shown()
            self.rig.run_motors()
        self.note_what_is_shown()

        for entity, words in self.words.items():
            domain = entity.split(".")[0]
            # A press is no word, and numbers are compared as numbers.
            for word in words if domain not in ("button", "input_button", "scene", "event") else []:
                if not word.lstrip("-")[:1].isdigit():
                    self.uses[domain, word] = json.dumps({"wait": f"hass>{entity} == {json.dumps(word)}"})
                    self.uses[domain, "to", word] = json.dumps({"wait": {"changed": f"hass>{entity}", "to": word}})
        self.assertLessEqual({("lock", "jammed"), ("cover", "closing"), ("vacuum", "returning"), ("person", "work"),
                              ("light", ".brightness == 40")}, set(self.uses))
        self.server.stop()
        self.write(house_of(self.uses.values()))
        self.assertEqual(self.command("check", self.house).stderr, "")
        self.assertEqual(self.told_online(status=0), {})

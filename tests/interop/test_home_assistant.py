"""Rules, services, events and the command line, against a real Home Assistant."""

from home_assistant_case import HomeAssistantCase

HALL = """
    devices:
      motion: hass>binary_sensor.hall_motion
      lux: hass>sensor.hall_lux
      lamp: hass>light.bed_light
    rules:
      hall_light:
        when: motion
        if: lux < 30
        then: [set: {lamp: {brightness: 40}}]
        reset: [turn_off: lamp]
    """


class RuleTest(HomeAssistantCase):
    def test_its_sensor_drives_a_rule_that_switches_its_light(self):
        self.hass.call("homeassistant.turn_off", ["input_boolean.motion", "light.bed_light"])
        self.hass.call("input_number.set_value", "input_number.lux", value=10)
        self.serve(HALL)
        self.hass.call("input_boolean.turn_on", "input_boolean.motion")
        self.expect_in_hass("light.bed_light", "on", brightness=102)
        self.expect("lamp", state=True, brightness=40, changed_by="rule")
        self.hass.call("input_boolean.turn_off", "input_boolean.motion")
        self.expect_in_hass("light.bed_light", "off")
        self.assertEqual(self.server.alerts(), [])

    def test_every_press_is_an_event_and_an_old_one_is_not(self):
        self.hass.call("input_button.press", "input_button.bell")
        server = self.serve("""
            devices:
              bell: hass>input_button.bell
              unused: hass>input_button.unused
              remote: hass>event.push_button_press
            variables: {seen: {initial: []}}
            rules:
              note:
                on: [reported: bell, reported: unused, reported: remote]
                then: [script: 'push(seen, trigger.name)']
            """)
        for entity in ("input_button.unused", "input_button.bell", "input_button.bell", "button.push", "button.push"):
            self.hass.call(f"{entity.split('.')[0]}.press", entity)
        self.settle()
        self.assertEqual(server.value("seen"), ["unused", "bell", "bell", "remote", "remote"])

    def test_its_events_fire_rules_also_after_a_reload(self):
        house = """
            variables: {seen: {initial: []}}
            rules: {note: {on: {event: %s, adapter: hass}, then: [script: 'push(seen, trigger.data)']}}
            """
        server = self.serve(house % "tag_read")
        for listened, expected in (("tag_read", [{"n": 0}]), ("parcel", [{"n": 0}, {"n": 1}])):
            self.write(house % listened)
            server.call("reload")
            self.assertTrue(self.act("call: persistent_notification.dismiss_all")["ok"])
            for number, name in enumerate(("tag_read", "parcel")):
                self.hass.command("fire_event", event_type=name, event_data={"n": number})
            self.settle()
            self.assertEqual(server.value("seen"), expected)

    def test_switches_bound_to_helpers_follow_and_lead(self):
        self.hass.call("input_boolean.turn_off", "input_boolean.guests")
        server = self.serve("""
            switches:
              guests: {bind: hass>input_boolean.guests}
              level: {kind: number, min: 0, max: 1000, step: 0.5, bind: hass>input_number.lux}
              mode: {kind: select, options: [home, away, night], bind: hass>input_select.mode}
              note: {kind: text, bind: hass>input_text.note}
            """)
        for name, helper, ours, shown, service, data, theirs in (
                ("guests", "input_boolean.guests", True, "on", "toggle", {}, False),
                ("level", "input_number.lux", 40.5, "40.5", "set_value", {"value": 3}, 3),
                ("mode", "input_select.mode", "night", "night", "select_option", {"option": "away"}, "away"),
                ("note", "input_text.note", "milk", "milk", "set_value", {"value": "eggs"}, "eggs")):
            with self.subTest(name):
                server.call(f"entity/{name}/perform/set", {"value": ours})
                self.expect_in_hass(helper, shown)
                self.hass.call(f"{helper.split('.')[0]}.{service}", helper, **data)
                self.expect(name, state=theirs, changed_by="outside")
        self.assertEqual(server.alerts(), [])

    def test_lights_out_is_played_on_helpers_with_no_broker(self):
        helpers = [self.hass.command("input_boolean/create", name=f"Cell {index}")["id"] for index in range(9)]
        for helper in helpers:
            self.addCleanup(self.hass.command, "input_boolean/delete", input_boolean_id=helper)
        devices = ", ".join(f"hass>input_boolean.{helper}" for helper in helpers)
        server = self.serve(f"packs: {{game: {{use: lights_out, with: {{devices: [{devices}]}}}}}}")
        self.hass.call("input_boolean.toggle", "input_boolean.cell_4")
        for index, lit in enumerate("010111010"):
            self.expect_in_hass(f"input_boolean.cell_{index}", "on" if lit == "1" else "off")
        self.settle()
        self.assertEqual(server.value("game.moves"), 1)


class ServiceTest(HomeAssistantCase):
    def setUp(self):
        super().setUp()
        self.serve()

    def test_a_call_acts_on_its_entities(self):
        outcome = self.act("call: {service: fan.oscillate, entity: hass>fan.percentage_full_fan, "
                           "data: {oscillating: true}}")
        self.assertTrue(outcome["ok"], outcome)
        self.expect_in_hass("fan.percentage_full_fan", "off", oscillating=True)

    def test_a_call_gives_an_optional_response(self):
        self.assertEqual(self.act("call: {service: script.double, data: {number: 21}}")["value"], {"doubled": 42})

    def test_a_call_gives_a_response_that_must_be_asked_for(self):
        outcome = self.act("call: {service: weather.get_forecasts, entity: hass>weather.demo_weather_south, "
                           "data: {type: daily}}")
        self.assertEqual(outcome["value"]["weather.demo_weather_south"]["forecast"][0]["condition"], "rainy")

    def test_a_call_that_fails_says_why(self):
        self.assertIn("light.explode not found", self.act("call: light.explode")["error"])
        outcome = self.act("call: {service: light.turn_on, entity: hass>light.bed_light, data: {glitter: 1}}")
        self.assertIn("glitter", outcome["error"])

    def test_notify_reaches_an_entity(self):
        with self.hass.session() as session:
            sent = session.subscribe("subscribe_events", event_type="notify")
            outcome = self.act("notify: {message: The door is open., title: Door, to: hass>notify.notifier}")
            self.assertTrue(outcome["ok"], outcome)
            self.assertEqual([event["data"] for event in sent()], [{"message": "The door is open.", "title": "Door"}])

    def test_notify_reaches_a_service(self):
        self.hass.call("persistent_notification.dismiss_all")
        outcome = self.act("notify: {message: The door is open., title: Door, to: hass>persistent_notification}")
        self.assertTrue(outcome["ok"], outcome)
        notice, = self.hass.command("persistent_notification/get")
        self.assertEqual((notice["title"], notice["message"]), ("Door", "The door is open."))

    def test_notify_to_nobody_fails(self):
        self.assertIn("pigeon", self.act("notify: {message: Hello, to: hass>pigeon}")["error"])


class RegistryTest(HomeAssistantCase):
    def test_areas_and_labels_are_read_and_followed(self):
        label = self.hass.command("config/label_registry/create", name="Night time")["label_id"]
        device = self.hass.command("config/entity_registry/get", entity_id="light.ceiling_lights")["device_id"]
        self.hass.command("config/device_registry/update", device_id=device, area_id="bedroom")
        self.hass.command("config/entity_registry/update", entity_id="input_boolean.guests", area_id="kitchen",
                          labels=[label])
        server = self.serve("""
            groups:
              nightly: {select: 'contains(entity.labels ?? [], "Night time")'}
              upstairs: {select: entity.area == "Bedroom"}
            variables:
              members: {expr: '[each one in nightly: one.name, each one in upstairs: one.name]'}
            """)
        self.expect("hass>input_boolean.guests", area="Kitchen")
        self.assertEqual(server.value("members"), [["Guests"], ["Ceiling Lights"]])

        self.hass.command("config/entity_registry/update", entity_id="input_boolean.guests", area_id="bedroom",
                          labels=[])
        self.hass.command("config/device_registry/update", device_id=device, area_id=None, labels=[label])
        server.wait_for_value("members", [["Ceiling Lights"], ["Guests"]])

    def test_entities_come_and_go(self):
        self.serve("devices: {latecomer: hass>input_boolean.latecomer}")
        self.expect("latecomer", available=False)
        self.hass.command("input_boolean/create", name="Latecomer", initial=True)
        self.expect("latecomer", state=True)
        self.hass.command("input_boolean/delete", input_boolean_id="latecomer")
        self.expect("latecomer", state=None, available=False)

    def test_unavailable_and_unknown_are_neither_zero_nor_off(self):
        self.serve("devices: {probe: hass>sensor.probe}")
        for theirs, ours in (("21.5", 21.5), ("unavailable", None), ("0", 0), ("unknown", None)):
            self.hass.rest("/api/states/sensor.probe", {"state": theirs, "attributes": {"unit_of_measurement": "°C"}})
            self.expect("probe", state=ours)


class AccessTest(HomeAssistantCase):
    def test_a_wrong_token_is_named_and_not_shown(self):
        self.write_hub("not-the-right-one")
        self.server = self.start("{}")
        self.server.wait_for_log("Invalid access token")
        self.expect("hass>system", state=False)
        self.assertNotIn("not-the-right-one", self.server.log)
        self.write_hub()
        self.server.call("reload")
        self.expect("hass>system", state=True)

    def test_the_key_to_a_camera_is_not_passed_on(self):
        key = self.hass.entity("camera.demo_camera")["attributes"]["access_token"]
        server = self.serve()
        self.expect("hass>camera.demo_camera", state="streaming")
        self.assertNotIn(key, server.get("entity/hass>camera.demo_camera").text)

    def test_a_user_who_is_no_administrator_lacks_only_events(self):
        user, token = self.hass.add_user("lodger")
        self.hass.call("switch.turn_off", "switch.ac")
        server = self.serve("rules: {note: {on: {event: parcel, adapter: hass}, then: [log: A parcel]}}", token)
        server.wait_for_log("administrator")
        self.assertTrue(self.act("turn_on: hass>switch.ac")["ok"])
        self.hass.command("config/auth/delete", user_id=user)
        self.expect("hass>switch.ac", available=False)


class CommandLineTest(HomeAssistantCase):
    def test_entities_lists_what_can_be_pasted_into_a_house(self):
        self.write_hub()
        listing = self.command("entities", self.house).stdout
        for entity in self.hass.command("get_states"):
            self.assertIn(f"hass>{entity['entity_id']}", listing)
        self.write(listing)
        self.command("check", self.house, "--online")

    def test_check_online_catches_a_misspelt_entity(self):
        self.write_hub()
        self.write(HALL)
        self.command("check", self.house, "--online")
        self.write(HALL.replace("bed_light", "bed_lihgt"))
        self.command("check", self.house)
        done = self.command("check", self.house, "--online", status=1)
        self.assertRegex(done.stdout + done.stderr, r"(?s)house\.yaml:4:.*bed_lihgt.*light\.bed_light")

    def test_both_name_a_wrong_token(self):
        self.write_hub("not-the-right-one")
        for arguments in (["entities", self.house], ["check", self.house, "--online"]):
            done = self.command(*arguments, status=1)
            self.assertIn("Invalid access token", done.stdout + done.stderr)

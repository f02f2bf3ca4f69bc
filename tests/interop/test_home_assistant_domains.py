"""Each domain that the adapter maps, read from and commanded in a real Home Assistant."""

from home_assistant_case import HomeAssistantCase


class DomainTest(HomeAssistantCase):
    def setUp(self):
        super().setUp()
        self.serve("devices: {weather: hass>weather.demo_weather_south}")

    def obeys(self, entity, setting, state, **attributes):
        """A rule's setting must be confirmed by its echo, and leave Home Assistant with this state."""
        outcome = self.act(f"set: {{hass>{entity}: {setting}}}")
        self.assertTrue(outcome["ok"], f"{entity} {setting}: {outcome}")
        self.expect_in_hass(entity, state, **attributes)
        self.assertEqual(self.server.alerts(), [])

    def test_what_is_on_or_off(self):
        for entity in ("switch.ac", "input_boolean.guests", "siren.siren", "light.kitchen_lights", "fan.ceiling_fan",
                       "humidifier.humidifier"):
            with self.subTest(entity):
                self.hass.call("homeassistant.turn_off", entity)
                self.expect(f"hass>{entity}", state=False)
                self.obeys(entity, "on", "on")
                self.expect(f"hass>{entity}", state=True, changed_by="rule")
                self.obeys(entity, "off", "off")
                self.hass.call("homeassistant.turn_on", entity)
                self.expect(f"hass>{entity}", state=True, changed_by="outside")

    def test_a_light(self):
        self.hass.call("light.turn_on", "light.bed_light", brightness=51, color_temp_kelvin=2700)
        self.expect("hass>light.bed_light", state=True, brightness=20, color_temp=2700, name="Bed Light")
        self.obeys("light.bed_light", "{brightness: 40}", "on", brightness=102)
        self.obeys("light.bed_light", "{color_temp: 4000}", "on", color_temp_kelvin=4000)
        self.obeys("light.bed_light", "{color: '#ff8000'}", "on", rgb_color=[255, 128, 0])
        self.expect("hass>light.bed_light", color="#ff8000", brightness=40)
        self.obeys("light.bed_light", "{brightness: 0}", "off")
        self.expect("hass>light.bed_light", state=False, brightness=0)
        self.obeys("light.bed_light", "{brightness: 1}", "on", brightness=3)
        self.obeys("light.bed_light", "{brightness: 60, transition: 1, effect: rainbow}", "on", effect="rainbow")

    def test_a_colour_is_confirmed_although_the_light_keeps_only_its_hue(self):
        self.obeys("light.ceiling_lights", "{color: '#336699'}", "on", color_mode="hs")

    def test_a_fan(self):
        self.hass.call("fan.set_percentage", "fan.living_room_fan", percentage=33)
        self.expect("hass>fan.living_room_fan", state=True, speed=33)
        self.obeys("fan.living_room_fan", "{speed: 66}", "on", percentage=66)
        self.obeys("fan.living_room_fan", "{oscillating: true, direction: reverse}", "on", oscillating=True,
                   direction="reverse")
        self.obeys("fan.living_room_fan", "{preset: sleep}", "on", preset_mode="sleep")
        self.obeys("fan.living_room_fan", "{speed: 0}", "off")

    def test_a_cover(self):
        self.expect("hass>cover.garage_door", state=False)
        self.obeys("cover.garage_door", "on", "open")
        self.obeys("cover.garage_door", "off", "closed")
        self.expect("hass>cover.living_room_window", position=70, tilt=50)
        self.obeys("cover.living_room_window", "{tilt: 60}", "open", current_tilt_position=60)

    def test_the_way_of_a_cover_to_its_position_is_the_doing_of_the_rule(self):
        self.write("""
            devices: {blind: hass>cover.hall_window}
            variables: {by_hand: {initial: 0}}
            rules: {watch: {on: {changed: blind.position, by: outside}, then: [script: by_hand += 1]}}
            """)
        self.expect("hass>cover.hall_window", state=True, position=10)
        self.obeys("cover.hall_window", "{position: 30}", "open", current_position=30)
        self.assertEqual(self.server.value("by_hand"), 0)

    def test_a_valve(self):
        self.expect("hass>valve.back_garden", state=True, position=70)
        self.obeys("valve.back_garden", "{position: 80}", "open", current_position=80)
        self.obeys("valve.orchard", "on", "open")

    def test_a_lock(self):
        self.expect("hass>lock.front_door", state=True)
        self.obeys("lock.front_door", "off", "unlocked")
        self.expect("hass>lock.front_door", state=False, changed_by="rule")

    def test_a_jammed_lock_is_neither_locked_nor_unlocked(self):
        self.hass.call("lock.lock", "lock.poorly_installed_door")
        self.expect_in_hass("lock.poorly_installed_door", "jammed")
        self.expect("hass>lock.poorly_installed_door", state=None, jammed=True)

    def test_a_thermostat(self):
        self.expect("hass>climate.hvac", state="cool", setpoint=21, temperature=22, humidity=54.2)
        self.obeys("climate.hvac", "{setpoint: 19.5}", "cool", temperature=19.5)
        self.obeys("climate.hvac", "heat", "heat")
        self.obeys("climate.hvac", "{state: auto, setpoint: 23}", "auto", temperature=23)
        self.obeys("climate.hvac", "{fan_mode: on_low}", "auto", fan_mode="on_low")
        self.obeys("climate.hvac", "off", "off")
        self.obeys("climate.ecobee", "{setpoint_low: 18, preset: eco}", "heat_cool", target_temp_low=18,
                   target_temp_high=24, preset_mode="eco")

    def test_a_media_player(self):
        self.expect("hass>media_player.walkman", state=True, volume=100)
        self.obeys("media_player.walkman", "{volume: 35}", "playing", volume_level=0.35)
        self.obeys("media_player.walkman", "{playback: paused, muted: true}", "paused", is_volume_muted=True)
        self.obeys("media_player.lounge_room", "{source: youtube}", "playing", source="youtube")
        self.obeys("media_player.walkman", "off", "off")

    def test_numbers_choices_and_texts(self):
        for entity, service, theirs, ours, shown in (
                ("number.volume", "set_value", {"value": 7}, 55, "55.0"),
                ("input_number.lux", "set_value", {"value": 7}, 12.5, "12.5"),
                ("select.speed", "select_option", {"option": "light_speed"}, "ludicrous_speed", "ludicrous_speed"),
                ("input_select.mode", "select_option", {"option": "away"}, "night", "night"),
                ("text.text", "set_value", {"value": "007"}, "Grüße <b>", "Grüße <b>"),
                ("input_text.note", "set_value", {"value": "on"}, "off", "off")):
            with self.subTest(entity):
                self.hass.call(f"{entity.split('.')[0]}.{service}", entity, **theirs)
                self.expect(f"hass>{entity}", state=[*theirs.values()][0])
                self.obeys(entity, repr(ours), shown)
                self.expect(f"hass>{entity}", state=ours, changed_by="rule")

    def test_a_text_that_has_no_value_yet_can_be_set(self):
        self.assertEqual(self.hass.state("input_text.blank"), "unknown")
        self.obeys("input_text.blank", "first", "first")

    def test_buttons_and_scenes_are_pressed(self):
        for entity in ("button.push", "input_button.bell", "scene.evening"):
            with self.subTest(entity):
                for _ in range(2):
                    before = self.hass.state(entity)
                    outcome = self.act(f"turn_on: hass>{entity}")
                    self.assertTrue(outcome["ok"], outcome)
                    self.assertNotEqual(self.hass.state(entity), before)

    def test_a_script_is_started(self):
        with self.hass.session() as session:
            welcomes = session.subscribe("subscribe_events", event_type="welcomed")
            self.assertTrue(self.act("turn_on: hass>script.welcome")["ok"])
            self.hass.wait_until(welcomes, "the script to run")

    def test_sensors(self):
        self.expect("hass>sensor.outside_temperature", state=15.6, unit="°C", name="Outside Temperature")
        self.expect("hass>sensor.outside_temperature_battery", state=12, battery=12)
        self.expect("hass>sensor.thermostat", state="eco")
        self.expect("hass>binary_sensor.movement_backyard", state=True)
        self.expect("hass>binary_sensor.basement_floor_wet", state=False)

    def test_a_tracker_is_true_at_home(self):
        for zone in ("home", "Office"):
            self.hass.call("device_tracker.see", dev_id="demo_home_boy", location_name=zone)
            self.expect("hass>device_tracker.demo_home_boy", state=zone == "home", zone=zone)

    def test_a_counter(self):
        self.obeys("counter.parcels", "3", "3")
        self.hass.call("counter.increment", "counter.parcels")
        self.expect("hass>counter.parcels", state=4, changed_by="outside")

    def test_another_domain_keeps_its_state_and_attributes(self):
        self.expect("weather", state="sunny")
        self.assertEqual(self.evaluate("weather.raw.humidity"), 92)

    def test_an_alarm_panel_takes_its_code(self):
        panel = "alarm_control_panel.security"
        self.hass.call("alarm_control_panel.alarm_arm_away", panel, code="1234")
        self.expect(f"hass>{panel}", state="arming")
        self.assertIn("code", self.act(f"set: {{hass>{panel}: {{state: disarmed, code: '4321'}}}}")["error"])
        self.obeys(panel, "{state: disarmed, code: '1234'}", "disarmed")

    def test_a_command_that_home_assistant_refuses_fails_with_its_reason(self):
        outcome = self.act("set: {hass>text.text_with_only_lower_case_characters: SHOUT}")
        self.assertFalse(outcome["ok"])
        self.assertIn("pattern", outcome["error"])

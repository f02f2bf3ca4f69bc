"""Devices as they really behave behind Home Assistant: what is sent, in what order, and what counts as done or new."""

import datetime
import json
import textwrap

from home_assistant_case import HomeAssistantCase
from harness import wait_until
from limits import heavy
from rig import Rig


class HabitCase(HomeAssistantCase):
    def setUp(self):
        super().setUp()
        self.rig = self.enterContext(Rig(self.hass))

    def begin(self, *actions):
        """Starts a run of these actions. The last one's `result` is to be had from `outcome`."""
        steps = ", ".join([*(f"{{{action}}}" for action in actions[:-1]), f"{{{actions[-1]}, result: last}}"])
        self.write(f"""
            variables: {{outcome: {{initial: null}}}}
            rules: {{begin: {{on: {{event: begin}}, then: [{steps}, script: outcome = last]}}}}
            """, "begin.yaml")
        self.server.call("reload")
        self.server.set("outcome", False)
        self.settle()
        self.server.call("event/begin")

    def outcome(self):
        return wait_until(lambda: self.server.value("outcome"), lambda: f"the result:\n{self.server.log}")

    def succeeds(self, *actions):
        self.begin(*actions)
        self.assertEqual(self.outcome()["error"], None)

    def fails(self, *actions):
        self.begin(*actions)
        self.assertFalse(self.outcome()["ok"])
        return self.outcome()["error"]

    def shown(self, entity, name="state"):
        return self.rig.read([entity])[entity].get(name)

    def turns(self, action, entity, moving, end):
        """The action sets a motor going, and has its result only at the end of the way."""
        self.begin(action)
        self.expect_in_hass(entity, moving)
        self.settle()
        self.assertFalse(self.server.value("outcome"))
        self.rig.run_motors()
        self.assertEqual(self.hass.state(entity), end)
        return self.outcome()

    def announce(self, domain, name, **settings):
        """Adds an entity to Home Assistant's own MQTT integration."""
        topic = f"homeassistant/{domain}/{name}/config"
        self.broker.publish(topic, json.dumps({"name": name, **settings}))
        self.addCleanup(self.broker.publish, topic, "")
        wait_until(lambda: self.hass.state(f"{domain}.{name}") == "unknown", f"{domain}.{name}")


class NeededCommandTest(HabitCase):
    def test_a_group_of_lights_with_one_on_is_turned_on(self):
        for lamp in ("light.left", "light.right"):
            self.rig.device(lamp, modes="brightness")
        self.rig.device("light.both", "group", members=["light.left", "light.right"])
        self.rig.call("light.turn_on", "light.left")
        self.serve()
        self.succeeds("turn_on: hass>light.both")
        self.assertEqual(self.hass.state("light.right"), "on")

    def test_a_group_of_locks_with_one_unlocked_is_unlocked(self):
        for lock in ("lock.upper", "lock.lower"):
            self.rig.device(lock)
        self.rig.device("lock.both", "group", members=["lock.upper", "lock.lower"])
        self.rig.put("lock.upper", now="unlocked")
        self.serve()
        self.assertTrue(self.turns("turn_off: hass>lock.both", "lock.lower", "unlocking", "unlocked")["ok"])

    def test_a_lock_that_is_unlocking_is_locked(self):
        self.rig.device("lock.porch")
        self.serve()
        self.rig.call("lock.unlock", "lock.porch")
        self.assertTrue(self.turns("turn_on: hass>lock.porch", "lock.porch", "locking", "locked")["ok"])

    def test_a_door_that_is_closing_is_opened(self):
        self.rig.device("cover.shed", features="open close", device_class="garage")
        self.rig.put("cover.shed", now=100)
        self.serve()
        self.rig.put("cover.shed", now=50, way=[0])
        self.assertTrue(self.turns("turn_on: hass>cover.shed", "cover.shed", "opening", "open")["ok"])

    def test_a_jammed_lock_is_told_of_and_can_be_unlocked(self):
        self.rig.device("lock.porch")
        self.serve("devices: {porch: hass>lock.porch}")
        self.rig.put("lock.porch", now="jammed")
        self.server.wait_for_alert("jammed")
        self.assertTrue(self.turns("turn_off: porch", "lock.porch", "unlocking", "unlocked")["ok"])
        self.assertEqual(self.server.alerts(), [])

    def test_an_unlock_that_jams_fails_and_is_no_change(self):
        self.rig.device("lock.porch")
        self.rig.put("lock.porch", will_jam=True)
        self.serve("""
            devices: {porch: hass>lock.porch}
            variables: {changes: {initial: 0}}
            rules: {note: {on: {changed: porch}, then: [script: changes += 1]}}
            """)
        self.assertIn("jammed", self.turns("turn_off: porch", "lock.porch", "unlocking", "jammed")["error"])
        self.assertEqual(self.server.value("changes"), 0)

    def test_a_device_whose_state_is_assumed_is_told_again(self):
        self.serve()
        for entity in ("switch.radio", "cover.radio"):
            with self.subTest(entity):
                self.rig.device(entity, "radio")
                self.succeeds(f"turn_off: hass>{entity}")
                self.rig.put(entity, really=True)
                self.succeeds(f"turn_off: hass>{entity}")
                self.assertIs(self.shown(entity, "really"), False)

    def test_the_colour_that_a_lamp_had_lights_it_again(self):
        self.rig.device("light.desk", modes="color_temp hs")
        self.serve()
        red = "set: {hass>light.desk: {color: '#ff0000'}}"
        for action, state in ((red, "on"), ("turn_off: hass>light.desk", "off"), (red, "on")):
            self.succeeds(action)
            self.assertEqual(self.hass.state("light.desk"), state)

    def test_the_speed_that_a_fan_has_ends_its_preset(self):
        self.rig.device("fan.attic")
        self.rig.call("fan.set_preset_mode", "fan.attic", preset_mode="sleep")
        self.serve()
        self.succeeds("set: {hass>fan.attic: {speed: 33}}")
        self.assertIsNone(self.shown("fan.attic", "preset_mode"))

    def test_a_queued_script_that_is_running_is_started_again(self):
        self.rig.script("script.chime", {"delay": 3600}, mode="queued")
        self.rig.load()
        self.serve()
        for runs in (1, 2):
            self.succeeds("turn_on: hass>script.chime")
            self.expect_in_hass("script.chime", "on", current=runs)

    def test_a_call_on_an_unavailable_entity_fails(self):
        self.rig.device("switch.gone")
        self.rig.put("switch.gone", available=False)
        self.serve()
        for target in ("entity: hass>switch.gone", "data: {entity_id: switch.gone}"):
            self.assertIn("switch.gone is unavailable", self.fails(f"call: {{service: switch.turn_on, {target}}}"))

    def test_an_mqtt_device_that_has_not_reported_takes_commands(self):
        # Each hears its own command as its state. It is retained, since Home Assistant takes its time to subscribe.
        for domain, settings in (("lock", {"state_locked": "LOCK"}), ("light", {})):
            topic = f"mute/{domain}"
            self.announce(domain, "mute", command_topic=topic, state_topic=topic, retain=True, **settings)
            self.addCleanup(self.broker.publish, topic, "", retain=True)
        self.serve("devices: {bolt: hass>lock.mute, lamp: hass>light.mute}")
        self.assertEqual(self.evaluate("[bolt.available, bolt.reachable, lamp.available, lamp.reachable]"),
                         [False, True, False, True])
        self.assertIn("cannot be toggled", self.fails("toggle: bolt"))
        self.succeeds("turn_on: [bolt, lamp]")
        self.assertEqual([self.hass.state("lock.mute"), self.hass.state("light.mute")], ["locked", "on"])


class OrderTest(HabitCase):
    def test_a_command_does_not_overtake_a_call(self):
        self.rig.device("light.desk", modes="brightness", slow=0.05)
        self.serve()
        calls = self.rig.session.subscribe("subscribe_events", event_type="call_service")
        self.succeeds("call: {service: light.turn_on, entity: hass>light.desk}", "turn_off: hass>light.desk")
        self.assertEqual([call["data"]["service"] for call in calls() if call["data"]["domain"] == "light"],
                         ["turn_on", "turn_off"])
        self.assertEqual(self.hass.state("light.desk"), "off")

    def test_a_scene_is_taken_between_the_commands_before_and_after_it(self):
        self.rig.device("light.desk", modes="brightness", slow=0.05)
        self.serve()
        self.succeeds("set: {hass>light.desk: {brightness: 20}}",
                      "call: {service: scene.create, data: {scene_id: before, snapshot_entities: [light.desk]}}",
                      "set: {hass>light.desk: {brightness: 100}}")
        self.rig.callback(self.rig.call, "scene.delete", "scene.before")
        self.rig.call("scene.turn_on", "scene.before")
        self.assertEqual(self.shown("light.desk", "brightness"), 51)

    def test_a_setpoint_goes_to_the_mode_that_is_set_with_it(self):
        self.rig.device("climate.lounge")
        self.serve()
        self.succeeds("set: {hass>climate.lounge: {setpoint: 20, state: heat}}")
        self.assertEqual([self.shown("climate.lounge", name) for name in ("state", "heating_to", "cooling_to")],
                         ["heat", 20, 30])

    def test_setting_one_end_of_a_range_does_not_undo_the_other_just_before(self):
        self.rig.device("climate.lounge", "range")
        self.serve()
        self.succeeds("set: {hass>climate.lounge: {setpoint_low: 17}}",
                      "set: {hass>climate.lounge: {setpoint_high: 26}}")
        self.assertEqual([self.shown("climate.lounge", f"target_temp_{end}") for end in ("low", "high")], [17, 26])

    def call_a_script_that_takes(self, seconds, result=""):
        self.rig.script("script.slow", {"delay": seconds}, {"action": "rig.count", "data": {"id": "script.slow"}})
        self.rig.load()
        self.serve()
        before = self.shown("script.slow", "count")
        self.begin(f"call: script.slow{result}", "script: " + ("slow" if result else "true"))
        self.hass.wait_until(lambda: self.server.value("outcome"), "the run to go on")
        self.assertEqual(self.shown("script.slow", "count"), before + 1)
        self.assertEqual(self.server.alerts(), [])
        return self.outcome()["value"]

    def test_a_run_waits_for_the_script_that_it_calls(self):
        self.call_a_script_that_takes(3)

    @heavy
    def test_a_script_may_take_more_than_a_minute(self):
        self.assertTrue(self.call_a_script_that_takes(75, ", result: slow")["ok"])


class ConfirmationTest(HabitCase):
    def outcome_of(self, entity, *settings):
        """With an hour to confirm in, it cannot have been the end of that time that decided."""
        self.serve(f"devices: {{patient: {{id: hass>{entity}, confirm_within: 1h}}}}")
        self.begin(*(f"set: {{patient: {setting}}}" for setting in settings))
        return self.outcome()

    def succeeds_at_once(self, entity, *settings):
        self.assertEqual(self.outcome_of(entity, *settings)["error"], None)

    def test_a_command_that_the_one_before_it_has_made_true_is_confirmed(self):
        self.rig.device("light.desk", modes="brightness")
        self.succeeds_at_once("light.desk", "{brightness: 40}", "on")

    def test_a_command_is_confirmed_behind_one_that_does_nothing(self):
        self.rig.helper("timer.egg", duration=60)
        self.succeeds_at_once("timer.egg", "paused", "idle")

    def test_a_time_that_it_has_already_in_other_words_is_confirmed(self):
        self.rig.device("time.wake")
        self.succeeds_at_once("time.wake", "'07:30:00'", "'07:30'")

    def test_an_attribute_is_confirmed_while_the_state_is_unknown(self):
        self.rig.device("humidifier.cellar")
        self.rig.put("humidifier.cellar", is_on=None)
        self.succeeds_at_once("humidifier.cellar", "{setpoint: 55}")

    def test_the_answer_to_an_earlier_command_does_not_confirm_one_that_is_refused(self):
        self.rig.helper("input_datetime.wake", has_date=False, has_time=True)
        outcome = self.outcome_of("input_datetime.wake", "'07:30'", "'07:30'", "'25:00'")
        self.assertIn("Invalid time", str(outcome["error"]))

    def test_a_command_that_frees_a_lock_does_not_fail_by_the_jam_before_it(self):
        self.rig.device("lock.porch", answers_late=True)
        self.rig.put("lock.porch", now="unlocked", will_jam=True)
        self.succeeds_at_once("lock.porch", "on", "off")
        self.assertEqual(self.hass.state("lock.porch"), "unlocked")

    def test_stopping_a_door_that_cannot_stop_fails(self):
        self.rig.device("cover.shed", features="open close", device_class="garage")
        self.assertFalse(self.outcome_of("cover.shed", "{stop: true}")["ok"])

    def test_a_fan_that_stays_a_speed_below_has_not_obeyed(self):
        self.rig.device("fan.attic")
        self.rig.call("fan.set_percentage", "fan.attic", percentage=33)
        self.rig.put("fan.attic", is_deaf=True)
        self.serve("devices: {fan: {id: hass>fan.attic, confirm_within: 1s}}")
        self.assertIn("did not confirm", self.fails("set: {fan: {speed: 66}}"))

    def test_a_setpoint_that_is_shown_in_whole_degrees_fahrenheit_is_confirmed(self):
        self.addCleanup(self.hass.command, "config/core/update", unit_system="metric")
        self.hass.command("config/core/update", unit_system="us_customary")
        self.rig.device("climate.lounge", unit="°F", least=45, most=95, step=None)
        self.succeeds_at_once("climate.lounge", "{setpoint: 70.5}")
        self.assertEqual(self.hass.entity("climate.lounge")["attributes"]["temperature"], 70)
        self.assertEqual(self.shown("climate.lounge", "cooling_to"), 70.5)

    def test_a_player_that_stops_to_off_is_idle(self):
        self.rig.device("media_player.den")
        self.succeeds_at_once("media_player.den", "{playback: idle}")
        self.assertEqual(self.hass.state("media_player.den"), "off")

    def test_a_value_out_of_range_is_refused_with_the_range_and_is_not_sent(self):
        self.rig.device("climate.lounge")
        self.rig.helper("input_number.level", min=0, max=10)
        self.rig.helper("counter.visits", minimum=1, maximum=9, initial=1)
        self.serve()
        calls = self.rig.session.subscribe("subscribe_events", event_type="call_service")
        for entity, setting, bounds in (("climate.lounge", "{setpoint: 50}", "from 5 to 30"),
                                        ("climate.lounge", "{setpoint: -200}", "from 5 to 30"),
                                        ("input_number.level", "50", "from 0 to 10"),
                                        ("counter.visits", "0", "from 1 to 9")):
            self.assertIn(bounds, self.fails(f"set: {{hass>{entity}: {setting}}}"))
        self.settle()
        self.assertEqual({str(call["data"]["service_data"]["entity_id"]) for call in calls()},
                         {"['input_number.mark']"})


class ReportTest(HabitCase):
    def test_a_thermometer_that_repeats_its_value_keeps_the_heating_on_and_a_silent_one_does_not(self):
        self.rig.device("sensor.steady", native_value=17, native_unit_of_measurement="°C", device_class="temperature")
        self.rig.device("switch.heater")
        self.serve("""
            packs:
              room:
                use: home/thermostat
                with: {heater: hass>switch.heater, thermometer: hass>sensor.steady, stale_after: 3s,
                       sensor_timeout: 100ms, min_cycle: 100ms}
            variables: {repeats: {initial: 0}, stops: {initial: 0}}
            rules:
              count_repeats: {on: {reported: hass>sensor.steady}, then: [script: repeats += 1]}
              count_stops: {on: {changed: hass>switch.heater, to: off}, then: [script: stops += 1]}
            """)
        # They are asked for once a second, so this outlasts `stale_after`.
        wait_until(lambda: self.rig.put("sensor.steady") or self.server.value("repeats") >= 5, "five repeats")
        self.assertEqual([self.hass.state("switch.heater"), self.server.value("stops")], ["on", 0])
        self.expect_in_hass("switch.heater", "off")

    def test_a_leak_sensor_whose_first_report_is_wet_fires_here_as_it_does_there(self):
        self.announce("binary_sensor", "leak", state_topic="leak", device_class="moisture")
        self.rig.automation({"trigger": "state", "entity_id": "binary_sensor.leak", "to": "on"},
                            {"action": "rig.count", "data": {"id": "binary_sensor.leak"}})
        self.rig.load()
        self.serve("""
            variables: {alarms: {initial: 0}}
            rules: {flood: {on: {changed: hass>binary_sensor.leak, to: on}, then: [script: alarms += 1]}}
            """)
        wait_until(lambda: self.broker.publish("leak", "ON") or self.shown("binary_sensor.leak", "count"), "the leak")
        self.settle()
        self.assertEqual([self.shown("binary_sensor.leak", "count"), self.server.value("alarms")], [1, 1])

    def test_a_person_and_their_group_leave_together(self):
        def is_at(zone):
            self.rig.call("device_tracker.see", dev_id="demo_paulus", location_name=zone)
            self.expect_in_hass("group.family", zone)
            self.settle()

        self.rig.helper("person.ada", device_trackers=["device_tracker.demo_paulus"])
        self.rig.call("group.set", object_id="family", entities=["person.ada"])
        self.rig.callback(self.rig.call, "group.remove", object_id="family")
        self.serve("""
            devices: {ada: hass>person.ada, family: hass>group.family}
            variables: {emptied: {initial: 0}}
            rules: {last_out: {on: {changed: ada, to: off}, if: not family, then: [script: emptied += 1]}}
            """)
        for zone in ("home", "not_home") * 5:
            is_at(zone)
        self.assertEqual(self.server.value("emptied"), 5)

    def test_changed_at_is_when_it_last_changed_there(self):
        self.rig.device("light.desk", modes="brightness")
        self.rig.call("light.turn_on", "light.desk")
        changed = datetime.datetime.fromisoformat(self.hass.entity("light.desk")["last_changed"])
        self.serve("devices: {lamp: hass>light.desk}")
        self.assertAlmostEqual(self.evaluate("lamp.changed_at"), changed.timestamp() * 1000, delta=1)

    def test_a_used_entity_that_is_renamed_has_an_alert_until_it_is_back(self):
        self.rig.helper("input_boolean.fickle")
        self.serve("devices: {fickle: hass>input_boolean.fickle}")
        rename = "config/entity_registry/update"
        self.hass.command(rename, entity_id="input_boolean.fickle", new_entity_id="input_boolean.other")
        self.server.wait_for_alert("input_boolean.fickle")
        self.hass.command(rename, entity_id="input_boolean.other", new_entity_id="input_boolean.fickle")
        wait_until(lambda: not self.server.alerts(), lambda: f"no alert, not {self.server.alerts()}")

    def test_a_used_entity_that_is_removed_has_an_alert_until_the_house_drops_it(self):
        self.rig.device("switch.sold")
        self.serve("rules: {note: {on: {changed: hass>switch.sold}, then: [log: It has changed]}}")
        self.rig.call("rig.clear")
        self.server.wait_for_alert("switch.sold")
        self.write("switches: {spare: {}}")
        self.server.call("reload")
        wait_until(lambda: not self.server.alerts(), lambda: f"no alert, not {self.server.alerts()}")

    def test_a_battery_that_says_only_that_it_is_low_is_in_the_digest(self):
        for name, is_low in (("flat", True), ("fresh", False)):
            self.rig.device(f"binary_sensor.{name}", device_class="battery", is_on=is_low)
        self.serve("packs: {batteries: {use: home/low_batteries}}")
        low = [each["name"] for each in self.server.value("batteries.low")]
        self.assertEqual(["flat" in low, "fresh" in low], [True, False])

    def test_the_option_none_of_a_select_that_we_show_is_not_unknown_there(self):
        self.write_broker(base_topic="habits", expose=["effect"])
        self.serve("switches: {effect: {kind: select, options: [none, candle]}}")
        self.expect_in_hass("select.habits_effect", "(none)")
        for theirs, ours in (("candle", "candle"), ("(none)", "none")):
            self.rig.call("select.select_option", "select.habits_effect", option=theirs)
            self.expect("effect", state=ours)
            self.expect_in_hass("select.habits_effect", theirs)


class WhoTest(HabitCase):
    """The person is logged in as the very user whose token the house has."""

    HOUSE = textwrap.dedent("""
        devices: {lamp: hass>light.desk}
        variables: {actors: {initial: []}}
        rules: {note: {on: {changed: lamp.brightness}, then: [script: 'push(actors, trigger.actor)']}}
        """)
    MOTION_LIGHT = """
        packs:
          hall: {use: home/motion_light, with: {motion: [hass>binary_sensor.desk], lights: [lamp], off_after: 100ms}}
        """
    DIM = {"action": "light.turn_on", "target": {"entity_id": "light.desk"}, "data": {"brightness_pct": 20}}
    CALL = "call: {service: light.turn_on, entity: lamp, data: {brightness_pct: 20}}"

    def setUp(self):
        super().setUp()
        self.rig.device("light.desk", modes="brightness")
        self.rig.device("binary_sensor.desk", device_class="motion", is_on=False)
        self.rig.device("switch.cue")

    def expect_actors(self, *actors):
        wait_until(lambda: len(self.server.value("actors")) >= len(actors), lambda: f"{actors}:\n{self.server.log}")
        self.settle()
        self.assertEqual(self.server.value("actors"), list(actors))

    def dim_by_hand(self, percent=20):
        self.rig.call("light.turn_on", "light.desk", brightness_pct=percent)

    def dim_by_automation(self):
        self.rig.automation({"trigger": "state", "entity_id": "switch.cue"}, self.DIM)
        self.rig.load()
        self.rig.call("switch.turn_on", "switch.cue")

    def dim_by_the_clock(self):
        self.rig.automation({"trigger": "time_pattern", "seconds": "*"}, self.DIM)
        self.rig.load()

    def test_a_person_is_told_from_our_commands_and_calls_just_before_and_after(self):
        self.serve(self.HOUSE)
        self.dim_by_hand(90)
        self.succeeds("set: {lamp: {brightness: 50}}")
        self.dim_by_hand(70)
        self.succeeds(self.CALL)
        self.dim_by_hand(30)
        self.expect_actors("person", "rule", "person", "call", "person")

    def test_a_hand_on_the_device_itself_is_a_person(self):
        self.serve(self.HOUSE)
        self.rig.put("light.desk", is_on=True)
        self.expect_actors("person")

    def test_an_automation_that_a_person_sets_off_through_a_state_is_an_automation(self):
        self.serve(self.HOUSE)
        self.dim_by_automation()
        self.expect_actors("automation")

    def test_an_automation_that_the_clock_sets_off_is_an_automation(self):
        self.serve(self.HOUSE)
        self.dim_by_the_clock()
        self.expect_actors("automation")

    def test_an_automation_that_our_command_sets_off_is_an_automation(self):
        self.rig.automation({"trigger": "state", "entity_id": "switch.cue"}, self.DIM)
        self.rig.load()
        self.serve(self.HOUSE)
        self.succeeds("turn_on: hass>switch.cue")
        self.expect_actors("automation")

    def test_what_our_script_scene_or_group_does_is_our_call(self):
        self.rig.script("script.dim", self.DIM)
        self.rig.load()
        self.rig.scene("scene.bright", {"light.desk": {"state": "on", "brightness": 255}})
        self.rig.device("light.all", "group", members=["light.desk"])
        self.serve(self.HOUSE)
        for count, action in enumerate(("call: script.dim", "turn_on: hass>scene.bright", "turn_on: hass>script.dim",
                                        "set: {hass>light.all: {brightness: 60}}"), 1):
            self.succeeds(action)
            self.expect_actors(*["call"] * count)

    def test_a_person_is_a_person_while_our_call_to_something_else_is_under_way(self):
        self.rig.script("script.long", {"delay": 3600})
        self.rig.load()
        self.serve(self.HOUSE)
        self.begin("call: script.long")
        self.expect("hass>script.long", state=True)
        self.dim_by_hand()
        self.expect_actors("person")

    def test_a_person_is_a_person_while_our_call_to_a_slow_device_is_under_way(self):
        self.rig.device("light.far", modes="brightness", slow=2)
        self.serve(self.HOUSE)
        calls = self.rig.session.subscribe("subscribe_events", event_type="call_service")
        self.begin("call: {service: light.turn_on, entity: hass>light.far}")
        wait_until(lambda: any(call["data"]["domain"] == "light" for call in calls()), "our call")
        self.dim_by_hand()
        self.outcome()
        self.expect_actors("person")

    def dim_a_motion_light(self, dim):
        self.serve(self.HOUSE + textwrap.dedent(self.MOTION_LIGHT))
        self.rig.put("binary_sensor.desk", is_on=True)
        self.expect("lamp", state=True)
        dim()
        self.expect("lamp", brightness=20)
        self.rig.put("binary_sensor.desk", is_on=False)

    def test_a_motion_light_that_our_call_has_dimmed_goes_off(self):
        self.dim_a_motion_light(lambda: self.succeeds(self.CALL))
        self.expect_in_hass("light.desk", "off")

    def test_a_motion_light_that_an_automation_has_dimmed_goes_off(self):
        self.dim_a_motion_light(self.dim_by_automation)
        self.expect_in_hass("light.desk", "off")

    def test_a_motion_light_that_a_person_has_dimmed_is_left_to_them(self):
        self.dim_a_motion_light(self.dim_by_hand)
        self.assertIs(self.server.value("hall.manual"), True)


class ReachTest(HabitCase):
    """test_home_assistant_twins.py has every command of each domain. Here is what they show, and what ends early."""

    def test_each_domain_shows_its_state_and_attributes(self):
        self.serve()
        for entity in ("alarm_control_panel.hall", "vacuum.hall", "water_heater.hall", "humidifier.hall"):
            self.rig.device(entity)
        self.rig.helper("timer.hall", duration=60)
        self.rig.helper("counter.hall", minimum=1, maximum=9, initial=2)
        self.rig.helper("input_datetime.hall", has_date=False, has_time=True, initial="06:30:00")
        self.expect("hass>alarm_control_panel.hall", state="disarmed")
        self.expect("hass>vacuum.hall", state="docked", preset="quiet")
        self.expect("hass>water_heater.hall", state="eco", setpoint=50, away=False)
        self.expect("hass>humidifier.hall", state=True, setpoint=50, preset="home")
        self.expect("hass>timer.hall", state="idle")
        self.expect("hass>counter.hall", state=2, min=1, max=9)
        self.expect("hass>input_datetime.hall", state="06:30:00")
        self.expect("hass>date.date", state="2020-01-01")
        self.expect("hass>time.time", state="12:00:00")
        self.expect("hass>datetime.date_and_time", state="2020-01-01T12:00:00+00:00")

    def test_stopping_a_cover_ends_the_command_under_way(self):
        self.rig.device("cover.awning", features="open close stop set_position")
        self.serve("devices: {awning: hass>cover.awning}")
        self.begin("turn_on: awning")
        self.expect_in_hass("cover.awning", "opening")
        self.rig.put("cover.awning", now=40)
        self.server.perform("awning", "cover.stop")
        self.assertIn("stopped", self.outcome()["error"])
        self.expect_in_hass("cover.awning", "open", current_position=40)

    def test_a_lock_that_is_unlocked_is_unlatched(self):
        self.rig.device("lock.porch")
        self.rig.put("lock.porch", now="unlocked")
        self.serve()
        self.assertTrue(self.turns("set: {hass>lock.porch: {open: true}}", "lock.porch", "opening", "open")["ok"])

"""The MQTT adapter against the real zigbee2mqtt: from a command to the radio's frames, and from a frame to an event."""

from zigbee.devices import (BLIND, BUTTON, COLOR_BULB, CURTAIN, DOOR, LEAK_SENSOR, LOCK, MOES_VALVE, MOTION_SENSOR,
                            PLUG, SASWELL_VALVE, SIREN, SMOKE_ALARM, THERMOMETER, TUYA_SIREN, TUYA_VALVE, WHITE_BULB,
                            WINDOW)
from zigbee2mqtt_case import Zigbee2mqttCase


class EverydayDevicesTest(Zigbee2mqttCase):
    devices = {"Hall lamp": WHITE_BULB, "Back door": DOOR, "Cellar air": THERMOMETER, "Bedside button": BUTTON,
               "Smoke": SMOKE_ALARM, "Leak": LEAK_SENSOR, "Window": WINDOW, "Plug": PLUG}

    def serve_lamp(self):
        self.bridge.set("Hall lamp", state="OFF")
        self.bridge.forget_frames()
        self.serve({"lamp": "hub>Hall lamp"})
        self.expect("lamp", state=False)

    def test_a_bulb_is_asked_for_its_state_and_sent_nothing_else(self):
        self.bridge.set("Hall lamp", state="ON")
        self.bridge.forget_frames()
        self.serve({"lamp": "hub>Hall lamp"})
        self.expect("lamp", state=True, vendor="IKEA", model="LED1545G12")
        self.assertIn(("genOnOff", "read", ["onOff"]), self.bridge.frames("Hall lamp", reads=True))
        self.assertEqual(self.bridge.frames("Hall lamp"), [])

    def test_a_bulb_is_turned_on_and_off(self):
        self.serve_lamp()
        for state in (True, False):
            self.carry_out("lamp", state=state)
            self.assert_shows("lamp", state=state)
        self.assertEqual(self.bridge.frames("Hall lamp"), [("genOnOff", "on", {}), ("genOnOff", "off", {})])

    def test_brightness_and_transition_reach_the_radio_in_its_units(self):
        self.serve_lamp()
        self.carry_out("lamp", brightness=50, transition=0.6)
        (cluster, command, payload), = self.bridge.frames("Hall lamp")
        self.assertEqual((cluster, command, payload["level"], payload["transtime"]),
                         ("genLevelCtrl", "moveToLevelWithOnOff", 127, 6))
        self.assert_shows("lamp", state=True, brightness=50, last_actor="rule")

    def test_a_colour_temperature_beyond_a_bulbs_range_is_confirmed_at_its_end(self):
        self.serve_lamp()
        self.carry_out("lamp", state=True, color_temp=6500)
        self.assert_shows("lamp", color_temp=4000, color_temp_max=4000)

    def test_a_door_is_on_while_it_is_open(self):
        self.serve({"door": "hub>Back door"})
        self.bridge.report("Back door", "genOnOff", onOff=0)
        self.take("changes")
        self.assert_shows("door", state=False)
        self.bridge.report("Back door", "genOnOff", onOff=1)
        self.assertEqual(self.take("changes"), [["door", True]])

    def test_a_thermometer_reports(self):
        self.serve({"air": "hub>Cellar air"})
        self.bridge.report("Cellar air", "msTemperatureMeasurement", measuredValue=-350)
        self.bridge.report("Cellar air", "msRelativeHumidity", measuredValue=6125)
        self.expect("air", state=-3.5, humidity=61.25)

    def test_each_press_of_a_button_is_reported(self):
        self.serve({"button": "hub>Bedside button"})
        for command in ("on", "on", "off"):
            self.bridge.command("Bedside button", "genOnOff", command)
        self.assertEqual(self.take("reports"), [["button", "on"], ["button", "on"], ["button", "off"]])

    def test_a_detector_whose_property_is_an_alarm_has_its_class_and_its_first_alarm_is_a_change(self):
        self.serve({"smoke": "hub>Smoke", "leak": "hub>Leak"})
        for name in ("Smoke", "Leak"):
            self.bridge.report(name, "ssIasZone", zoneStatus=1)
            self.assertEqual(self.take("changes"), [[name.lower(), True]])
            self.assert_shows(name.lower(), **{"class": name.lower()})

    def test_a_contact_whose_property_is_an_alarm_is_on_while_it_is_open(self):
        self.serve({"window": "hub>Window"})
        for is_open in (True, False):
            self.bridge.report("Window", "ssIasZone", zoneStatus=int(is_open))
            self.expect("window", **{"class": "door"}, state=is_open)

    def test_the_cache_that_a_bridge_plays_when_it_starts_is_no_report(self):
        self.serve({"air": "hub>Cellar air", "door": "hub>Back door", "button": "hub>Bedside button"})
        self.bridge.report("Cellar air", "msTemperatureMeasurement", measuredValue=1200)
        self.bridge.report("Back door", "genOnOff", onOff=1)
        self.bridge.command("Bedside button", "genOnOff", "on")
        self.take("changes")
        self.take("reports")
        self.bridge.stop()
        self.bridge.start()
        self.assert_no_event()
        self.assert_shows("air", state=12)
        self.bridge.report("Cellar air", "msTemperatureMeasurement", measuredValue=1200)
        self.assertEqual(self.take("reports"), [["air", 12]])

    def test_the_stale_cache_of_a_bridge_that_crashed_does_not_open_a_door(self):
        self.bridge.report("Back door", "genOnOff", onOff=1)
        self.bridge.stop()
        self.bridge.start()
        self.serve({"door": "hub>Back door"})
        self.bridge.report("Back door", "genOnOff", onOff=0)
        self.take("changes")
        self.take("reports")
        self.bridge.kill()
        self.bridge.start()
        self.assertEqual(self.client.payloads("zigbee2mqtt/Back door")[-1], '{"contact":false}')
        self.assert_no_event()
        self.assert_shows("door", state=False)

    def test_a_command_fails_with_the_radios_error_when_the_bridge_gives_up(self):
        self.bridge.set("Plug", state="OFF")
        self.serve({"plug": "hub>Plug"})
        self.bridge.behave("Plug", unreachable=True)
        self.begin("plug", state=True)
        self.assertRegex(self.outcome(), r"the bridge says: .*Timeout after 10000ms")
        self.assert_shows("plug", state=False)

    def test_a_renamed_device_has_an_alert_until_it_is_back_and_is_still_found_by_its_address(self):
        self.bridge.set("Plug", state="OFF")
        self.serve({"by_name": "hub>Plug", "by_address": f"hub>{self.bridge.address('Plug')}"})
        self.bridge.request("device/rename", {"from": "Plug", "to": "Kettle"})
        try:
            self.server.wait_for_alert("by_name")
            self.assert_shows("by_name", state=None, reachable=False)
            self.assertEqual(self.take("changes"), [])
            self.carry_out("by_address", state=True)
            self.assert_shows("hub>Kettle", state=True)
        finally:
            self.bridge.request("device/rename", {"from": "Kettle", "to": "Plug"})
        self.expect("by_name", state=True)
        self.assertEqual(self.server.alerts(), [])

    def test_devices_are_unknown_while_the_bridge_is_away(self):
        self.serve({"lamp": "hub>Hall lamp", "door": "hub>Back door"})
        self.bridge.set("Hall lamp", state="OFF")
        self.bridge.report("Back door", "genOnOff", onOff=1)
        for leave in (self.bridge.stop, self.bridge.kill):
            with self.subTest(leave.__name__):
                self.take("changes")
                leave()
                self.expect("lamp", state=None, reachable=False)
                self.expect("door", state=None)
                self.bridge.start()
                self.expect("lamp", state=False)
                self.expect("door", state=True)
                self.assertEqual(self.take("changes"), [])
        self.order("lamp", True)
        self.settle()
        self.assertEqual(self.bridge.frames("Hall lamp")[-1], ("genOnOff", "on", {}))

    def test_a_bulb_is_controlled_after_the_broker_has_lost_everything(self):
        self.serve_lamp()
        self.restart_broker()
        self.expect("lamp", state=False)
        self.order("lamp", True)
        self.assertEqual(self.bridge.wait_for_frames("Hall lamp"), [("genOnOff", "on", {})])


class LightsTest(Zigbee2mqttCase):
    devices = {"White": WHITE_BULB, "Hue": COLOR_BULB, "Ramping": WHITE_BULB.with_options(transition=0.6),
               "Motion": MOTION_SENSOR}
    groups = {"Room": ["White", "Hue"]}

    def serve_room(self):
        self.serve({"room": "hub>Room", "white": "hub>White", "hue": "hub>Hue"})
        self.bridge.set("Room", state="ON", brightness=50)
        self.bridge.set("Room", state="OFF")
        self.expect("room", state=False)
        self.bridge.forget_frames()

    def test_restore_brings_back_the_colour_or_the_white_that_a_bulb_had(self):
        self.serve({"lamp": "hub>Hue"}, """
            rules:
              remember: {on: {event: remember}, then: [snapshot: lamp]}
              put_back:
                on: {event: put_back}
                then:
                  - {restore: lamp, result: outcome}
                  - script: 'push(outcomes, outcome.ok ? "ok" : outcome.error)'
            """)
        blue, warm = {"color": "#0000ff"}, {"color_temp": 2500}
        for before, meanwhile, command in ((blue, warm, "moveToColor"), (warm, blue, "moveToColorTemp")):
            with self.subTest(before):
                self.carry_out("lamp", state=True, **before)
                self.bridge.get("Hue", "color")
                self.settle()
                look = self.shown("lamp", ["color_mode", *before])
                self.server.call("event/remember", {})
                self.carry_out("lamp", **meanwhile)
                self.bridge.forget_frames()
                self.server.call("event/put_back", {})
                self.assertEqual(self.outcome(), "ok")
                self.settle()
                self.assertEqual([each for each in self.commands("Hue") if "Color" in each], [command])
                self.assert_shows("lamp", **look)

    def test_a_group_is_sent_one_frame_and_its_members_changes_are_no_persons(self):
        self.serve_room()
        self.carry_out("room", brightness=100)
        (_, command, payload), = self.bridge.frames("Room")
        self.assertEqual((command, payload["level"]), ("moveToLevelWithOnOff", 254))
        for member in ("White", "Hue"):
            self.assertEqual(self.bridge.frames(member), [])
            self.assert_shows(member.lower(), state=True, brightness=100, last_actor="call")

    def test_a_group_is_known_from_its_members_when_the_bridge_says_nothing_of_it(self):
        self.bridge.set("Room", state="OFF")
        self.bridge.get("Room", "state")
        self.serve({"room": "hub>Room", "white": "hub>White", "hue": "hub>Hue"})
        for entity in ("white", "hue", "room"):
            self.assert_shows(entity, state=False)

    def test_a_group_that_is_partly_on_is_still_turned_on(self):
        self.serve_room()
        self.carry_out("white", state=True)
        self.assert_shows("room", state=True, last_actor="call")
        self.carry_out("room", state=True)
        self.assert_shows("hue", state=True)

    def test_a_group_whose_topics_are_spelled_out_has_the_bridges_scale(self):
        self.bridge.set("Room", state="OFF")
        self.serve({"room": {"kind": "dimmer", "topic": "zigbee2mqtt/Room", "command_topic": "zigbee2mqtt/Room/set"}})
        for percent, level in ((100, 254), (50, 127)):
            self.carry_out("room", brightness=percent)
            self.assertEqual(self.bridge.frames("Room")[-1].payload["level"], level)
            self.assert_shows("room", state=True, brightness=percent)

    def test_a_scene_appears_when_it_is_stored_and_is_recalled_each_time(self):
        self.serve_room()
        for owner, number in (("Room", 1), ("White", 2)):
            with self.subTest(owner):
                self.bridge.set(owner, scene_add={"ID": number, "name": "Read", "state": "ON", "brightness": 127})
                self.bridge.set(owner, state="OFF")
                self.settle()
                self.bridge.forget_frames()
                for _ in range(2):
                    self.carry_out(f"hub>{owner}/scene/Read", state=True)
                self.assertEqual([(frame.command, frame.payload["sceneid"]) for frame in self.bridge.frames(owner)],
                                 [("recall", number)] * 2)
                self.assert_shows("white", state=True, brightness=50, last_actor="call")

    def test_the_motion_light_pack_takes_no_ramp_for_a_person(self):
        self.bridge.set("Ramping", brightness=254, transition=0)
        self.bridge.set("Ramping", state="OFF", transition=0)
        self.bridge.report("Motion", "ssIasZone", zoneStatus=0)
        self.serve({"lamp": "hub>Ramping", "motion": "hub>Motion"}, """
            packs:
              hall:
                use: home/motion_light
                with: {motion: motion, lights: lamp, brightness: 40, off_after: 200ms}
            """)
        self.bridge.forget_frames()
        for _ in range(2):
            self.bridge.report("Motion", "ssIasZone", zoneStatus=1)
            self.settle()
            self.assert_shows("lamp", state=True, brightness=40)
            self.bridge.report("Motion", "ssIasZone", zoneStatus=0)
            self.expect("lamp", state=False)
            self.settle()
        self.assertEqual([frame.payload["level"] for frame in self.bridge.frames("Ramping")], [102, 0] * 2)
        self.assertIs(self.evaluate("hall.manual"), False)
        self.assertEqual(self.server.alerts(), [])


class MotorsAndSirensTest(Zigbee2mqttCase):
    devices = {"Blind": BLIND, "Curtain": CURTAIN, "New curtain": CURTAIN, "Other new curtain": CURTAIN, "Lock": LOCK,
               "Siren": SIREN, "Tuya siren": TUYA_SIREN}

    def serve_open_blind(self):
        self.bridge.set("Blind", state="OPEN")
        self.serve({"blind": "hub>Blind"})
        self.expect("blind", state=True, position=100)
        self.bridge.forget_frames()

    def serve_locked_lock(self):
        self.bridge.set("Lock", state="LOCK")
        self.serve({"lock": "hub>Lock"})
        self.expect("lock", state=True)
        self.bridge.forget_frames()

    def test_a_curtain_that_has_never_reported_takes_a_command(self):
        self.serve({"curtain": "hub>New curtain"})
        self.assert_shows("curtain", state=None, reachable=True)
        self.carry_out("curtain", state=False)
        self.assertEqual(self.bridge.frames("New curtain"), [("manuSpecificTuya", "dataRequest", {1: 2})])
        self.assert_shows("curtain", state=False, position=0)

    def test_a_curtain_that_has_never_reported_has_the_actions_of_a_cover(self):
        self.serve({"curtain": "hub>Other new curtain"})
        self.server.perform("curtain", "cover.close")
        self.expect("curtain", state=False)

    def test_a_blind_confirms_a_position_when_it_is_there_and_not_by_the_bridges_echo(self):
        self.serve_open_blind()
        self.bridge.behave("Blind", paused=True)
        self.begin("blind", position=0)
        self.assertEqual((self.server.value("outcomes"), self.take("changes")), ([], []))
        self.bridge.behave("Blind")
        self.assertEqual(self.outcome(), "ok")
        self.assert_shows("blind", state=False, position=0, last_actor="rule")
        self.assertEqual(self.take("changes"), [["blind", False]])

    def test_a_curtain_that_repeats_its_order_confirms_when_it_has_arrived(self):
        self.serve({"curtain": "hub>Curtain"})
        self.bridge.report_data_points("Curtain", {3: 100})
        self.settle()
        self.server.call("event/order", {"entity": "curtain", "setting": {"position": 0}})
        self.assertEqual(self.outcome(), "ok")
        self.client.flush()
        self.assertIn('"running":false', self.client.payloads("zigbee2mqtt/Curtain")[-1])
        self.assert_shows("curtain", state=False, position=0, last_actor="rule")

    def test_a_cover_is_stopped_on_its_way(self):
        self.serve_open_blind()
        self.bridge.behave("Blind", paused=True)
        self.begin("blind", state=False)
        self.begin("blind", stop=True)
        self.assertEqual(self.commands("Blind"), ["downClose", "stop"])
        self.assertIn("ok", [self.outcome(), self.outcome()])
        self.assertEqual(self.server.alerts(), [])

    def test_a_cover_that_is_stopped_before_it_has_moved_is_at_rest_where_it_was(self):
        self.serve_open_blind()
        self.bridge.behave("Blind", paused=True)
        self.begin("blind", position=0)
        self.begin("blind", stop=True)
        self.assertEqual(self.commands("Blind"), ["goToLiftPercentage", "stop"])
        self.assert_shows("blind", state=True, position=100, moving=None)

    def test_a_tuya_curtain_is_stopped(self):
        self.serve({"curtain": "hub>Curtain"})
        self.carry_out("curtain", stop=True)
        self.assertEqual(self.bridge.frames("Curtain"), [("manuSpecificTuya", "dataRequest", {1: 1})])

    def test_an_unlock_that_jams_fails_and_is_no_change(self):
        self.serve_locked_lock()
        self.bridge.behave("Lock", jammed=True)
        self.begin("lock", state=False)
        self.assertIn("it is jammed", self.outcome())
        self.assert_shows("lock", state=None, jammed=True)
        self.assertEqual(self.take("changes"), [])
        self.server.wait_for_alert("jammed")

    def test_a_jammed_lock_is_unlocked_and_locked(self):
        self.serve_locked_lock()
        for state in (False, True):
            self.bridge.report("Lock", "closuresDoorLock", lockState=0)
            self.expect("lock", jammed=True)
            self.carry_out("lock", state=state)
            self.assert_shows("lock", state=state, jammed=False)
        self.assertEqual(self.commands("Lock"), ["unlockDoor", "lockDoor"])
        self.assertEqual(self.server.alerts(), [])

    def test_a_warning_device_sounds_and_is_silenced_with_its_strobe(self):
        self.serve({"siren": "hub>Siren"})
        for state in (True, False):
            self.carry_out("siren", state=state)
            self.assert_shows("siren", state=state, **{"class": "siren"})
        start, stop = (frame.payload for frame in self.bridge.frames("Siren"))
        mode_and_strobe = 0b11111100
        self.assertEqual((start["startwarninginfo"] >> 4, start["warningduration"]), (3, 240))
        self.assertEqual(stop["startwarninginfo"] & mode_and_strobe, 0)

    def test_a_warning_ends_after_its_duration(self):
        self.serve({"siren": "hub>Siren"})
        self.carry_out("siren", state=True, duration=1)
        self.expect("siren", state=False)
        self.assertEqual([frame.payload["warningduration"] for frame in self.bridge.frames("Siren")], [1])
        self.assertEqual(self.take("changes"), [["siren", True], ["siren", False]])

    def test_a_tuya_siren_sounds_and_is_silenced(self):
        self.serve({"siren": "hub>Tuya siren"})
        for state in (True, False):
            self.carry_out("siren", state=state)
            self.assert_shows("siren", state=state, **{"class": "siren"})
        self.assertEqual([frame.payload for frame in self.bridge.frames("Tuya siren")], [{13: True}, {13: False}])

    def test_a_tuya_siren_is_given_its_duration_and_sounds(self):
        self.bridge.report_data_points("Tuya siren", {7: 10, 13: False})
        self.serve({"siren": "hub>Tuya siren"})
        self.begin("siren", state=True, duration=30)
        self.assertEqual([frame.payload for frame in self.bridge.frames("Tuya siren")], [{7: 30}, {13: True}])
        self.assertEqual(self.outcome(), "ok")


class RadiatorValvesTest(Zigbee2mqttCase):
    devices = {"Moes": MOES_VALVE, "Tuya": TUYA_VALVE, "Saswell": SASWELL_VALVE, "New": SASWELL_VALVE}

    def serve_valves(self, house=None):
        names = ("Moes", "Tuya", "Saswell")
        self.serve({name.lower(): f"hub>{name}" for name in names}, house)
        for name in names:
            self.bridge.report_data_points(name)
        self.settle()

    def data_points(self, name):
        return [frame.payload for frame in self.bridge.frames(name)]

    def test_a_valve_is_a_thermostat_and_its_window_detection_is_an_attribute(self):
        self.serve_valves()
        for valve in ("moes", "tuya", "saswell"):
            self.assert_shows(valve, **{"class": "climate"}, setpoint=20, temperature=19)
        self.carry_out("saswell", window_detection=True)
        self.assertEqual(self.data_points("Saswell"), [{8: True}])

    def test_turning_a_valve_off_stops_its_heating(self):
        self.serve_valves()
        for name, point in (("Tuya", {106: 2}), ("Saswell", {101: False})):
            self.server.perform(name.lower(), "turn_off")
            self.expect(name.lower(), state="off")
            self.assertEqual(self.data_points(name)[0], point)

    def test_a_valve_that_has_no_mode_off_refuses_it(self):
        self.serve_valves()
        self.begin("moes", state="off")
        self.assertIn("heat", self.outcome())
        self.assertEqual(self.data_points("Moes"), [])

    def test_a_valve_is_not_turned_on_without_a_mode_since_heat_may_force_it_open(self):
        self.serve_valves()
        self.assert_error(self.server.get("entity/tuya/perform/turn_on"), 400, "set it to a mode")
        self.carry_out("tuya", state="off")
        self.carry_out("tuya", state="auto")
        self.assertEqual(self.data_points("Tuya"), [{106: 2}, {106: 0}])

    def test_a_setpoint_out_of_range_is_refused_with_the_range(self):
        self.serve_valves()
        self.begin("saswell", setpoint=50)
        self.assertRegex(self.outcome(), r"\b5\b.*\b30\b")
        self.assertEqual(self.data_points("Saswell"), [])

    def test_a_valve_that_has_never_reported_confirms_a_setpoint_by_its_echo(self):
        self.serve({"valve": "hub>New"})
        self.begin("valve", setpoint=22)
        self.assertEqual(self.server.value("outcomes"), ["ok"])
        self.assertEqual(self.data_points("New"), [{103: 220}])

    def test_a_setpoint_that_the_valve_rounds_is_kept_with_one_command(self):
        self.serve_valves("""
            variables:
              is_cold: {initial: false}
            keep:
              moes: [{when: is_cold, state: {setpoint: 21.3}}]
              tuya: [{when: is_cold, state: {setpoint: 21.3}}]
            """)
        self.server.set("is_cold", True)
        self.expect("moes", setpoint=21)
        self.expect("tuya", setpoint=21.5)
        for name in ("Moes", "Tuya"):
            self.bridge.report_data_points(name, {3: 195})
        self.settle()
        self.assertEqual((self.data_points("Moes"), self.data_points("Tuya")), ([{2: 21}], [{2: 215}]))
        self.assertEqual(self.server.alerts(), [])

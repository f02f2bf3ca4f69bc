"""zigbee2mqtt, played on a real broker with small lists of devices in the shape that its documentation gives."""

from broker import BrokerCase

READ, WRITE, ALL = 1, 3, 7


def expose(kind, name, access=READ, **more):
    return {"type": kind, "name": name, "property": name, "access": access, **more}


def binary(name, access=READ, on=True, off=False, **more):
    return expose("binary", name, access, value_on=on, value_off=off, **more)


def group(kind, *features):
    return {"type": kind, "features": features}


def device(name, *exposes, address="0x01", **more):
    return {"friendly_name": name, "ieee_address": address, "definition": {"exposes": exposes}, **more}


POWER = binary("state", ALL, "ON", "OFF")
RELAY = group("switch", POWER)
BUTTON = expose("enum", "action", values=["single", "double"])
MOTION = binary("occupancy")
BATTERY = expose("numeric", "battery", unit="%")


class ZigbeeCase(BrokerCase):
    def announce(self, *devices):
        self.client.publish("zigbee2mqtt/bridge/devices", devices, retain=True)

    def play(self, *exposes):
        """One device, which both the bridge and the house call `it`."""
        self.announce(device("it", *exposes))
        self.serve({"it": "hub>it"}, zigbee2mqtt=True)

    def report(self, name="it", **payload):
        self.say(f"zigbee2mqtt/{name}", payload)

    def commands(self, name="it"):
        return self.sent_json(f"zigbee2mqtt/{name}/set")


class Kinds(ZigbeeCase):
    def test_a_lock_that_is_jammed_is_not_locked_and_can_be_tried_again(self):
        self.play(group("lock", binary("state", ALL, "LOCK", "UNLOCK"), expose("enum", "lock_state")))
        self.report(state="UNLOCK", lock_state="unlocked")
        self.assert_shows("it", state=False, **{"class": "lock"})
        self.order("it", True)
        self.assertEqual(self.commands(), [{"state": "LOCK"}])
        self.report(state="LOCK", lock_state="not_fully_locked")
        self.assert_shows("it", state=False, jammed=True)
        self.report(state="LOCK", lock_state="locked")
        self.assert_shows("it", state=True, jammed=False)
        self.report(state="LOCK", lock_state="not_fully_locked")
        self.order("it", True)
        self.assertEqual(self.commands(), [{"state": "LOCK"}] * 2)

    def test_a_thermostat(self):
        self.play(group("climate", expose("numeric", "occupied_heating_setpoint", ALL), expose("enum", "running_state"),
                        expose("numeric", "local_temperature"),
                        expose("enum", "system_mode", ALL, values=["off", "heat", "auto"])))
        self.report(system_mode="heat", occupied_heating_setpoint=20, local_temperature=18.5, running_state="heat")
        self.assert_shows("it", state="heat", setpoint=20, temperature=18.5, activity="heat",
                          options=["off", "heat", "auto"])
        self.order("it", {"setpoint": 21.5})
        self.order("it", "off")
        self.assertEqual(self.commands(), [{"occupied_heating_setpoint": 21.5}, {"system_mode": "off"}])

    def test_a_setpoint_beyond_the_device_s_range_is_not_sent(self):
        self.play(group("climate", expose("numeric", "current_heating_setpoint", WRITE, value_min=5, value_max=30)))
        for setpoint, words in [(30.5, "at most 30"), (-400, "at least 5")]:
            self.order("it", {"setpoint": setpoint})
            self.server.wait_for_alert(f"its setpoint is {words}")
        for setpoint in (5, 30):
            self.order("it", {"setpoint": setpoint})
        self.assertEqual(self.commands(), [{"current_heating_setpoint": 5}, {"current_heating_setpoint": 30}])

    def test_a_valve_without_modes_takes_a_setpoint(self):
        self.play(group("climate", expose("numeric", "current_heating_setpoint", WRITE)))
        self.order("it", {"setpoint": 17})
        self.assertEqual(self.commands(), [{"current_heating_setpoint": 17}])

    def test_a_fan(self):
        self.play(group("fan", {**POWER, "property": "fan_state"},
                        expose("enum", "mode", ALL, property="fan_mode", values=["low", "high"])))
        self.report(fan_state="ON", fan_mode="low")
        self.assert_shows("it", state=True, preset="low", **{"class": "fan"})
        self.order("it", {"preset": "high"})
        self.order("it", False)
        self.assertEqual(self.commands(), [{"fan_mode": "high"}, {"fan_state": "OFF"}])

    def test_a_fan_s_speed_is_in_percent(self):
        self.play(group("fan", POWER, expose("numeric", "speed", ALL, value_min=1, value_max=254)))
        self.report(state="ON", speed=127)
        self.assert_shows("it", speed=50)
        self.order("it", {"speed": 100})
        self.assertEqual(self.commands()[0]["speed"], 254)

    def test_a_colour_light_s_echo_confirms_despite_rounding(self):
        self.announce(device("it", group("light", POWER, expose("numeric", "brightness", ALL, value_max=254),
                                         expose("numeric", "color_temp", ALL),
                                         expose("composite", "color_hs", ALL, property="color", features=[]))))
        self.serve({"it": "hub>it"}, """
            rules:
              warm:
                on: {request: /warm}
                then:
                  - set: {it: {brightness: 33, color_temp: 2700, transition: 2}}
                    result: outcome
                  - respond: ${{ outcome }}
            """, zigbee2mqtt=True)
        self.report(state="ON", brightness=1, color_mode="hs", color={"hue": 240, "saturation": 100})
        self.assert_shows("it", brightness=1, color="#0000ff")
        with self.server.connect() as wire:
            wire.get("/warm")
            self.client.wait_for("zigbee2mqtt/it/set")
            self.assertEqual(self.commands(), [{"state": "ON", "brightness": 84, "color_temp": 370, "transition": 2}])
            self.report(state="ON", brightness=84, color_temp=370)
            self.assertIs(wire.reply().json["ok"], True)
        self.order("it", {"color": "#ff8000"})
        self.assertEqual(self.commands()[1]["color"], {"r": 255, "g": 128, "b": 0})

    def test_a_null_reading_is_unknown(self):
        self.play(expose("numeric", "temperature"), BATTERY)
        self.report(temperature=20, battery=50)
        self.report(battery=49)
        self.assert_shows("it", state=20, battery=49)
        self.report(temperature=None, battery=None)
        self.assert_shows("it", state=None)
        self.assertNotEqual(self.evaluate("it.battery"), 0)

    def test_presses(self):
        self.client.publish("zigbee2mqtt/it", {"action": "double", "battery": 90}, retain=True)
        self.play(BATTERY, BUTTON)
        self.assert_shows("it", battery=90)
        for action in ("single", "", "single", None, "double"):
            self.report(action=action, battery=90)
        self.say("zigbee2mqtt/it/action", "double")
        self.report(battery=89)
        self.assertEqual(self.take("reports"), [["it", "single"], ["it", "single"], ["it", "double"]])

    def test_a_relay_with_a_button_is_two_entities(self):
        self.announce(device("wall", RELAY, BUTTON))
        self.serve({"relay": "hub>wall", "rocker": "hub>wall/action"}, zigbee2mqtt=True)
        self.report("wall", state="OFF")
        self.report("wall", state="OFF", action="double")
        self.assertEqual([each for each in self.take("reports") if each[0] == "rocker"], [["rocker", "double"]])
        self.assert_shows("relay", state=False)


class Network(ZigbeeCase):
    def test_names_with_slashes_under_a_base_topic_of_its_own(self):
        self.client.publish("home/z/bridge/devices", [
            device("hall", MOTION, BATTERY), device("hall/battery", RELAY, address="0x02"),
            device("off duty", RELAY, address="0x03", disabled=True), {"friendly_name": "new", "definition": None}],
            retain=True)
        self.serve({"motion": "hub>hall", "charger": "hub>hall/battery"}, zigbee2mqtt="home/z")
        self.say("home/z/hall", {"occupancy": True, "battery": 70})
        self.say("home/z/hall/battery", {"state": "OFF"})
        self.order("charger", True)
        self.assertEqual(self.sent_json("home/z/hall/battery/set"), [{"state": "ON"}])
        self.assertEqual(self.evaluate("[motion.state, charger.state]"), [True, False])
        self.assertEqual([self.exists("hub>off duty"), self.exists("hub>new")], [False, False])

    def test_a_device_joins_with_a_report_that_came_before_the_list_and_leaves(self):
        self.play(RELAY)
        self.report("door", contact=False)
        self.announce(device("it", RELAY), device("door", binary("contact", on=False, off=True), address="0x02"))
        self.settle()
        self.assert_shows("hub>door", state=True)
        self.announce(device("it", RELAY))
        self.settle()
        self.assertFalse(self.exists("hub>door"))

    def test_a_device_that_is_named_by_its_address_outlives_a_rename(self):
        self.announce(device("before", RELAY, address="0xa1"))
        self.serve({"steady": "hub>0xa1", "by_name": "hub>before"}, zigbee2mqtt=True)
        self.report("before", state="ON")
        self.say("zigbee2mqtt/before", "", retain=True)
        self.announce(device("after", RELAY, address="0xa1"))
        self.report("after", state="ON")
        self.assertEqual(self.evaluate("[steady.state, by_name.state]"), [True, None])
        self.assertEqual(self.take("changes"), [])
        self.order("steady", False)
        self.assertEqual((self.commands("before"), self.commands("after")), ([], [{"state": "OFF"}]))

    def test_a_restart_of_the_bridge_is_no_event(self):
        self.play(MOTION)
        self.report(occupancy=True)
        self.take("reports")
        self.say("zigbee2mqtt/bridge/state", {"state": "offline"}, retain=True)
        self.assert_shows("it", state=None)
        self.say("zigbee2mqtt/bridge/state", "online", retain=True)
        self.announce(device("it", MOTION))
        self.report(occupancy=True)
        self.assert_shows("it", state=True)
        self.assert_no_event()
        self.report(occupancy=True)
        self.assertEqual(self.take("reports"), [["it", True]])

    def test_a_restart_of_the_bridge_is_no_report_although_its_cache_lacks_the_last_action(self):
        self.play(RELAY, BUTTON)
        self.report(state="ON")
        self.report(state="ON", action="single")
        self.take("reports")
        self.say("zigbee2mqtt/bridge/state", {"state": "offline"})
        self.say("zigbee2mqtt/bridge/state", {"state": "online"})
        self.report(state="ON")
        self.assert_no_event()

    def test_a_cached_state_does_not_bring_back_a_device_that_is_offline(self):
        self.play(RELAY)
        self.report(state="ON")
        self.say("zigbee2mqtt/it/availability", {"state": "offline"}, retain=True)
        self.say("zigbee2mqtt/bridge/state", {"state": "online"}, retain=True)
        self.report(state="ON", linkquality=1)
        self.assert_shows("it", state=None)
        self.say("zigbee2mqtt/it/availability", {"state": "online"}, retain=True)
        self.assert_shows("it", state=True)
        self.assertEqual(self.take("changes"), [])

    def test_after_a_restart_sleepers_keep_their_values_and_the_rest_are_asked(self):
        self.announce(device("relay", RELAY), device("motion", MOTION, BATTERY, address="0x02"))
        self.serve({"relay": "hub>relay"}, zigbee2mqtt=True)
        self.report("relay", state="ON")
        self.report("motion", occupancy=True, battery=70)
        self.server.stop()
        self.run_again()
        self.assert_shows("hub>motion", state=True, battery=70)
        self.assertEqual(self.sent_json("zigbee2mqtt/relay/get"), [{"state": ""}] * 2)
        self.assertEqual(self.sent("zigbee2mqtt/motion/get"), [])
        self.report("relay", state="OFF")
        self.assertEqual((self.take("changes"), self.take("reports")), ([["relay", False]], []))

    def test_a_restart_on_a_broker_that_has_lost_the_list_is_no_change(self):
        self.play(MOTION)
        self.report(occupancy=True)
        self.server.stop()
        self.client.publish("zigbee2mqtt/bridge/devices", "", retain=True)
        self.run_again()
        self.assertIn("zigbee2mqtt/bridge/devices: the broker has no list of Zigbee devices", self.server.log)
        self.assert_shows("it", state=None)
        self.announce(device("it", MOTION))
        self.report(occupancy=True)
        self.assert_shows("it", state=True)
        self.assertEqual(self.take("changes"), [])

    def test_malformed_messages_are_named_and_change_nothing(self):
        self.play(RELAY)
        self.report(state="ON")
        self.say("zigbee2mqtt/bridge/devices", '[{"friendly_name": ')
        self.say("zigbee2mqtt/it", "ON")
        self.server.wait_for_log("it on zigbee2mqtt/it: the payload is not a JSON object")
        self.assertIn("bridge/devices: the payload is not a JSON list of devices", self.server.log)
        self.announce(None, 7, {"friendly_name": ["odd"], "definition": {"exposes": [None, {"features": [1]}]}},
                      device("odd", group("light", {"name": {}, "access": "x"}), {"property": "p", "access": []}),
                      device("it", RELAY))
        self.report("odd", p=1)
        self.assert_shows("it", state=True)
        self.order("it", {"warp": 9})
        self.server.wait_for_alert('its "warp" cannot be set')


class Surveys(ZigbeeCase):
    def setUp(self):
        super().setUp()
        self.announce(device("Hall lamp", RELAY), device("Shed", expose("numeric", "temperature", unit="°C")))
        self.client.publish("zigbee2mqtt/Shed", {"temperature": 4.5}, retain=True)

    def test_entities_prints_what_can_be_pasted_and_disturbs_no_running_house(self):
        self.serve(house="switches: {guests: {}}", zigbee2mqtt=True, expose="guests", client_id="attic")
        heard = len(self.client.heard)
        listing = self.command("entities", self.house).stdout
        self.assertEqual(listing, 'devices:\n  hall_lamp: "hub>Hall lamp"  # unknown, switch\n'
                                  "  shed: hub>Shed  # 4.5 °C, temperature\n")
        self.client.flush()
        self.assertEqual(self.client.heard[heard:], [])
        self.assertEqual(self.server.log.count("hub: "), 1)
        self.server.stop()
        self.write(listing, "devices.yaml")
        self.command("check", "--online", self.house)

    def test_check_online_suggests_the_right_name(self):
        self.write_hub({"lamp": "hub>Hall lmap", "own": {"topic": "silent"}}, zigbee2mqtt=True)
        self.command("check", self.house)
        errors = self.command("check", "--online", self.house, status=1).stderr
        self.assertRegex(errors, r'hub has no device "Hall lmap"(?s:.*)"Hall lamp"')
        self.assertEqual(errors.count("has no device"), 1)

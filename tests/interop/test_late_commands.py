"""With a real Home Assistant: an off that it missed is owed, and no outage or edit opens a door."""

from home_assistant_case import HomeAssistantCase
from harness import wait_until

GARAGE, LOCK, HEATER = "cover.garage_door", "lock.front_door", "input_boolean.guests"
# No name here says what the device is, so only Home Assistant can.
DEVICES = f"""
    devices:
      big: hass>{GARAGE}
      front: hass>{LOCK}
      heater: hass>{HEATER}
      resident: hass>input_boolean.motion
"""
BOOST = """
    rules:
      boost: {on: {event: boost}, then: [turn_on: heater, wait: {event: enough}, turn_off: heater]}
"""
ARRIVAL = """
    rules:
      arrive:
        when: {test: resident, for: 100ms}
        then:
          - turn_on: big
          - turn_off: front
"""


class LateCommandsCase(HomeAssistantCase):
    def setUp(self):
        super().setUp()
        self.hass.call("homeassistant.turn_off", [HEATER, "input_boolean.motion"])
        self.write(DEVICES, "devices.yaml")
        self.shut_doors()

    def shut_doors(self):
        self.hass.call("cover.close_cover", GARAGE)
        self.hass.call("lock.lock", LOCK)
        wait_until(lambda: self.doors() == ("closed", "locked"), "the doors to be shut")

    def doors(self):
        return self.hass.state(GARAGE), self.hass.state(LOCK)

    def assert_doors_shut(self):
        """Commands keep their order, so one that was sent would have come before this one."""
        self.server.call("entity/hass>input_text.note/perform/set", {"value": (mark := self.folder.name)})
        self.expect_in_hass("input_text.note", mark)
        self.hass.call("input_text.set_value", "input_text.note", value="")
        self.expect("hass>input_text.note", state="")
        self.assertEqual(self.doors(), ("closed", "locked"), self.server.log)

    def edit(self, house):
        reloads = self.server.log.count("reloaded the house")
        self.write(house)
        self.server.wait_for_log("reloaded the house", reloads + 1)


class OutageTest(LateCommandsCase):
    def heat_and_stop_home_assistant(self):
        self.server.call("event/boost")
        self.expect("heater", state=True)
        self.hass.stop()
        self.expect("hass>system", state=False)

    def expect_paid(self):
        self.expect_in_hass(HEATER, "off")
        self.expect("heater", state=False, owed=None)

    def test_an_off_is_owed_over_its_restart_and_the_doors_stay_shut(self):
        self.serve(BOOST + """
      let_in: {on: {event: enough}, then: [turn_on: big, turn_off: front]}
      by_call:
        on: {event: enough}
        then: [call: {service: lock.unlock, entity: front}, call: {service: cover.open_cover, entity: big}]
        """)
        self.heat_and_stop_home_assistant()
        self.server.call("event/enough")
        self.assertEqual([self.server.call(f"entity/{name}")["owed"] for name in ("big", "front")], [None, None])
        self.assertEqual(self.server.call("entity/heater")["owed"]["setting"], {"state": False})
        self.hass.start()
        self.expect_paid()
        self.assert_doors_shut()

    def test_it_is_still_owed_after_both_have_been_down(self):
        self.serve(BOOST)
        self.heat_and_stop_home_assistant()
        self.server.call("event/enough")
        self.server.kill()
        self.hass.start()
        self.assertEqual(self.hass.state(HEATER), "on")
        self.server = self.start()
        self.expect_paid()

    def test_a_delay_and_an_off_after_that_end_while_it_is_down(self):
        self.hass.call("input_boolean.turn_on", "input_boolean.motion")
        self.write(DEVICES.replace("hass>input_boolean.motion", "{id: hass>input_boolean.motion, off_after: 5s}"),
                   "devices.yaml")
        self.serve(BOOST.replace("wait: {event: enough}", "delay: 5s"))
        self.heat_and_stop_home_assistant()
        wait_until(lambda: self.server.call("entity/heater")["owed"], "the debt")
        self.hass.start()
        self.expect_paid()
        self.expect_in_hass("input_boolean.motion", "off")

    def test_whoever_is_home_when_it_is_back_has_not_arrived(self):
        self.serve(ARRIVAL)
        self.hass.call("input_boolean.turn_on", "input_boolean.motion")
        wait_until(lambda: self.doors() == ("open", "unlocked"), "the arrival")
        self.shut_doors()
        self.hass.stop()
        self.expect("resident", state=None)
        self.hass.start()
        self.expect("resident", state=True)
        wait_until(lambda: self.server.call("rule/arrive")["state"], "the rule to be set")
        self.assert_doors_shut()


class EditTest(LateCommandsCase):
    def expect_held_back(self):
        for name in ("big", "front"):
            wait_until(lambda: [each for each in self.server.alerts() if name in each and "held back" in each],
                       lambda: f"{name} to be held back:\n{self.server.log}")
        self.assert_doors_shut()
        self.server.request("DELETE", "alerts")

    def test_the_first_start_and_a_new_rule_open_nothing_and_the_next_arrival_does(self):
        self.hass.call("input_boolean.turn_on", "input_boolean.motion")
        self.serve(ARRIVAL)
        self.expect_held_back()
        self.write(ARRIVAL.replace("arrive", "again") + "          - log: Welcome", "more.yaml")
        self.expect_held_back()
        self.hass.call("input_boolean.turn_off", "input_boolean.motion")
        self.hass.call("input_boolean.turn_on", "input_boolean.motion")
        wait_until(lambda: self.doors() == ("open", "unlocked"), "the arrival")

    def test_nor_do_calls_of_services(self):
        self.hass.call("input_boolean.turn_on", "input_boolean.motion")
        device = self.hass.command("config/entity_registry/get", entity_id=GARAGE)["device_id"]
        for number, call in enumerate([
                "{service: cover.open_cover, entity: big}", "{service: lock.unlock, entity: front}",
                "{service: homeassistant.toggle, entity: big}",
                f"{{service: cover.toggle, adapter: hass, data: {{entity_id: {GARAGE}}}}}",
                f"{{service: cover.open_cover, adapter: hass, data: {{entity_id: 'cover.kitchen_window, {GARAGE}'}}}}",
                "{service: cover.open_cover, adapter: hass, data: {entity_id: all}}",
                f"{{service: cover.open_cover, adapter: hass, data: {{device_id: '{device}'}}}}"]):
            with self.subTest(call):
                self.shut_doors()
                self.data = self.folder / f"data{number}"
                self.serve(f"rules: {{arrive: {{when: resident, then: [call: {call}]}}}}")
                wait_until(lambda: self.server.call("rule/arrive")["state"], "the rule to be set")
                try:
                    self.assert_doors_shut()
                    self.server.wait_for_alert("held back")
                finally:
                    self.server.stop()

    def test_nor_does_a_rule_that_hears_of_such_a_call(self):
        self.hass.call("input_boolean.turn_on", "input_boolean.motion")
        self.serve("""
            rules:
              greet: {when: resident, then: [call: {service: input_boolean.turn_on, entity: heater}]}
              follow: {when: heater, then: [turn_on: big, turn_off: front]}
        """)
        self.expect("heater", state=True)
        self.assert_doors_shut()
        self.expect_held_back()

    def test_a_rule_that_has_fired_is_renamed_edited_and_enabled_and_opens_nothing(self):
        self.serve(ARRIVAL)
        self.hass.call("input_boolean.turn_on", "input_boolean.motion")
        wait_until(lambda: self.doors() == ("open", "unlocked"), "the arrival")
        self.shut_doors()
        renamed = ARRIVAL.replace("arrive", "welcome")
        for house in (renamed, renamed.replace("100ms", "200ms"), renamed + "          - log: Welcome"):
            self.edit(house)
            wait_until(lambda: self.server.call("rule/welcome")["state"], "the rule to be set")
            self.assert_doors_shut()
            self.assertEqual(self.server.alerts(), [])
        self.server.call("rule/welcome/disable")
        self.server.call("rule/welcome/enable")
        self.expect_held_back()

    def test_a_waiting_run_that_is_renamed_and_edited_still_switches_off(self):
        self.serve(BOOST)
        self.server.call("event/boost")
        self.expect("heater", state=True)
        self.edit(BOOST.replace("boost: {on", "warm_up: {on"))
        self.assertEqual((self.server.waiting("warm_up"), self.hass.state(HEATER)), (1, "on"))
        self.edit(BOOST.replace("boost: {on", "warm_up: {on").replace("wait: {event: enough}", "delay: 100ms"))
        self.expect_in_hass(HEATER, "off")

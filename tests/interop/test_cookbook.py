"""The cookbook's recipes for Home Assistant, taken from the page and run against a real one."""

import datetime
import re
import time

from home_assistant_case import HomeAssistantCase
from harness import ROOT, wait_until
from rig import Rig

HOUR = 3600


def recipe(heading):
    page = (ROOT / "docs/cookbook.md").read_text(encoding="utf-8")
    return re.search(rf"(?ms)^### {re.escape(heading)}\n\n```yaml\n(.*?)^```$", page)[1]


class RecipeCase(HomeAssistantCase):
    heading = None

    def setUp(self):
        super().setUp()
        self.rig = self.enterContext(Rig(self.hass))

    def cook(self, shortened=None):
        """Runs the recipe as it is printed, but for the hub's address and the durations that are `shortened`."""
        house = recipe(self.heading)
        for printed, ours in {"http://homeassistant.local:8123": self.hass.url, **(shortened or {})}.items():
            self.assertEqual(house.count(printed), 1, house)
            house = house.replace(printed, ours)
        self.write(f"hass_token: {self.hass.token}", "secrets.yaml")
        # Its answer comes after Home Assistant has been sent all earlier commands.
        self.write("rules: {drain: {on: {request: /drain}, then: [{ask: '{{ 1 }}', result: it}, respond: '1']}}",
                   "drain.yaml")
        self.write(house)
        self.assertEqual(self.command("check", self.house, "--online").stderr, "")
        self.calls = self.rig.session.subscribe("subscribe_events", event_type="call_service")
        self.server = self.start()
        self.expect("hass>system", state=True)

    def drain(self):
        self.settle()
        self.server.call("/drain")

    def services(self, domain):
        """Those of a domain that have been called since the house began, once it has done all that it is going to."""
        self.drain()
        return [event["data"]["service"] for event in self.calls() if event["data"]["domain"] == domain]

    def changed_at(self, entity):
        return datetime.datetime.fromisoformat(self.hass.entity(entity)["last_changed"]).timestamp()


class ArrivingTest(RecipeCase):
    heading = "Arriving home"

    def setUp(self):
        super().setUp()
        config = self.hass.command("get_config")
        self.addCleanup(self.hass.command, "config/core/update", latitude=config["latitude"],
                        longitude=config["longitude"])
        self.rig.device("light.hall", modes="brightness")
        self.phone = self.rig.person("ada")

    def move_home_to_where_it_is(self, hour):
        now = datetime.datetime.now(datetime.UTC)
        longitude = round(((hour - now.hour - now.minute / 60) * 15 + 180) % 360 - 180, 2)
        self.hass.command("config/core/update", latitude=1, longitude=longitude)
        wait_until(lambda: self.hass.entity("zone.home")["attributes"]["longitude"] == longitude, "home to move")

    def go_to(self, zone, state):
        self.phone.go_to(zone)
        self.expect_in_hass("person.ada", state)

    def test_the_light_goes_on_for_an_arrival_in_the_dark_and_for_nothing_else(self):
        self.move_home_to_where_it_is(0)
        self.rig.helper("zone.work", latitude=40, longitude=40)
        self.phone.go_to("zone.home")
        self.cook()
        self.hass.rest("/api/states/device_tracker.adas_phone", {"state": "unavailable"})
        self.expect("hass>person.ada", state=None)
        for zone, state in (("zone.home", "home"), (None, "not_home"), ("zone.work", "work")):
            self.go_to(zone, state)
        self.assertEqual(self.services("light"), [])
        self.go_to("zone.home", "home")
        self.expect_in_hass("light.hall", "on")
        self.assertEqual(self.server.alerts(), [])

    def test_it_stays_off_by_day(self):
        self.move_home_to_where_it_is(12)
        self.cook()
        self.go_to("zone.home", "home")
        self.assertEqual(self.services("light"), [])


class NotificationTest(RecipeCase):
    heading = "An actionable notification"

    def setUp(self):
        super().setUp()
        self.rig.device("cover.garage", features="open close", device_class="garage")
        self.phone = self.rig.person("ada")
        self.phone.go_to("zone.home")

    def leave_it_open(self):
        self.rig.put("cover.garage", now=100)
        self.phone.go_to(None)
        return wait_until(self.phone.notifications, lambda: f"a notification:\n{self.server.log}")

    def test_only_its_own_button_closes_the_garage(self):
        self.cook()
        self.phone.go_to(None)
        self.phone.go_to("zone.home")
        self.phone.tap("CLOSE_GARAGE")
        self.assertEqual(self.services("notify"), [])

        self.assertEqual(self.leave_it_open(), [{
            "message": "The garage is open.", "data": {"actions": [{"action": "CLOSE_GARAGE", "title": "Close it"}]}}])
        self.phone.tap("SNOOZE")
        self.assertEqual(self.services("cover"), [])
        self.phone.tap("CLOSE_GARAGE")
        self.expect_in_hass("cover.garage", "closing")
        self.rig.run_motors()

        self.rig.put("cover.garage", now=100)
        self.phone.tap("CLOSE_GARAGE")
        self.assertEqual(self.services("cover"), ["close_cover"])
        self.assertEqual(self.server.alerts(), ["The garage is open."])

    def test_a_late_tap_moves_nothing(self):
        self.cook({"10m": "100ms"})
        self.leave_it_open()
        self.server.wait_for_runs("garage_left_open", 0)
        self.phone.tap("CLOSE_GARAGE")
        self.assertEqual(self.services("cover"), [])


class CalendarTest(RecipeCase):
    heading = "A calendar event"

    def test_each_event_is_told_twelve_hours_ahead_and_not_at_its_start(self):
        phone = self.rig.phone("adas_phone")
        self.rig.device("calendar.bins", events=[
            ("Today's", 0.1), ("Paper", 12 * HOUR + 0.2), ("Glass", 12 * HOUR + 0.3), ("Next week's", 7 * 24 * HOUR)])
        self.cook()
        wait_until(lambda: len(phone.notifications()) >= 2, lambda: f"two notifications:\n{self.server.log}")
        self.drain()
        self.assertEqual(phone.notifications(), [{"message": "Put out: Paper"}, {"message": "Put out: Glass"}])


class RemoteTest(RecipeCase):
    heading = "A remote's double press"

    def press(self, kind):
        self.rig.put("event.bedside_remote", pressed=kind)

    def test_each_double_press_toggles_and_no_other_or_old_one(self):
        self.rig.device("event.bedside_remote")
        self.rig.device("light.bedside", modes="brightness")
        self.press("double")
        self.cook()
        for available in (False, True):
            self.rig.put("event.bedside_remote", available=available)
            self.expect("hass>event.bedside_remote", available=available)
        self.press("single")
        self.press("hold")
        self.assertEqual(self.services("light"), [])
        for state in ("on", "off", "on"):
            self.press("double")
            self.expect_in_hass("light.bedside", state)
        self.assertEqual(self.services("light"), ["turn_on", "turn_off", "turn_on"])
        self.assertEqual(self.server.alerts(), [])


class AverageTest(RecipeCase):
    heading = "A rolling average"

    def measure(self, value):
        self.rig.put("sensor.office_co2", native_value=value)

    def test_the_fan_follows_the_mean_and_not_a_spike_or_a_dropout(self):
        self.rig.device("sensor.office_co2", native_value=400, native_unit_of_measurement="ppm")
        self.rig.device("fan.office")
        self.cook({"15m": "2s"})
        self.server.wait_for_value("mean_co2", 400)
        began = time.monotonic()
        wait_until(lambda: time.monotonic() > began + 2, "the window to fill")
        # The mean of these reports is over 1000.
        for value in (1200, 1300, 1400, 1300, 1200, 400):
            self.measure(value)
        self.assertEqual(self.services("fan"), [])

        self.measure(1300)
        self.expect_in_hass("fan.office", "on")
        self.rig.put("sensor.office_co2", available=False)
        self.server.wait_for_value("mean_co2", None)
        self.assertEqual(self.services("fan"), ["turn_on"])

        self.rig.put("sensor.office_co2", available=True, native_value=400)
        self.expect_in_hass("fan.office", "off")
        self.assertLess(self.server.value("mean_co2"), 800)
        self.assertEqual(self.services("fan"), ["turn_on", "turn_off"])
        self.assertEqual(self.server.alerts(), [])


class AreaTest(RecipeCase):
    heading = "Everything off in an area"

    def test_all_that_is_in_the_area_now_goes_off_and_nothing_else(self):
        entities = ["light.worktop", "switch.kettle", "fan.hood", "switch.freezer", "light.desk"]
        for entity in entities:
            self.rig.announce(entity, device=entity)
        self.rig.announce("lock.back_door", device="Back door")
        for entity in ("light.worktop", "switch.freezer", "light.desk", "lock.back_door"):
            self.rig.edit_device_of(entity, area_id="kitchen")
        self.rig.edit("switch.kettle", area_id="kitchen")
        self.rig.edit("switch.freezer", hidden_by="user")
        self.rig.edit("light.desk", area_id="bedroom")
        self.rig.call("homeassistant.turn_on", entities)
        self.rig.call("lock.lock", "lock.back_door")
        self.rig.helper("input_button.good_night")
        self.rig.call("input_button.press", "input_button.good_night")
        self.cook()
        self.assertEqual(self.services("homeassistant"), [])

        self.rig.edit("fan.hood", area_id="kitchen")
        self.rig.call("input_button.press", "input_button.good_night")
        for entity in entities[:3]:
            self.expect_in_hass(entity, "off")
        self.assertEqual(self.services("homeassistant"), ["turn_off"])
        self.assertEqual([self.hass.state(entity) for entity in (*entities[3:], "lock.back_door")],
                         ["on", "on", "locked"])
        self.assertEqual(self.server.alerts(), [])


class CheapestTest(RecipeCase):
    heading = "The cheapest three hours"

    def publish_prices(self, edge, cheap):
        """A day of quarter hours, as Nord Pool's sensor lists them. They are numbered from the one at `edge`."""
        def moment(number):
            return datetime.datetime.fromtimestamp(edge + number * HOUR / 4, datetime.UTC).isoformat()

        prices = [{"start": moment(number), "end": moment(number + 1), "value": 0.1 if number in cheap else 0.3}
                  for number in range(-48, 48)]
        self.rig.put("sensor.nordpool", extra_state_attributes={"raw_today": prices})

    def test_the_boiler_is_on_from_the_start_of_a_cheap_period_to_its_end(self):
        self.rig.device("sensor.nordpool", native_value=0.3, extra_state_attributes={})
        self.rig.device("switch.boiler")
        self.rig.call("switch.turn_on", "switch.boiler")
        self.publish_prices(time.time(), cheap=range(8, 20))
        self.cook()
        self.expect_in_hass("switch.boiler", "off")

        edge = round(time.time() + 0.5, 1)
        self.publish_prices(edge, cheap=[0, *range(20, 31)])
        self.expect_in_hass("switch.boiler", "on")
        self.assertGreaterEqual(self.changed_at("switch.boiler"), edge)
        self.assertEqual([(period["end"] - period["start"]) / 60_000 for period in self.server.value("cheap_hours")],
                         [15, 165])

        edge = round(time.time() + 0.5, 1)
        self.publish_prices(edge, cheap=range(-12, 0))
        self.expect_in_hass("switch.boiler", "off")
        self.assertGreaterEqual(self.changed_at("switch.boiler"), edge)
        self.assertEqual(self.services("switch"), ["turn_off", "turn_on", "turn_off"])
        self.assertEqual(self.server.alerts(), [])

"""A house that names no time zone or place takes its hub's."""

import datetime
import json
import zoneinfo

from faulty_home_assistant import TOKEN, FaultyHomeAssistant
from harness import Case, wait_until
from vera_simulator import Vera

BERLIN = {"time_zone": "Europe/Berlin", "latitude": 52.52, "longitude": 13.4}
TOKYO = {"time_zone": "Asia/Tokyo", "latitude": 35.7, "longitude": 139.7}
DAYLIGHT = """
    conditions:
      is_day: {between: [sunrise, sunset]}
"""


def on_equator(hour):
    """A place where the sun says about that hour now. Zeros would be no place."""
    now = datetime.datetime.now(datetime.UTC)
    return {"latitude": 1, "longitude": round(((hour - now.hour - now.minute / 60) * 15 + 180) % 360 - 180, 2)}


class PlaceCase(Case):
    def serve(self, house=None):
        self.server = self.start(house, environment={"TZ": "UTC"})

    def zone(self):
        return self.server.call("systime")["timezone"]

    def expect_zone(self, zone):
        wait_until(lambda: self.zone() == zone, lambda: f"{zone}, not {self.zone()}:\n{self.server.log}")

    def expect_link(self, adapter):
        wait_until(lambda: self.server.state(f"{adapter}>system"), lambda: f"the hub:\n{self.server.log}")


class FromHomeAssistant(PlaceCase):
    def setUp(self):
        super().setUp()
        self.hub = FaultyHomeAssistant({})
        self.addCleanup(self.hub.close)
        self.hub.place = BERLIN
        self.write(json.dumps({"adapters": {"hass": {"type": "home_assistant", "url": self.hub.url, "token": TOKEN}}}),
                   "hub.yaml")

    def move_hub(self, place):
        self.hub.place = place
        self.hub.fire("core_config_updated")

    def test_windows_follow_its_zone(self):
        self.hub.place = TOKYO
        hour = datetime.datetime.now(zoneinfo.ZoneInfo("Asia/Tokyo")).hour
        self.serve(f"conditions: {{is_now: {{between: ['{hour:02}:00', '{(hour + 2) % 24:02}:00']}}}}")
        self.server.wait_for_value("is_now", True)
        self.assertEqual((self.zone(), self.server.call("systime")["tzoffset"]), ("Asia/Tokyo", 540))

    def test_sun_times_follow_its_place_also_when_that_is_changed(self):
        self.hub.place = BERLIN | on_equator(12)
        self.serve(DAYLIGHT)
        self.server.wait_for_value("is_day", True)
        self.expect_link("hass")
        self.move_hub(TOKYO | on_equator(0))
        self.server.wait_for_value("is_day", False)
        self.assertEqual((self.zone(), self.server.alerts()), ("Asia/Tokyo", []))

    def test_both_hold_through_a_reload_and_two_restarts_with_the_hub_down(self):
        self.hub.place = BERLIN | on_equator(12)
        self.serve(DAYLIGHT)
        self.server.wait_for_value("is_day", True)
        self.hub.http_reply = b""
        self.hub.drop_clients()
        self.server.call("reload")
        for _ in range(2):
            self.assertEqual((self.zone(), self.server.value("is_day")), ("Europe/Berlin", True))
            self.server.stop()
            self.serve()
        self.assertEqual((self.zone(), self.server.value("is_day")), ("Europe/Berlin", True))

    def test_the_houses_own_zone_wins_and_the_place_is_still_the_hubs(self):
        self.hub.place = BERLIN | on_equator(12)
        self.serve(DAYLIGHT + "    home: {timezone: UTC}")
        self.server.wait_for_value("is_day", True)
        self.assertEqual(self.zone(), "UTC")

    def test_the_houses_own_place_wins_and_the_zone_is_still_the_hubs(self):
        self.hub.place = BERLIN | on_equator(12)
        self.serve(DAYLIGHT + f"    home: {json.dumps(on_equator(0))}")
        self.expect_zone("Europe/Berlin")
        self.expect_link("hass")
        self.assertIs(self.server.value("is_day"), False)

    def test_an_edit_may_name_a_zone_and_take_it_away_again(self):
        self.serve("{}")
        self.expect_zone("Europe/Berlin")
        self.write("home: {timezone: America/Lima}")
        self.expect_zone("America/Lima")
        self.write("{}")
        self.expect_zone("Europe/Berlin")

    def test_a_zone_that_is_not_known_here_changes_nothing_and_is_logged(self):
        self.hub.place = {"time_zone": "Atlantis/Harbour"} | on_equator(12)
        self.serve(DAYLIGHT)
        self.server.wait_for_value("is_day", True)
        self.assertEqual(self.zone(), "UTC")
        self.server.wait_for_log("Atlantis/Harbour")

    def test_learning_the_zone_ends_no_run_and_fires_no_rule_again(self):
        self.serve("""
            variables: {fired: {initial: 0}}
            rules:
              once: {when: fired >= 0, then: [script: fired += 1, delay: 1h]}
              begin: {on: start, then: [script: fired += 10]}
        """)
        self.server.wait_for_value("fired", 11)
        self.move_hub(TOKYO)
        self.expect_zone("Asia/Tokyo")
        self.assertEqual((self.server.value("fired"), self.server.waiting("once"), self.server.alerts()), (11, 1, []))

    def test_why_on_the_command_line_tells_times_in_that_zone(self):
        self.hub.place = TOKYO
        self.serve("switches: {lamp: {}}")
        self.expect_zone("Asia/Tokyo")
        changed = self.server.perform("lamp", "turn_on")["lastupdate"]
        self.server.stop()
        there = datetime.datetime.fromtimestamp(changed / 1000, zoneinfo.ZoneInfo("Asia/Tokyo"))
        self.assertIn(f"{there:%H:%M}", self.command("why", "lamp", self.house, "--data", self.data).stdout)


class FromVera(PlaceCase):
    def test_its_place_is_taken_but_not_its_offset_which_knows_no_summer_time(self):
        hub = Vera(hurried=True)
        self.addCleanup(hub.close)
        hub.place = {"timezone": "9", **{name: str(degrees) for name, degrees in on_equator(12).items()}}
        self.serve(DAYLIGHT + f"    adapters: {{vera: {{type: vera, url: '{hub.url}'}}}}")
        self.server.wait_for_value("is_day", True)
        self.assertEqual(self.zone(), "UTC")

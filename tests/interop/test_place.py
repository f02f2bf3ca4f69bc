"""A house that names no time zone or place takes those of a real Home Assistant."""

import datetime

from home_assistant_case import HomeAssistantCase
from harness import wait_until

DAYLIGHT = "conditions: {is_day: {between: [sunrise, sunset]}}"


def longitude_where_it_is(hour):
    now = datetime.datetime.now(datetime.UTC)
    return round(((hour - now.hour - now.minute / 60) * 15 + 180) % 360 - 180, 2)


class PlaceTest(HomeAssistantCase):
    def setUp(self):
        super().setUp()
        config = self.hass.command("get_config")
        self.addCleanup(self.move_home, **{name: config[name] for name in ("time_zone", "latitude", "longitude")})
        self.move_home(time_zone="Europe/Berlin", latitude=1, longitude=longitude_where_it_is(12))

    def move_home(self, **settings):
        """As on its page of general settings."""
        if not self.hass.is_running:
            self.hass.start()
        self.hass.command("config/core/update", **settings)

    def shown(self):
        return self.server.call("systime")["timezone"], self.server.value("is_day")

    def expect_shown(self, *shown):
        wait_until(lambda: self.shown() == shown, lambda: f"{shown}, not {self.shown()}:\n{self.server.log}")

    def test_they_are_taken_and_followed(self):
        self.serve(DAYLIGHT)
        self.expect_shown("Europe/Berlin", True)
        self.assertEqual(self.hass.state("sun.sun"), "above_horizon")
        self.move_home(time_zone="Asia/Tokyo", longitude=longitude_where_it_is(0))
        self.expect_shown("Asia/Tokyo", False)
        self.assertEqual(self.server.alerts(), [])

    def test_they_hold_after_a_power_cut_while_home_assistant_is_still_down(self):
        self.serve(DAYLIGHT + "\nswitches: {lamp: {}}")
        self.expect_shown("Europe/Berlin", True)
        self.server.perform("lamp", "turn_on")
        self.server.kill()
        self.hass.stop()
        self.server = self.start()
        self.assertEqual(self.shown(), ("Europe/Berlin", True))

    def test_the_houses_own_win(self):
        self.serve(f"{DAYLIGHT}\nhome: {{timezone: America/Lima, latitude: 1, longitude: {longitude_where_it_is(0)}}}")
        self.settle()
        self.assertEqual(self.shown(), ("America/Lima", False))

"""examples/home-assistant, with only its addresses and its token changed."""

import shutil

from home_assistant_case import EXAMPLE, HomeAssistantCase


class ExampleTest(HomeAssistantCase):
    def test_a_game_is_won_on_the_dashboard_in_a_browser(self):
        shutil.copytree(EXAMPLE / "house", self.house)
        hubs = (self.house / "hubs.yaml").read_text()
        self.write(hubs.replace("http://homeassistant.local:8123", self.hass.url)
                   .replace("mqtt://homeassistant.local:1883", self.broker.url), "hubs.yaml")
        self.write(f"hass_token: {self.hass.token}", "secrets.yaml")
        self.command("check", self.house, "--online")
        self.hass.call("persistent_notification.dismiss_all")
        self.server = self.start()
        self.expect("hass>system", state=True)
        self.expect_in_hass("sensor.lamplighter_game_status", "idle")

        self.hass.browse("lights_out_page.mjs", HOUSE_URL=f"http://127.0.0.1:{self.server.port}")

        self.assertEqual((self.server.value("game.status"), self.server.value("game.moves")), ("won", 7))
        self.assertEqual(self.server.alerts(), ["Solved in 7 moves."])
        notice, = self.hass.command("persistent_notification/get")
        self.assertEqual(notice["message"], "Solved in 7 moves.")

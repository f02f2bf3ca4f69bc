"""examples/home-assistant, with only its addresses and its token changed."""

import shutil

from home_assistant_case import EXAMPLE, HomeAssistantCase


class ExampleTest(HomeAssistantCase):
    def test_a_game_is_won_with_the_entities_on_the_dashboard(self):
        shutil.copytree(EXAMPLE / "house", self.house)
        hubs = (self.house / "hubs.yaml").read_text()
        self.write(hubs.replace("http://homeassistant.local:8123", self.hass.url)
                   .replace("mqtt://homeassistant.local:1883", self.broker.url), "hubs.yaml")
        self.write(f"hass_token: {self.hass.token}", "secrets.yaml")
        self.command("check", self.house, "--online")
        self.hass.call("persistent_notification.dismiss_all")
        self.server = self.start()
        self.expect("hass>system", state=True)

        grid, panel = self.hass.command("lovelace/config", url_path="lights-out")["views"][0]["cards"][0]["cards"]
        cells = [card["entity"] for card in grid["cards"]]
        status, moves, new_game, hint = (row["entity"] for row in panel["entities"])
        self.assertEqual((grid["columns"], len(cells)), (3, 9))
        for entity, state in {**dict.fromkeys(cells, "off"), status: "idle", moves: "0", hint: "unknown"}.items():
            self.expect_in_hass(entity, state)

        self.hass.call("button.press", new_game)
        self.expect_in_hass(status, "playing")
        self.server.set("LightsOutGame", "load:100101010")
        self.hass.call("button.press", hint)
        self.expect_in_hass(moves, "1")
        self.server.set("LightsOutGame", "solve")
        for played, cell in enumerate(self.server.value("game.solution"), start=2):
            self.expect_in_hass(cells[cell], "on" if self.server.state(f"game.cells.{cell}") else "off")
            self.hass.call("switch.toggle", cells[cell])
            self.expect_in_hass(moves, str(played))
        for entity, state in {**dict.fromkeys(cells, "off"), status: "won"}.items():
            self.expect_in_hass(entity, state)
        notice, = self.hass.wait_until(lambda: self.hass.command("persistent_notification/get"), "the notification")
        self.assertEqual(notice["message"], "Solved in 7 moves.")

"""A Home Assistant of its own for each test of moving in, since these depend on its past."""

import json
import unittest.mock

import peers  # Puts the harness on the path, so it comes first.
from harness import ENVIRONMENT, Case, wait_until


class MovingCase(Case):
    def setUp(self):
        peers.enter_own_network()
        super().setUp()
        self.hass = peers.HomeAssistant(self.folder / "hass", peers.HERE / "moving_home", port=18124)
        self.addCleanup(self.hass.kill)
        self.hass.start()
        self.enterContext(unittest.mock.patch.dict(ENVIRONMENT, HASS_TOKEN=self.hass.token))

    def report_of(self, *arguments):
        self.command(*arguments, "--report", self.folder / "report.json")
        return json.loads((self.folder / "report.json").read_text())

    def import_home(self):
        return self.report_of("import", "home-assistant", self.hass.url, "--into", self.house)

    def turn(self, entity, state):
        self.hass.call(f"{entity.split('.')[0]}.turn_{state}", entity)

    def expect_in_hass(self, entity, state):
        wait_until(lambda: self.hass.state(entity) == state, lambda: f"{entity} to be {state}")

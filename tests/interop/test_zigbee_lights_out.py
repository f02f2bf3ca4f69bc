"""Lights Out on nine bulbs behind the real zigbee2mqtt, with the house that the manual prints."""

import re

from zigbee.devices import COLOR_BULB, WHITE_BULB
from zigbee2mqtt_case import Zigbee2mqttCase
from broker import ECHO
from harness import ROOT, wait_until

BULBS = [f"Bulb {number}" for number in range(1, 10)]


def printed_house():
    page = (ROOT / "docs/zigbee.md").read_text(encoding="utf-8")
    return re.search(r"(?ms)^## Lights Out on nine bulbs$.*?^```yaml\n(.*?)^```$", page)[1]


class LightsOutTest(Zigbee2mqttCase):
    """A cell is a number from 0, and a board is nine digits."""

    devices = {name: COLOR_BULB if cell % 2 else WHITE_BULB for cell, name in enumerate(BULBS)}
    settings = {"availability": {"enabled": True}}

    def setUp(self):
        super().setUp()
        # `settle` speaks to the program through an adapter called `hub`.
        house = re.sub(r"\bbroker\b", "hub", printed_house()).replace("mqtt://localhost", self.broker.url)
        self.write(house)
        self.write(ECHO, "echo.yaml")
        self.run_again()
        self.server.set("LightsOutGame", "load:100101010")
        self.assert_game("100101010", moves=0)

    def lit(self):
        return "".join(str(self.bridge.attribute(name, "genOnOff", "onOff")) for name in BULBS)

    def assert_game(self, board, moves, bulbs=None):
        """Once all echoes are in. The bulbs must show the board, unless `bulbs` says what they show."""
        self.settle()
        played = "".join(str(int(light)) for light in self.server.value("game.board"))
        self.assertEqual((played, self.server.value("game.moves"), self.lit()), (board, moves, bulbs or board))

    def press_at_the_bulb(self, cell):
        """As with a remote that is bound to it: the bridge hears only the bulb's report."""
        self.bridge.report(BULBS[cell], "genOnOff", onOff=1 - int(self.lit()[cell]))

    def press_in_the_bridge(self, cell):
        self.bridge.set(BULBS[cell], state="TOGGLE")

    def test_a_game_is_won_and_no_echo_is_a_move(self):
        # Each press, the cells whose bulbs the radio must tell once, and the board after it.
        game = [(self.press_at_the_bulb, 0, [1, 3], "010001010"),
                (self.press_in_the_bridge, 1, [0, 1, 2, 4], "101011010"),
                (self.press_at_the_bulb, 2, [1, 5], "110010010"),
                (self.press_in_the_bridge, 3, [0, 3, 4, 6], "010100110"),
                (self.press_at_the_bulb, 4, [1, 3, 5, 7], "000011100"),
                (self.press_in_the_bridge, 7, [4, 6, 7, 8], "000001011"),
                (self.press_at_the_bulb, 8, [5, 7], "000000000")]
        for moves, (press, cell, told, board) in enumerate(game, start=1):
            self.assertEqual(self.server.value("game.status"), "playing")
            self.bridge.forget_frames()
            press(cell)
            self.assert_game(board, moves)
            self.assertEqual([each for each, name in enumerate(BULBS) for _ in self.bridge.frames(name)], told)
        self.assertEqual((self.server.value("game.status"), self.server.alerts()), ("won", []))

    def test_dimming_and_a_repeated_report_are_no_moves(self):
        self.bridge.set(BULBS[0], brightness=60)
        self.bridge.report(BULBS[3], "genLevelCtrl", currentLevel=30)
        self.bridge.report(BULBS[3], "genOnOff", onOff=1)
        self.bridge.report(BULBS[4], "genOnOff", onOff=0)
        self.assert_game("100101010", moves=0)

    def test_the_game_goes_on_without_a_bulb_which_is_put_right_when_it_is_back(self):
        away = BULBS[1]
        self.set_availability(away, {"timeout": 0.02, "max_jitter": 1000})  # In minutes, and in milliseconds.
        self.addCleanup(self.set_availability, away, True)
        # The bridge's wait begins with the next word from the bulb.
        self.bridge.get(away, "state")
        self.bridge.behave(away, no_route=True)
        self.expect(f"hub>{away}", reachable=False)
        self.press_at_the_bulb(0)
        self.assert_game("010001010", moves=1, bulbs="000001010")

        self.bridge.forget_frames()
        self.bridge.behave(away)
        self.bridge.announce(away)
        wait_until(lambda: ("genOnOff", "read", ["onOff"]) in self.bridge.frames(away, reads=True),
                   "the bridge to ask the bulb for its state")
        self.assert_game("010001010", moves=1)
        self.press_at_the_bulb(1)
        self.assert_game("101011010", moves=2)

    def test_the_late_reports_of_a_slow_bulb_are_no_moves(self):
        self.bridge.behave(BULBS[1], paused=True)
        self.press_at_the_bulb(0)
        self.settle()
        self.press_at_the_bulb(2)
        self.assert_game("001000010", moves=2)
        self.bridge.behave(BULBS[1])
        self.assert_game("001000010", moves=2)

    def test_a_bulb_that_missed_a_command_is_put_right_when_it_reports(self):
        self.bridge.behave(BULBS[1], no_route=True)
        self.press_at_the_bulb(0)
        self.assert_game("010001010", moves=1, bulbs="000001010")
        self.bridge.behave(BULBS[1])
        self.bridge.report(BULBS[1], "genOnOff", onOff=0)
        self.assert_game("010001010", moves=1)

    def test_a_bulb_that_is_lit_when_it_comes_back_online_is_no_move(self):
        self.set_availability(BULBS[1], {"timeout": 0.02, "max_jitter": 1000})
        self.addCleanup(self.set_availability, BULBS[1], True)
        self.bridge.get(BULBS[1], "state")
        self.bridge.behave(BULBS[1], no_route=True)
        self.expect(f"hub>{BULBS[1]}", reachable=False)
        self.bridge.behave(BULBS[1])
        self.bridge.announce(BULBS[1])
        self.settle()
        self.bridge.report(BULBS[1], "genOnOff", onOff=1)
        self.assert_game("100101010", moves=0)

    def test_bulbs_that_light_after_a_short_power_cut_are_no_moves(self):
        for cell in (1, 8):
            self.bridge.announce(BULBS[cell])
            self.bridge.report(BULBS[cell], "genOnOff", onOff=1)
        self.assert_game("100101010", moves=0)

    def set_availability(self, name, setting):
        self.bridge.request("device/options", {"id": name, "options": {"availability": setting}})

    def test_a_game_outlasts_a_restart_of_the_program_and_the_stale_cache_of_a_bridge_that_crashed(self):
        # Only a clean stop saves the cache.
        self.bridge.stop()
        self.bridge.start()
        self.assert_game("100101010", moves=0)
        self.press_at_the_bulb(0)
        self.assert_game("010001010", moves=1)
        self.bridge.kill()
        self.expect(f"hub>{BULBS[0]}", reachable=False)
        self.bridge.start()
        self.assert_game("010001010", moves=1)
        self.server.stop()
        self.run_again()
        self.assert_game("010001010", moves=1)
        self.press_at_the_bulb(1)
        self.assert_game("101011010", moves=2)

"""examples/vera, with only its address changed: Lights Out on nine Switchboard switches of the simulated hub."""

import shutil

import vera_devices as vera
from harness import ROOT, wait_until
from vera_case import VeraCase

DARK = "000000000"


class LightsOutTest(VeraCase):
    def connect(self, **options):
        self.make_hub(**options)
        shutil.copytree(ROOT / "examples/vera", self.house)
        self.write((self.house / "house.yaml").read_text().replace("http://vera.local:3480", self.hub.url))
        self.server = self.start()
        self.settle()

    def on_hub(self):
        return "".join(str(int(self.hub.is_on(number))) for number in vera.CELLS)

    def tap(self, cell):
        self.hub.toggle(vera.CELLS[cell])

    def expect_game(self, board, moves, commanded=None):
        """Waits until the hub shows `board`, and checks that its echoes have set nothing more off.

        `commanded` are the cells that the hub was sent a command for since the last check.
        """
        wait_until(lambda: self.on_hub() == board, lambda: f"{board}, not {self.on_hub()}:\n{self.server.log}")
        self.settle()
        lights = [digit == "1" for digit in board]
        self.assertEqual((self.server.value("game.board"), self.server.states("game.cells")), (lights, lights))
        self.assertEqual((self.on_hub(), self.server.value("game.moves")), (board, moves))
        # Actions go out in order, so whatever the echoes had queued would arrive before this one.
        self.server.call(f"entity/vera%3E{vera.RELAY}/perform/toggle")
        wait_until(lambda: self.hub.actions and self.hub.actions[-1].device == vera.RELAY, "the marker")
        self.settle()
        sent = [vera.CELLS.index(action.device) for action in self.hub.actions[:-1]]
        self.hub.actions.clear()
        if commanded is not None:
            self.assertCountEqual(sent, commanded)

    def check_a_game_on_the_hub(self):
        self.tap(0)
        self.expect_game("110100000", 1, [1, 3])
        self.tap(4)
        self.expect_game("100011010", 2, [1, 3, 5, 7])
        with self.hub.at_once():
            self.tap(0)
            self.tap(8)
        self.expect_game("010110001", 4, [1, 3, 5, 7])
        self.assertEqual(self.server.alerts(), [])

    def test_a_press_on_the_hub_plays_a_move_with_no_echo_loop(self):
        self.connect(hurried=False)
        self.check_a_game_on_the_hub()

    def test_also_on_openluup_with_switches_that_always_report(self):
        self.connect(like_openluup=True)
        for number in vera.CELLS:
            self.hub.write(number, vera.SWITCHBOARD, "AlwaysUpdateStatus", 1)
        self.check_a_game_on_the_hub()

    def test_moves_from_elsewhere_appear_on_the_hub_and_the_game_is_won_there(self):
        self.connect()
        self.server.set("LightsOutGame", "load:100011010")
        self.expect_game("100011010", 0, [0, 4, 5, 7])
        self.assertTrue(self.server.call("/iss/devices/game.cells.0/action/setStatus/0")["success"])
        self.expect_game("010111010", 1, [0, 1, 3])
        self.tap(4)
        self.expect_game(DARK, 2, [1, 3, 5, 7])
        self.assertEqual(self.server.value("game.status"), "won")

    def test_the_keypad_gives_two_hints(self):
        self.connect()
        self.server.set("LightsOutGame", "load:100011010")
        for moves in (1, 2):
            with self.hub.device(vera.VIRTUAL_KEYPAD) as keypad:
                keypad.press_button(2)
            self.server.wait_for_value("game.moves", moves)
        self.expect_game(DARK, 2)

    def test_late_echoes_of_two_quick_moves_are_not_moves(self):
        self.connect()
        self.hub.slow_jobs = True
        for sent, cell in [(3, "0"), (7, "1")]:
            self.server.set("LightsOutGame", cell)
            self.hub.wait_for_actions(sent)
        self.hub.slow_jobs = False
        for jobs in (2, 2, 3):
            self.hub.finish_jobs(jobs)
            self.settle()
        self.expect_game("001110000", 2, [0, 1, 3, 0, 1, 2, 4])

    def test_a_move_and_its_undoing_between_two_polls_hide_no_later_press(self):
        self.connect()
        self.hub.slow_jobs = True
        for sent in (3, 6):
            self.server.set("LightsOutGame", "0")
            self.hub.wait_for_actions(sent)
        self.hub.slow_jobs = False
        self.hub.finish_jobs()
        self.expect_game(DARK, 2)
        self.tap(0)
        self.expect_game("110100000", 1, [1, 3])

    def test_a_reload_is_no_move_and_the_game_goes_on(self):
        self.connect()
        self.tap(0)
        self.expect_game("110100000", 1, [1, 3])
        self.hub.stop()
        self.expect("vera>system", state=False)
        self.hub.start(lower_counters=True)
        self.expect_game("110100000", 1, [])
        self.tap(4)
        self.expect_game("100011010", 2, [1, 3, 5, 7])

    def test_a_switch_that_comes_back_changed_is_put_right(self):
        self.connect()
        self.hub.stop()
        self.expect("vera>system", state=False)
        self.tap(0)
        self.hub.start()
        self.expect_game(DARK, 0, [0])

    def test_a_move_that_a_reload_cuts_in_half_is_finished(self):
        self.connect()
        with self.hub.sitting_on_actions():
            self.tap(4)
            self.hub.wait_for_actions(1)
            self.hub.stop()
        self.expect("vera>system", state=False)
        self.hub.start()
        self.expect_game("010111010", 1, [1, 1, 3, 5, 7])

    def test_jobs_that_a_quick_reload_loses_are_sent_again(self):
        self.connect()
        self.hub.slow_jobs = True
        self.tap(4)
        self.hub.wait_for_actions(4)
        self.hub.finish_jobs(2)
        self.hub.slow_jobs = False
        self.hub.reload()
        self.expect_game("010111010", 1, [1, 3, 5, 7, 5, 7])

    def test_a_move_made_while_the_hub_is_away_reaches_it_later(self):
        self.connect()
        self.hub.stop()
        self.expect("vera>system", state=False)
        self.server.set("LightsOutGame", "4")
        self.hub.start()
        self.expect_game("010111010", 1, [1, 3, 4, 5, 7])

    def test_the_game_goes_on_after_the_program_is_killed(self):
        self.connect()
        self.server.set("LightsOutGame", "4")
        self.expect_game("010111010", 1)
        self.server.kill()
        self.hub.reload()
        self.server = self.start()
        self.expect_game("010111010", 1, [])
        self.tap(4)
        self.expect_game(DARK, 2, [1, 3, 5, 7])

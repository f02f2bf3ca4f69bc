"""Lights Out, played over REST on the example house."""

from harness import ROOT, Case

DARK = "000000000"


class LightsOut(Case):
    def setUp(self):
        super().setUp()
        self.house = ROOT / "examples" / "lights-out"
        self.server = self.start()

    def play(self, command):
        self.server.call(f"variable/LightsOutGame/set?value={command}")

    def cells(self):
        return "".join({True: "1", False: "0"}[state] for state in self.server.states("game.cells"))

    def test_a_loaded_board_is_won_with_its_solution(self):
        self.play("load:100101010")
        self.assertEqual(self.cells(), "100101010")
        self.assertEqual(self.server.value("game.status"), "playing")
        self.play("0,1,2,3,4,7,8")
        self.assertEqual([switch["state"] for switch in self.server.call("entities")], [False] * 9)
        self.assertEqual(self.server.value("game.status"), "won")
        self.assertEqual(self.server.value("game.moves"), 7)
        self.assertEqual(self.server.alerts(), [])

    def test_the_same_value_twice_is_two_presses(self):
        self.play("4")
        self.assertEqual(self.cells(), "010111010")
        self.play("4")
        self.assertEqual(self.cells(), DARK)

    def test_a_tap_on_a_switch_toggles_its_neighbours(self):
        self.server.perform("game.cells.0", "toggle")
        self.assertEqual(self.cells(), "110100000")
        self.server.perform("game.cells.1", "power_switch.off")
        self.assertEqual(self.cells(), "001110000")
        self.assertEqual(self.server.value("game.moves"), 2)

    def test_turning_on_a_lit_cell_is_no_tap(self):
        self.play("load:100101010")
        self.server.perform("game.cells.0", "power_switch.on")
        self.assertEqual(self.cells(), "100101010")
        self.assertEqual(self.server.value("game.moves"), 0)

    def test_a_random_board_is_won_by_tapping_its_solution(self):
        self.play("start")
        board = self.cells()
        self.assertNotEqual(board, DARK)
        self.play("solve")
        for cell in self.server.value("game.solution"):
            self.server.perform(f"game.cells.{cell}", "toggle")
        self.assertEqual((self.cells(), self.server.value("game.status")), (DARK, "won"), board)

    def test_a_bad_command_gives_400_with_the_reason_and_changes_nothing(self):
        self.play("load:100101010")
        for command, reason in [("9", '"9" is not a cell from 0 to 8'), ("0,x,2", '"x" is not a cell'),
                                ("load:101", "A board is 9 digits"), ("undo", "There is nothing to undo")]:
            with self.subTest(command):
                self.assert_error(self.server.get(f"variable/LightsOutGame/set?value={command}"), 400, reason)
                self.assertEqual(self.cells(), "100101010")
                self.assertEqual(self.server.value("LightsOutGame"), "load:100101010")

    def test_a_game_goes_on_after_a_crash_without_repeating_its_last_move(self):
        self.play("load:100101010")
        self.play("0,1,2")
        board = self.cells()
        self.server.kill()
        self.server = self.start()
        self.assertEqual(self.cells(), board)
        self.play("3,4,7,8")
        self.assertEqual((self.server.value("game.status"), self.server.value("game.moves")), ("won", 7))

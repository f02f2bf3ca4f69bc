"""The maze, played over HTTP with no browser open."""

import concurrent.futures
import contextlib
import pathlib
import sqlite3
import subprocess
import sys
import tempfile
import time
from urllib.parse import urlencode

from harness import PATIENCE, ROOT, Case, wait_until

EXAMPLE = ROOT / "examples" / "maze"
SETTINGS = "/apps/maze3D/settings"


class Robot:
    def __init__(self, server, name):
        self.server = server
        self.name = name

    def target(self, action, page="maze3D.php", **commands):
        return f"/apps/maze3D/{page}?{urlencode({'name': self.name, 'action': action, **commands})}"

    def get(self):
        return self.server.call(self.target("get"))

    def set(self, **commands):
        reply = self.server.get(self.target("set", **commands))
        assert (reply.status, reply.text) == (200, "Success"), reply.text

    def do(self, **commands):
        self.set(**commands)
        return self.server.call(self.target("isReady", "maze3Dasync.php"))

    def others(self):
        flat = self.server.call(self.target("getAll"))
        return {flat[at]: flat[at + 1:at + 4] for at in range(0, len(flat), 4) if flat[at] != self.name}


class MazeCase(Case):
    def start_maze(self, parameters=""):
        self.server = self.start(f"packs: {{maze: {{use: maze, with: {{{parameters}}}}}}}")
        return self.server

    def tearDown(self):
        if hasattr(self, "server"):
            self.assertEqual(self.server.alerts(), [])


class Playing(MazeCase):
    def test_the_example_robot_visits_every_cell(self):
        self.house = EXAMPLE
        server = self.start()
        settings = server.call(SETTINGS, {"speed": 50, "max_frequency": 1000})
        cells = sum(cell not in " \n" for cell in settings["map"])
        done = subprocess.run([sys.executable, EXAMPLE / "robot.py", f"http://127.0.0.1:{server.port}", "Ada"],
                              capture_output=True, text=True, timeout=4 * PATIENCE)
        self.assertEqual((done.stdout, done.stderr), (f"Visited {cells} cells.\n", ""))
        progress = server.value("maze.progress")["default"]
        self.assertEqual([progress["goal"], progress["players"][0]["count"]], [cells, cells])
        server.wait_for_alert("Every cell of the maze was visited: Ada in")

    def test_two_robots_play_tag(self):
        server = self.start_maze(r'objective: tag, speed: 20, max_frequency: 1000, map: "XXXXXX"')
        ada, bo = Robot(server, "Ada"), Robot(server, "Bo")
        self.assertEqual([ada.get()["state"], bo.get()["state"]], ["TagIt", "Tag"])

        def play(robot):
            """IT heads for the other robot. That one comes out of the safe start, and waits."""
            deadline = time.monotonic() + PATIENCE
            while sum(player["count"] for player in server.value("maze.progress")["default"]["players"]) < 6:
                self.assertLess(time.monotonic(), deadline)
                me = robot.get()
                [(_, other_x, _)] = robot.others().values()
                if me["state"] == "TagIt" and other_x == round(other_x) > 0:
                    robot.do(animate=90 if other_x >= me["posX"] else 270)
                elif me["state"] == "Tag" and me["cellX"] == 0:
                    robot.do(animate=90, forward=2)

        with concurrent.futures.ThreadPoolExecutor() as threads:
            list(threads.map(play, [ada, bo]))
        players = server.value("maze.progress")["default"]["players"]
        self.assertEqual(sorted(player["state"] for player in players), ["Tag", "TagIt"])
        self.assertGreaterEqual(min(player["count"] for player in players), 3)

    def test_a_waiting_is_ready_holds_nobody_up(self):
        server = self.start_maze("speed: 0.1")
        slow = Robot(server, "slow")
        slow.set(rotate=3600)
        with server.connect() as waiting:
            waiting.get(slow.target("isReady", "maze3Dasync.php"))
            server.wait_for_runs("maze.serve_robot", 1)
            self.assertEqual(slow.get()["rotate"], 3600)
            self.assertEqual(Robot(server, "quick").do(move=0)["name"], "quick")
            server.call(SETTINGS, {})
            self.assertEqual(waiting.reply().json["rotate"], 0)

    def test_players_at_two_addresses_are_apart(self):
        server = self.start_maze("speed: 50")
        robot = Robot(server, "")
        self.assertEqual(robot.do(forward=3)["posZ"], 3)
        self.assertEqual(server.get(robot.target("get"), source="127.0.0.2").json["posZ"], 0)

    def test_a_variable_drives_a_robot_under_a_light(self):
        server = self.start_maze("speed: 50")
        server.call("variable/maze.command/set?" + urlencode({"value": "name=Ada&forward=3"}))
        wait_until(lambda: server.states("maze.lights") == [False, False, True, False, False], "the third light")

    def test_hasty_requests_are_slowed_and_all_succeed(self):
        robot = Robot(self.start_maze("max_frequency: 20"), "hasty")
        began = time.monotonic()
        for _ in range(12):
            robot.get()
        self.assertGreater(time.monotonic() - began, 11 / 20 - 0.01)

    def test_bad_input_gets_400_and_the_reason(self):
        server = self.start_maze()
        self.assert_error(server.get(Robot(server, "").target("set", animate=45)), 400, "animate is 0, 90, 180 or 270")
        self.assert_error(server.get(Robot(server, "x" * 33).target("get")), 400, "at most 32 characters")
        self.assert_error(server.request("POST", SETTINGS, {"map": "XX\nX\t X"}), 400, "row 2, column 2")
        self.assert_error(server.request("POST", SETTINGS, b"speed"), 400, "a JSON object")

    def test_a_bad_map_in_the_house_names_its_row_and_column(self):
        self.write(r'packs: {maze: {use: maze, with: {map: "XXX\nX Q"}}}')
        done = self.command("check", self.house, status=1)
        self.assertIn('row 2, column 3: "Q" is not', done.stdout + done.stderr)


class Resting(MazeCase):
    def test_a_drawn_map_outlasts_a_crash(self):
        server = self.start_maze()
        server.call(SETTINGS + "?game=mine", {"map": "XX"})
        server.kill()
        self.server = self.start()
        self.assertEqual(self.server.call(SETTINGS + "?game=mine")["map"], "XX")

    def files(self):
        return {path.name: path.read_bytes() for path in self.data.glob("state.db*") if not path.name.endswith("-shm")}

    def rows(self, files):
        """What the database holds in that copy of the folder."""
        copy = pathlib.Path(tempfile.mkdtemp(dir=self.folder))
        for name, content in files.items():
            (copy / name).write_bytes(content)
        with contextlib.closing(sqlite3.connect(copy / "state.db")) as database:
            return set(database.iterdump())

    def files_after_saving(self):
        # This is answered only after all that the server has to write, the journal's waiting entries too.
        self.server.call("why/maze.progress")
        return self.files()

    def play_on_a_steady_clock(self):
        """Returns the files before and after a game. A step of the machine's clock is saved, and spoils a try."""
        for _ in range(3):
            offset = time.time() - time.monotonic()
            before = self.files_after_saving()
            Robot(self.server, "Ada").do(forward=3, right=1)
            self.server.call(SETTINGS, {"wall": "brick"})
            self.server.wait_for_value("maze.progress", {})
            after = self.files_after_saving()
            if abs(time.time() - time.monotonic() - offset) < 0.1:
                return before, after
        self.fail("the machine's clock was stepped during every game")

    def test_a_whole_game_writes_nothing_and_leaves_no_timer(self):
        self.start_maze("speed: 50, forget_after: 1s, objective: avoid_yetis").stop()
        server = self.server = self.start()
        before, after = self.play_on_a_steady_clock()
        self.assertEqual(self.rows(after), self.rows(before), server.log)
        self.assertTrue(after == before, f"the data folder was written, with no change to its rows:\n{server.log}")
        self.assertIsNone(server.value("maze.legs"))

        # Yetis at this speed would wake the main thread a hundred times a second.
        def wakings():
            status = pathlib.Path(f"/proc/{server.process.pid}/status").read_text()
            return int(status.split("\nvoluntary_ctxt_switches:")[1].split()[0])

        start = wakings()
        time.sleep(1)
        self.assertLess(wakings() - start, 10)

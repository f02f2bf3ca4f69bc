"""The maze's rows of docs/limits.md. Each is filled up in a scenario, where that takes no time."""

import json

from harness import Case
from limits import limit


def post(route, **more):
    return {"request": {"path": f"/apps/maze3D/{route}", "method": "POST", **more}}


class Limits(Case):
    def play(self, *steps):
        self.write(r'packs: {maze: {use: maze, with: {speed: 50, max_players: 200, map: "X\nX"}}}')
        self.write(json.dumps({"scenarios": [{"name": "the limit", "steps": steps}]}, indent=1), "maze.test.yaml")
        self.assertIn("1 passed, 0 failed", self.command("test", self.house).stdout)

    @limit("Games with settings of their own")
    def test_settings_are_refused_rather_than_dropped(self):
        def choose(game, speed):
            return post(f"settings?game={game}", body={"speed": speed})

        self.play(*(choose(game, 2) for game in range(64)),
                  {**choose("more", 2), "refused": "keeps the settings of 64 games"},
                  choose(1, 3), choose("more", 50),
                  {"expect": {"len(keys(maze.chosen_settings))": 64, 'maze.settings_of("0").speed': 2}},
                  choose(0, 50), choose("more", 2),
                  {"expect": {'maze.settings_of("more").speed': 2}})

    @limit("People on a break whose progress is kept")
    def test_the_oldest_break_is_forgotten(self):
        def walk_and_observe(name):
            return [post(f"watch?name={name}", viewer=name),
                    post(f"maze3D.php?name={name}&action=set&forward=1", viewer=name),
                    {"advance": "20ms"},
                    post("watch?name=Observer", viewer=name)]

        oldest = "values(maze.breaks)[0].name"
        self.play(*(step for number in range(100) for step in walk_and_observe(f"p{number}")),
                  {"expect": {"len(keys(maze.breaks))": 100, oldest: "p0"}},
                  *walk_and_observe("last"),
                  {"expect": {"len(keys(maze.breaks))": 100, oldest: "p1"}})

    @limit("Open pages; a page's name for itself")
    def test_the_longest_silent_page_makes_room(self):
        def watch(tab):
            return post(f"watch?tab={tab}", viewer="ada")

        self.play(post("maze3D.php?action=get"),
                  *(watch(f"t{number}") for number in range(512)),
                  {"expect": 'maze.world("ada t0") != null'},
                  {**watch("x" * 33), "refused": "at most 32 characters"},
                  watch("x" * 32),
                  {"expect": ['maze.world("ada t0") == null', "len(keys(maze.tabs)) == 512"]})

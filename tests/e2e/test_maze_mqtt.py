"""The maze, driven over a real broker."""

import json

from broker import BrokerCase
from harness import wait_until


class OverMqtt(BrokerCase):
    def test_a_robot_is_driven_and_its_progress_is_published(self):
        self.serve(house=r'packs: {maze: {use: maze, with: {map: "XX\nL", speed: 50, objective: visit_all}}}',
                   expose=["maze"])
        self.say("lamplighter/variable/maze.command/set", "name=Ada&animate=90")
        self.say("lamplighter/variable/maze.command/set", json.dumps({"name": "Ada", "animate": 270}))
        self.say("lamplighter/variable/maze.command/set", "name=Ada&animate=0")

        def shown():
            return self.broker.retained("lamplighter/#")

        wait_until(lambda: shown().get("lamplighter/switch/maze.lights.0") == "ON", "the light")
        wait_until(lambda: "Done" in shown()["lamplighter/variable/maze.progress"], "the objective to be done")
        [ada] = json.loads(shown()["lamplighter/variable/maze.progress"])["default"]["players"]
        self.assertEqual((ada["name"], ada["count"]), ("Ada", 3))
        self.assertNotIn("lamplighter/variable/maze.players", shown())

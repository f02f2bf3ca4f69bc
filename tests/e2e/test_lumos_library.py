"""The library game, played over REST with the layouts that an independent solver finds."""

import functools
import itertools
import json
import random
import unittest

from broker import Broker
from harness import ROOT, Case, wait_until
from lumos_library_solver import THRESHOLD, Room, cover, fewest_torches

# Moves that save a torch, for each room in which somebody agrees. The pack judges whether they are legal.
MOVES = {
    "The Common Room": {"Z": (10, 4)},
    "The Map Room": {"C": (9, 3)},
    "The Stacks": {"Z": (3, 2)},
    "The Periodicals": {"D": (9, 3)},
    "The Rotunda": {"H": (8, 3), "P": (3, 7)},
    "The Rare Books": {"B": (13, 2), "D": (9, 4)},
    "The Cloister": {"A": (5, 6), "L": (16, 11)},
    "The Observatory": {"C": (4, 3)},
    "The Attic": {"C": (5, 4)},
}


def place(torches):
    return [f"go {x} {y}, place" for x, y in torches]


def greedy_count(room):
    """How many torches it takes if each goes where it does the most good at that moment."""
    needs, gains = room.problem()
    for count in itertools.count():
        if max(needs) <= 0:
            return count
        best = gains.pop(max(gains, key=lambda cell: sum(map(min, gains[cell], needs))))
        needs = [max(0, need - gain) for need, gain in zip(needs, best)]


def tries_to_optimum(room, optimum, generator):
    """How often a player must move one torch to its best place, from random layouts, to light the room."""
    needs, gains = room.problem()
    tries = itertools.count(1)
    while True:
        layout, lack, stuck = generator.sample(room.floor, optimum), None, 0
        while stuck < optimum:
            del layout[0]
            dark = [(seat, rest) for seat, need in enumerate(needs)
                    if (rest := need - sum(gains[cell][seat] for cell in layout)) > 0]
            least, best = min((sum(max(0, rest - gains[cell][seat]) for seat, rest in dark), cell)
                              for cell in room.floor if cell not in layout)
            layout.append(best)
            lack, stuck, count = least, stuck + 1 if least == lack else 0, next(tries)
            if lack == 0:
                return count


class Solver(unittest.TestCase):
    def test_it_agrees_with_trying_every_layout(self):
        generator = random.Random(8)
        outcomes = set()
        for _ in range(150):
            needs = [generator.randint(-10, 100) for _ in range(5)]
            gains = {(x, 1): tuple(generator.choice([0, generator.randint(1, 90)]) for _ in needs) for x in range(11)}

            def is_enough(layout):
                return all(sum(gains[cell][seat] for cell in layout) >= need for seat, need in enumerate(needs))

            for torches in range(1, 6):
                layout = cover(needs, gains, torches)
                self.assertEqual(layout is not None, any(map(is_enough, itertools.combinations(gains, torches))))
                self.assertTrue(layout is None or is_enough(layout) and len(set(layout)) == len(layout) <= torches)
                outcomes.add((torches, layout is None))
        self.assertEqual(len(outcomes), 10)


class Library(Case):
    def setUp(self):
        super().setUp()
        self.house = ROOT / "examples" / "lumos-library"
        self.server = self.start()

    @functools.cached_property
    def plans(self):
        return self.server.value("library.catalogue")

    def rooms(self):
        for number, plan in enumerate(self.plans, 1):
            yield number, plan, Room(plan["map"], plan["time"])

    def play(self, *moves):
        return self.server.call("/library", {"command": ", ".join(moves)})

    def test_every_optimum_is_the_fewest_and_lights_its_room(self):
        for number, plan, room in self.rooms():
            with self.subTest(plan["name"]):
                layout = fewest_torches(room)
                self.assertEqual(len(layout), plan["optimum"])
                self.assertEqual(self.play(f"room {number}", *place(layout[1:]))["status"], "dark")
                self.assertEqual(self.play(*place(layout[:1]))["result"],
                                 {"torches": len(layout), "score": 100, "stars": 3})
        self.assertEqual(self.server.value("library.total"), 1300)
        self.assertEqual(self.server.alerts(), [])

    def test_moving_students_gets_under_the_optimum_wherever_some_agree(self):
        self.assertEqual({plan["name"] for plan in self.plans if plan.get("agree")}, set(MOVES))
        for number, plan, room in self.rooms():
            if moves := MOVES.get(plan["name"]):
                with self.subTest(plan["name"]):
                    self.play(f"room {number}")
                    for letter, (x, y) in moves.items():
                        self.play("go {} {}".format(*room.students[letter]), f"seat {letter} {x} {y}")
                    room.students |= moves
                    layout = cover(*room.problem(), plan["optimum"] - 1)
                    self.assertIsNotNone(layout)
                    self.assertEqual(self.play(*place(layout))["result"],
                                     {"torches": plan["optimum"] - 1, "score": 150, "stars": 4})

    def test_the_pack_and_the_solver_measure_the_same_light(self):
        generator = random.Random(8)
        for number, plan, room in self.rooms():
            for _ in range(3):
                *torches, carried = generator.sample(room.floor, 7)
                game = self.play(f"room {number}", *place(torches), "go {} {}".format(*carried))
                expected = [(letter, room.light(seat, torches), room.light(seat, torches) >= THRESHOLD,
                             room.light(seat, [carried]) - room.daylight(seat))
                            for letter, seat in room.students.items()]
                self.assertEqual([(s["letter"], s["light"], s["lit"], s["preview"]) for s in game["students"]],
                                 expected, (plan["name"], torches, carried))

    def test_the_shipped_rooms_grow_harder(self):
        shipped = [(plan, room) for _, plan, room in self.rooms() if plan["floor"] <= 3]
        self.assertEqual([plan["floor"] for plan, _ in shipped], [1] * 4 + [2] * 4 + [3] * 4)
        self.assertEqual({plan["time"] for plan, _ in shipped}, {"morning", "noon", "evening", "night"})
        for (before, easier), (after, harder) in itertools.pairwise(shipped):
            self.assertLessEqual(before["optimum"], after["optimum"])
            self.assertLess(len(easier.students), len(harder.students))
        # The obvious way to play is enough on the first floor, and nowhere above it.
        self.assertEqual([greedy_count(room) == plan["optimum"] for plan, room in shipped], [True] * 4 + [False] * 8)
        generator = random.Random(8)
        tries = [sum(tries_to_optimum(room, plan["optimum"], generator)
                     for plan, room in shipped if plan["floor"] == floor for _ in range(10)) for floor in (1, 2, 3)]
        self.assertTrue(all(upper > 2 * lower for lower, upper in itertools.pairwise(tries)), tries)

    def test_an_illegal_move_gives_400_with_the_reason_and_changes_nothing(self):
        before = self.play("go 4 5")
        for command, reason in [("place, up", "A table is in the way."), ("remove", "no torch at column 4, row 5"),
                                ("next, seat D 4 4", "Ask D first."), ("fly", '"fly" is not one of up, down'),
                                ("left, right, " * 50 + "left", "at most 100 moves")]:
            with self.subTest(command):
                self.assert_error(self.server.request("POST", "/library", {"command": command}), 400, reason)
                self.assert_error(self.server.request("PUT", "variable/library.command/set", command), 400, reason)
                self.assertEqual(self.server.call("/library"), before)
        self.assertEqual(self.server.value("library.total"), 0)

    def test_a_game_and_the_best_scores_survive_a_crash(self):
        self.play("go 4 5, place")
        before = self.play("room 4, go 12 9, seat Z 10 4, go 5 7, place, left")
        self.assertEqual(before["picture"][3:7], ["w..G..=..ZH.#", "#.....=..tt.#", "#.==......h.#", "w..@*..M....#"])
        self.server.kill()
        self.server = self.start()
        self.assertEqual(self.server.call("/library"), before)
        self.assertEqual(self.play("go 9 3, place")["result"]["score"], 150)
        self.assertEqual(self.server.value("library.total"), 250)


class OwnHouses(Case):
    def test_check_names_the_room_row_and_column_of_a_bad_map(self):
        self.write((ROOT / "examples/lumos-library/house.yaml").read_text().replace("#..th.=...#", "#..th.=.%.#"))
        done = self.command("check", self.house, status=1)
        self.assertRegex(done.stdout + done.stderr, r'house.yaml:\d+:\d+: error: .*"The Attic": row 4, column 9: "%"')

    def test_it_is_played_over_mqtt_alone(self):
        broker = Broker()
        self.addCleanup(broker.close)
        player = broker.client("lamplighter/#")
        self.start(f"""
            adapters: {{broker: {{type: mqtt, url: "{broker.url}", expose: library.*}}}}
            packs: {{library: lumos_library}}
        """)

        def wait_for(variable, payload):
            wait_until(lambda: payload in player.payloads(f"lamplighter/variable/library.{variable}"),
                       lambda: f"{variable} to be {payload} among {player.heard}")

        def ask(name, command):
            player.publish("lamplighter/request/library", {"id": name, "body": {"command": command}})
            return json.loads(player.wait_for(f"lamplighter/reply/{name}")[0])

        wait_for("status", "dark")
        player.publish("lamplighter/variable/library.command/set", "go 4 5, place")
        wait_for("status", "lit")
        self.assertEqual(ask("illegal", "up"), {"status": 400, "body": {"error": "A table is in the way."}})
        game = ask("legal", "room 4, go 12 9, seat Z 10 4, go 5 7, place, go 9 3, place")["body"]
        self.assertEqual(game["result"], {"torches": 2, "score": 150, "stars": 4})
        wait_for("total", "250")
        self.assertEqual([message for message in player.heard if '"agree"' in message.payload], [])

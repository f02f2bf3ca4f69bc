"""Lumos, the board game, played on the running program. Its rules are tested by the pack's scenarios."""

import json
import math
import os
import re
import shutil
import unittest

from harness import ROOT, Case, in_own_network, wait_until
from lumos_board_players import Broker, LiveFeed, Player

MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")
needs_mosquitto = unittest.skipUnless(MOSQUITTO and shutil.which("mosquitto_sub"), "needs Mosquitto and its clients")

TOKEN = "a-token-for-the-players"
ADMIN_TOKEN = "a-token-for-the-owner"
WHOLE_SET = [{"kind": kind} for kind in ("prism", "mirror", "mirror", "lens", "lens")]
ADAS_LENS = {"kind": "lens", "x": 0, "y": 0.7, "angle": 90}
# In the second seat's half. Each number has digits that nothing else would have.
BENS_MIRROR = {"kind": "mirror", "x": 0.1357913, "y": -0.6864208, "angle": 77.192837}
BENS_DIGITS = ("1357913", "6864208", "192837")


def house(**parameters):
    return f"packs: {{game: {{use: lumos_board, with: {json.dumps({'reveal_time': '1h', **parameters})}}}}}\n"


def start_game(*players):
    for number, player in enumerate(players):
        player.move("join", name=f"Player {number}")
    players[0].move("start")


class OverRest(Case):
    def test_six_players_play_to_the_end_and_the_arcs_follow_the_light(self):
        server = self.start(house(turns=4))
        players = [Player(server) for _ in range(6)]
        start_game(*players)
        lit = [False] * 60
        while True:
            for player in players:
                # Every other seat is left bare, for direct light. A crowded sector may have no room for the set.
                if players.index(player) % 2:
                    wait_until(lambda: player.attempt("place", pieces=WHOLE_SET).status == 200, "room for the set")
                player.move("ready")
            table = players[0].table()
            self.assertEqual(len(table["reveal"]["pieces"]), 15)
            landed = [trail for trail in table["reveal"]["trails"] if trail["arc"] is not None]
            for trail in sorted(landed, key=lambda trail: trail["deflected"]):
                x, y = trail["points"][-1]
                self.assertAlmostEqual(math.hypot(x, y), 1, places=3)
                off_middle = (math.degrees(math.atan2(y, x)) - 6 * trail["arc"] - 3 + 180) % 360 - 180
                self.assertLess(abs(off_middle), 3.01)
                lit[trail["arc"]] = trail["deflected"]
            self.assertEqual(server.states("game.arcs"), lit)
            self.assertEqual([seat["score"] for seat in table["seats"]],
                             [sum(lit[arc] for arc in range(60) if table["owners"][arc] == seat) for seat in range(6)])
            if table["phase"] == "over":
                break
            for player in players:
                player.move("next")
        scores = server.value("game.scores")
        self.assertEqual({scores[seat] for seat in table["outcome"]["winners"]}, {max(scores)})
        self.assertEqual(server.alerts(), [])

    def test_a_game_survives_a_crash_and_each_key_keeps_its_seat(self):
        server = self.start(house())
        ada, ben = Player(server), Player(server)
        start_game(ada, ben)
        ada.move("place", pieces=[ADAS_LENS])
        ben.move("place", pieces=[BENS_MIRROR])
        ben.move("ready")
        before = ada.table(), ben.table()
        server.kill()

        ada.server = ben.server = self.start()
        self.assertEqual((ada.table(), ben.table()), before)
        self.assert_error(ben.attempt("place", pieces=[]), 400, "This seat is ready")
        self.assert_error(ben.attempt("ready", seat=0), 400, "That seat is not yours.")
        ada.move("ready")
        self.assertEqual(ada.table()["reveal"]["pieces"], [{**ADAS_LENS, "seat": 0}, {**BENS_MIRROR, "seat": 1}])

    def test_in_the_example_only_the_private_layouts_tell_an_admin_of_pieces(self):
        self.house = ROOT / "examples" / "lumos-board"
        server = self.start()
        ada, ben = Player(server), Player(server)
        start_game(ada, ben)
        ben.move("place", pieces=[BENS_MIRROR])
        ben.move("test", pieces=[BENS_MIRROR])
        self.assert_error(ben.attempt("place", pieces=[BENS_MIRROR] * 2), 400, "The mirror overlaps a mirror.")
        self.assert_error(ben.attempt("test", pieces=[BENS_MIRROR] * 3), 400, "of the kind mirror")
        ben.move("ready")

        listed = server.call("variables") + server.call("rules")
        self.assertIn(BENS_DIGITS[0], json.dumps(listed))
        others = [item for item in listed if item["name"] != "game.layouts"]
        stories = [server.call(f"why/{item['name']}?last=50") for item in others]
        self.assertIn("/lumos/place", json.dumps(stories))
        shown = json.dumps([others, stories, server.call("entities"), server.alerts(), server.log])
        for secret in (*BENS_DIGITS, "mirror"):
            self.assertNotIn(secret, shown)


@needs_mosquitto
class WithABroker(Case):
    def start_broker(self):
        broker = Broker(MOSQUITTO, self.folder)
        self.addCleanup(broker.close)
        return broker

    @in_own_network
    def test_the_example_is_played_over_mqtt_alone_and_lights_its_ring(self):
        broker = self.start_broker()
        self.house = ROOT / "examples" / "lumos-ring"
        self.start()
        broker.wait_for("lamplighter/variable/game.phase", "lobby")
        key = "0123456789abcdef" * 2
        for name in ("Ada", "Ben"):
            broker.move(key, "join", name=name)
        owners = broker.move(key, "start")["body"]["owners"]
        self.assertEqual(broker.move(key, "place", pieces=[BENS_MIRROR]),
                         {"status": 400, "body": {"error": "The mirror must lie wholly in your own sector."}})
        self.assertIn("has been silent", broker.move(key, "stand-in", name="Ben")["body"]["error"])

        table = {"phase": "placing", "lit": []}
        for side in (1, -1):
            # Most directions meet one of these, so some arc is soon set.
            bearings = zip(WHOLE_SET, (90, 22, 158, 54, 126), (0.31, 0.52, 0.52, 0.52, 0.52))
            pieces = [{**piece, "x": radius * math.cos(math.radians(angle)), "angle": side * (angle + 180),
                       "y": side * radius * math.sin(math.radians(angle))} for piece, angle, radius in bearings]
            self.assertEqual(broker.move(key, "place", pieces=pieces)["status"], 200)
            broker.move(key, "ready")
        while not any((table := broker.move(key, "next")["body"])["lit"]):
            broker.move(key, "ready")
            broker.move(key, "ready")

        colours = [[("0F0B03", "FFB52E"), ("030C0F", "35C8FF")][seat][lit] for seat, lit in zip(owners, table["lit"])]
        wait_until(lambda: json.loads(broker.latest("wled/lumos/api"))["seg"]["i"] == colours, "the ring's colours")
        for arc, lit in enumerate(table["lit"]):
            broker.wait_for(f"lamplighter/switch/game.arcs.{arc}", "ON" if lit else "OFF")

    @in_own_network
    def test_nothing_that_a_seat_receives_holds_another_seats_pieces_or_the_direction_before_the_reveal(self):
        broker = self.start_broker()
        server = self.start(house() + f"""
adapters: {{broker: {{type: mqtt, url: "mqtt://127.0.0.1:1883", expose: "*", discovery: true}}}}
access:
  tokens:
    players: {{token: {TOKEN}, scope: control}}
    owner: {{token: {ADMIN_TOKEN}, scope: admin}}
""")
        broker.wait_for("lamplighter/variable/game.phase", "lobby")
        ada, ben = Player(server, TOKEN), Player(server, TOKEN)
        admin = Player(server, ADMIN_TOKEN)
        rules, variables = ([item["name"] for item in admin.request("GET", route).json]
                            for route in ("rules", "variables"))
        names = ["game.arcs.0", *variables, *rules]
        self.assertLessEqual({"game.layouts", "game.reveal"}, set(names))
        topics = ["entities", "variables", "rules", "alerts", "packs", "feeds:game", *(f"rule:{n}" for n in rules)]
        live = LiveFeed(ada, topics)
        self.addCleanup(live.close)

        start_game(ada, ben)
        ada.move("place", pieces=[ADAS_LENS])
        ben.move("place", pieces=[BENS_MIRROR])
        ben.move("test", direction=270)
        self.assert_error(ben.attempt("place", pieces=[BENS_MIRROR, BENS_MIRROR]), 400, "overlaps")
        ben.move("ready")
        live.wait_for_table(lambda table: any(seat["ready"] for seat in table["seats"]))

        def all_that_ada_can_get():
            """Asks on every channel, and gives the text of all that has come on each since the start."""
            for move in ("test", "place", "ready", "leave"):
                self.assertEqual(ada.attempt(move, seat=1, pieces=[]).status, 400)
                self.assertEqual(broker.move(ada.key, move, seat=1, pieces=[])["status"], 400)
            broker.move(ada.key, "back")
            # The program's own list of routes, so that one which is added later is tried too.
            for route, methods in ada.request("GET", "openapi.json").json["paths"].items():
                if "get" in methods and "post" not in methods:
                    for name in names if "{" in route else [""]:
                        ada.request("GET", "/api/v1" + re.sub(r"\{\w+\}", name, route))
            ada.request("GET", "/metrics")
            self.assertIn(ada.request("POST", "rule/game.reveal/run").status, (403, 404))
            ada.request("POST", "eval", {"expr": "game.layouts"})
            ada.table()
            late = LiveFeed(ada, topics)
            late.close()
            return {"rest": "\n".join(ada.replies), "live": json.dumps(live.messages + late.messages),
                    "mqtt": repr(broker.heard)}

        before = all_that_ada_can_get()
        self.assertGreater(len(ada.replies), 50)
        for channel, text in before.items():
            for secret in (*BENS_DIGITS, ben.key):
                self.assertNotIn(secret, text, channel)
            self.assertNotRegex(text, r'"direction"\s*:\s*\d', channel)

        # Her own test beam would come back off Ben's mirror, if it were traced through his sector.
        back_across = ada.move("test", pieces=[{**ADAS_LENS, "kind": "mirror"}])
        self.assertEqual({len(trail["points"]) for trail in back_across["trails"]}, {3})

        # The same search does find the mirror on every channel once it is revealed.
        ada.replies.clear()
        ada.move("ready")
        live.wait_for_table(lambda table: table["reveal"])
        for channel, text in all_that_ada_can_get().items():
            for digits in BENS_DIGITS:
                self.assertIn(digits, text, channel)
            self.assertRegex(text, r'"direction"\s*:\s*\d', channel)

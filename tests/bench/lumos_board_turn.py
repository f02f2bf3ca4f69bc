#!/usr/bin/env python3
"""Prints the processor time that the server spends on a six-player turn of Lumos, the board game.

    lumos_board_turn.py PROGRAM [--turns 300]

Six people play over REST, each with the whole set of pieces, thrown anew each turn. A turn's cost is the time of all
the server's threads from the last `ready` until its answer: drawing the direction, tracing, the arcs, the score and
saving. Then one person plays five adept bots, and the cost of a turn includes their thinking. It fails if a turn of
the six people takes 50 ms.
"""

import argparse
import os
import pathlib
import statistics
import sys
import tempfile

TARGET_MS = 50
WHOLE_SET = [{"kind": kind} for kind in ("prism", "mirror", "mirror", "lens", "lens")]


def processor_ms(server):
    threads = pathlib.Path(f"/proc/{server.process.pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e6


def go_on(players):
    is_over = players[0].table()["phase"] == "over"
    for player in players[:1] if is_over else players:
        player.move("new" if is_over else "next")
    if is_over:
        players[0].move("start")


def turn_of_people(server, players):
    for player in players:
        while player.attempt("place", pieces=WHOLE_SET).status != 200:
            pass
    for player in players[:-1]:
        player.move("ready")
    before = processor_ms(server)
    players[-1].move("ready")
    cost = processor_ms(server) - before
    go_on(players)
    return cost


def turn_with_bots(server, player, live):
    """Waits on the live feed, since asking again and again would cost time too."""
    before = processor_ms(server)
    live.messages.clear()
    turn = player.move("ready")["turn"]
    live.wait_for_table(lambda table: table["turn"] == turn and table["reveal"])
    cost = processor_ms(server) - before
    go_on([player])
    return cost


def report(title, costs):
    print(f"{title}: median {statistics.median(costs):.1f} ms, worst {max(costs):.1f} ms, of {len(costs)} turns")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--turns", type=int, default=300)
    options = parser.parse_args()
    os.environ["LAMPLIGHTER"] = options.program
    sys.path.append(str(pathlib.Path(__file__).resolve().parents[1] / "e2e"))
    from harness import Server
    from lumos_board_players import LiveFeed, Player

    with tempfile.TemporaryDirectory() as name:
        house = pathlib.Path(name, "house.yaml")
        house.write_text("packs: {game: {use: lumos_board, with: {reveal_time: 1h}}}")
        server = Server([house, "--data", pathlib.Path(name, "data"), "--listen", "127.0.0.1:0"])
        try:
            server.wait_for_port()
            players = [Player(server) for _ in range(6)]
            for number, player in enumerate(players):
                player.move("join", name=f"Player {number}")
            players[0].move("start")
            costs = [turn_of_people(server, players) for _ in range(options.turns)]
            report("six people, from the last ready", costs)

            for player in players[1:]:
                player.move("leave")
            live = LiveFeed(players[0], ["feeds:game"])
            report("with five bots' thinking", [turn_with_bots(server, players[0], live) for _ in range(40)])
            live.close()
        finally:
            server.stop()
    return 0 if max(costs) < TARGET_MS else 1


if __name__ == "__main__":
    sys.exit(main())

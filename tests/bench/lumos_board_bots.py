#!/usr/bin/env python3
"""Plays seeded games of Lumos, the board game, between one adept bot and novices, who place at random.

    lumos_board_bots.py PROGRAM [--games 200] [--seats 2 3 4 5 6]

It prints a row for each number of seats. Game n has the seed n, so the figures are the same on every run. It fails
unless the adept's lead in arcs is more than three standard errors.
"""

import argparse
import json
import os
import pathlib
import re
import statistics
import subprocess
import sys
import tempfile

ROOT = pathlib.Path(__file__).resolve().parents[2]


def scenario(seed, levels):
    def move(name, **body):
        return {"request": {"path": f"/lumos/{name}", "method": "POST", "viewer": "host", "body": body}}

    return {"name": f"game {seed}", "seed": seed, "steps": [
        *(move("bot", level=level) for level in levels), move("start"), {"advance": "1h"},
        {"show": "merge(game.outcome, {scores: game.scores})"}]}


def play(program, games, levels):
    """The `winners`, `by` and `scores` of each game."""
    with tempfile.TemporaryDirectory() as name:
        pathlib.Path(name, "house.yaml").write_text("packs: {game: lumos_board}")
        scenarios = [scenario(seed, levels) for seed in range(1, games + 1)]
        pathlib.Path(name, "games.test.yaml").write_text(json.dumps({"scenarios": scenarios}, indent=1))
        output = subprocess.run([program, "test", name], env={**os.environ, "LAMPLIGHTER_PACKS": str(ROOT / "rules")},
                                stdout=subprocess.PIPE, text=True, check=True).stdout
    results = [json.loads(found) for found in re.findall(r'\{"winners".*\}', output)]
    if len(results) != games:
        sys.exit(f"expected {games} results in:\n{output}")
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seats", type=int, nargs="+", choices=range(2, 7), default=[2, 3, 4, 5, 6])
    options = parser.parse_args()

    print("seats  adept wins  fair share  lead in arcs  won with all arcs  draws")
    is_better = True
    for seats in options.seats:
        games = play(options.program, options.games, ["adept"] + ["novice"] * (seats - 1))
        leads = [game["scores"][0] - statistics.mean(game["scores"][1:]) for game in games]
        lead, error = statistics.mean(leads), statistics.stdev(leads) / len(leads) ** 0.5
        wins = statistics.mean(game["winners"] == [0] for game in games)
        freed = statistics.mean(game["by"] == "all arcs" for game in games)
        draws = statistics.mean(len(game["winners"]) > 1 for game in games)
        print(f"{seats:5}  {wins:10.0%}  {1 / seats:10.0%}  {lead:6.1f} ± {error:.1f}  {freed:17.0%}  {draws:5.0%}",
              flush=True)
        is_better &= lead > 3 * error
    return 0 if is_better else 1


if __name__ == "__main__":
    sys.exit(main())

"""Checks `lamplighter verify` from outside, on random houses: attacks each proof, and plays each counterexample.

Exits with status 1 on a false proof, a BROKEN whose scenario does not fail, a crash, or a fault of the generator.
"""

import argparse
import collections
import concurrent.futures
import functools
import pathlib
import sys
import textwrap

from program import FOR_RESTARTS
from trial import ALSO_BROKEN, FAILURES, OVERLAP, PLAYED, SAMPLED, Outcome, Settings, try_house

ROWS = ("houses", "proved", FOR_RESTARTS, "broken", "undecided", PLAYED, *FAILURES, OVERLAP, SAMPLED, ALSO_BROKEN)
PROGRESS_EVERY = 500


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=pathlib.Path, required=True)
    parser.add_argument("--houses", type=int, required=True, help="how many")
    parser.add_argument("--first", type=int, default=1, metavar="SEED", help="the number of the first house")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--budget", default="2s", help="for verify, on each house")
    parser.add_argument("--effort", type=float, default=1, help="multiplies the size of the attack")
    parser.add_argument("--sample", type=int, default=4, metavar="N", help="attacks one in N of the BROKEN houses")
    parser.add_argument("--keep", type=pathlib.Path, metavar="DIR", help="saves each finding in DIR/NUMBER")
    return parser.parse_args()


def report(outcome: Outcome, keep: pathlib.Path | None) -> None:
    print(f"house {outcome.number} ({outcome.design}) is among the {outcome.finding}", flush=True)
    if outcome.detail:
        print(textwrap.indent(outcome.detail.rstrip(), "    "), flush=True)
    if keep:
        folder = keep / str(outcome.number)
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in outcome.files.items():
            (folder / name).write_text(text, encoding="utf-8")


def main() -> int:
    options = arguments()
    settings = Settings(options.program.resolve(), options.budget, options.effort, options.sample)
    numbers = range(options.first, options.first + options.houses)
    tally: collections.Counter[str] = collections.Counter()
    with concurrent.futures.ProcessPoolExecutor(options.jobs) as pool:
        for outcome in pool.map(functools.partial(try_house, settings), numbers):
            tally.update(outcome.tally, houses=1)
            if outcome.finding:
                report(outcome, options.keep)
            if tally["houses"] % PROGRESS_EVERY == 0:
                print(f"{tally['houses']} of {options.houses} houses", file=sys.stderr)
    for row in ROWS:
        print(f"{tally[row]:9}  {row}")
    return 1 if any(tally[failure] for failure in FAILURES) else 0


if __name__ == "__main__":
    sys.exit(main())

"""Floods a varied house with readings through Mosquitto, while it is reloaded, written to, questioned and watched, the
broker is killed, and clients stall or vanish. All of it is in a network that has only loopback.

It fails, with status 1, if a reading is lost outside an outage, a request goes unanswered, a constraint is broken, a
sanitizer speaks, the server does not stop cleanly, or its memory, descriptors or data keep growing. The seed fixes what
is sent, but not how the threads interleave.
"""

import argparse
import os
import pathlib
import random
import sys
import tempfile

TESTS = pathlib.Path(__file__).resolve().parent.parent
FEWEST_EVENTS = 4_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", type=pathlib.Path, required=True, metavar="PATH")
    parser.add_argument("--events", type=int, default=10_000_000, metavar="N", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=random.randrange(2**32), metavar="S")
    parser.add_argument("--no-memory-check", action="store_true",
                        help="for sanitizer builds, and for runs too short to fill the caches")
    options = parser.parse_args()
    if options.events < FEWEST_EVENTS:
        parser.error(f"--events must be at least {FEWEST_EVENTS}")
    if not options.program.is_file():
        parser.error(f"{options.program} has not been built")

    # The test kit reads this as it is imported.
    os.environ["LAMPLIGHTER"] = str(options.program)
    sys.path += [str(TESTS / "e2e"), str(TESTS / "bench")]
    from trial import Trial

    print(f"Seed {options.seed}", flush=True)
    with tempfile.TemporaryDirectory(prefix="lamplighter-soak-") as folder:
        try:
            Trial(pathlib.Path(folder), options.events, options.seed).run(not options.no_memory_check)
        except AssertionError as fault:
            sys.exit(f"The soak failed, with seed {options.seed}: {fault}")
    print("The soak passed.")


if __name__ == "__main__":
    main()

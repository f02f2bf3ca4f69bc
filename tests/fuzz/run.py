"""Runs the fuzz targets: under libFuzzer for some time each, or with --replay, once on their seeds and past finds."""

import argparse
import os
import pathlib
import re
import subprocess
import sys

from seeds import ROOT, TARGETS

FINDS = ROOT / "tests/fuzz/finds"


def lay_out(target: str, work: pathlib.Path) -> list[pathlib.Path]:
    """Writes the seeds and the dictionary, and returns the files to begin with."""
    make_seeds, sources = TARGETS[target]
    folder = work / target / "corpus"
    folder.mkdir(parents=True, exist_ok=True)
    files = []
    for number, seed in enumerate(make_seeds()):
        files.append(folder / f"seed-{number}")
        files[-1].write_bytes(seed.encode(errors="replace"))
    for find in sorted(FINDS.glob(f"{target}-*")):
        files.append(folder / find.name)
        files[-1].write_bytes(find.read_bytes())
    text = "".join(path.read_text() for path in (ROOT / sources).glob("*.cpp"))
    words = set(re.findall(r'"([\w:/.$+-]{2,40})"', text, re.ASCII)) | {"1e308", "-1", "null", "4294967296", "${{ }}"}
    (work / target / "words").write_text("".join(f'"{word}"\n' for word in sorted(words)))
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--program", type=pathlib.Path, required=True)
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--replay", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}")
    work = options.program.resolve().parent / "fuzz"
    failed = []
    for target in options.targets or TARGETS:
        files, home = lay_out(target, work), work / target
        arguments = files if options.replay else [
            home / "corpus", f"-dict={home}/words", f"-artifact_prefix={home}/", f"-max_total_time={options.seconds}",
            "-max_len=8192", "-timeout=20", "-print_final_stats=1"]
        with (home / "log").open("w") as log:
            done = subprocess.run([options.program, *arguments], stderr=log,
                                  env={**os.environ, "LAMPLIGHTER_FUZZ_TARGET": target})
        report = (home / "log").read_text(errors="replace").splitlines()
        if done.returncode != 0:
            failed.append(target)
            print(f"{target}: FAILED; see {home}/log", *report[-40:], sep="\n", flush=True)
        else:
            summary = [line for line in report if "DONE" in line] or [f"{len(files)} inputs"]
            print(f"{target}: {summary[-1]}", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

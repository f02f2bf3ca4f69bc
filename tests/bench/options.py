"""The command line of compare.py."""

import argparse
import dataclasses
import os
import pathlib
from collections.abc import Callable, Sequence

PARTS = ("mqtt", "writes", "core", "idle", "growth", "scaling", "wear")
ENGINES = ("lamplighter", "floor", "node-red", "home-assistant")


@dataclasses.dataclass
class Options:
    program: pathlib.Path
    tools: pathlib.Path
    only: list[str]
    engines: list[str]
    rules: list[int] | None
    rounds: int
    seconds: float
    core: int
    scratch: pathlib.Path | None
    lexpjs: pathlib.Path | None
    json: pathlib.Path | None


def _some_of(choices: Sequence[str]) -> Callable[[str], list[str]]:
    def names(text: str) -> list[str]:
        if unknown := [name for name in text.split(",") if name not in choices]:
            raise argparse.ArgumentTypeError(f"{unknown[0]!r} is none of {', '.join(choices)}")
        return [name for name in choices if name in text.split(",")]

    return names


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def counts(text: str) -> list[int]:
    return sorted({count(each) for each in text.split(",")})


def _path(text: str) -> pathlib.Path:
    return pathlib.Path(text).resolve()


def parse(description: str | None) -> Options:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--program", type=_path, required=True, metavar="PATH", help="lamplighter, from a release build")
    add("--tools", type=_path, required=True, metavar="DIR", help="the folder of mqtt_load, mqtt_floor and benchmarks")
    add("--only", type=_some_of(PARTS), default=list(PARTS), metavar="ROWS", help=f"some of {','.join(PARTS)}")
    add("--engines", type=_some_of(ENGINES), default=list(ENGINES), metavar="LIST", help=f"some of {','.join(ENGINES)}")
    add("--rules", type=counts, metavar="LIST",
        help="sizes of house; by default 100,1000,10000 for mqtt and 1000,10000,100000 for growth")
    add("--rounds", type=count, default=3, metavar="N", help="how often each is measured (default: %(default)s)")
    add("--seconds", type=float, default=2, metavar="S", help="the length of a timed phase (default: %(default)s)")
    add("--core", type=int, choices=sorted(os.sched_getaffinity(0)), default=max(os.sched_getaffinity(0)), metavar="N",
        help="the core that everything is pinned to (default: the last)")
    add("--scratch", type=_path, metavar="DIR", help="a folder on a real disk (default: the cache of the peers)")
    add("--lexpjs", type=_path, metavar="FILE", help="lexp.js from a checkout of lexpjs, to time it too")
    add("--json", type=_path, metavar="FILE", help="also write every sample there")
    options = Options(**vars(parser.parse_args()))
    if not options.program.is_file():
        parser.error(f"{options.program} has not been built")
    if not 0 < options.seconds <= 60:
        parser.error("--seconds must be above 0 and at most 60")
    return options

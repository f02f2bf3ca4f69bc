"""Makes the slips that people make, one at a time, in the example homes, and counts those that `check` reports.

Each place where a slip fits gets one, and the seed picks among its spellings. A slip is

  caught     if `check` gives an error or a warning that the house did not have;
  missed     if it does not, and the house's scenarios then fail;
  unnoticed  if they pass, although the house may now do something else;
  harmless   if they pass, and the house plainly means what it did: see is_harmless().

Descriptions, labels and the words of messages are left alone. No hub is asked, so a slip in one of its ids, which
is for `check --online` to find, counts against the checker here.
"""

import argparse
import collections
import concurrent.futures
import dataclasses
import os
import pathlib
import random
import re
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator, Sequence

ROOT = pathlib.Path(__file__).resolve().parents[2]
GAMES = ("lights-out", "lumos-", "maze")
OUTCOMES = ("caught", "missed", "unnoticed", "harmless")
# Any reader of YAML with a table of keys catches most of these.
EASY_KINDS = ("misspelt key", "missing YAML quote", "YAML layout")

EXPRESSION_KEYS = set("when if test until after never expr select all any one not while for_each script becomes value "
                      "command wait mean change rate integral time_in".split())
FREE_TEXT_KEYS = set("description name unit message title notify log reason".split())
FOREIGN_KEYS = set("url topic command_topic mqtt tasmota shelly service call".split())
SECTIONS = set("adapters devices switches variables constants conditions groups rules invariants routines functions "
               "packs".split())

QUOTED = r'''"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*\''''
IN_BRACES = re.compile(QUOTED + r"|[\[\]{},]|#.*|(?! )(?:[^\s,\[\]{}:]|:(?![\s,\]}])| +(?=[^\s,\]}#]))+")
IN_A_LINE = re.compile(QUOTED + r"|[^\s#](?:\S| +(?=[^\s#]))*")
LINE_START = re.compile(r"^( *(?:- +)*)(?=[^\s#])(?:([\w.>-]+):(?: +|$))?", re.MULTILINE)
SUBSTITUTION = re.compile(r"\$\{\{ *(.*?) *\}\}")
WORD = re.compile(r"(?<![\w!])[A-Za-z]\w+")
NAME = r"(?<![\w.])[a-z_][\w.]*"


@dataclasses.dataclass(frozen=True)
class Scalar:
    """A key or a value as it is written, with any quotes. `path` has the keys above it."""

    start: int
    text: str
    path: tuple[str, ...]
    is_key: bool = False

    @property
    def quote(self) -> str:
        return self.text[0] if self.text[0] in "'\"" else ""

    @property
    def bare(self) -> str:
        return self.text[1:-1] if self.quote else self.text

    def is_under(self, *keys: str) -> bool:
        return bool(set(keys) & set(self.path))


def scan_braces(text: str, at: int, path: tuple[str, ...], found: list[Scalar]) -> int:
    """Adds the scalars of the `[...]` or `{...}` that starts at `at`, and returns its end."""
    keys: list[str] = []
    for token in IN_BRACES.finditer(text, at):
        if token[0] in ("[", "{"):
            keys.append("")
        elif token[0] in ("]", "}"):
            keys.pop()
        elif token[0] == ",":
            keys[-1] = ""
        elif not token[0].startswith("#"):
            is_key = text.startswith(":", token.end())
            found.append(Scalar(token.start(), token[0], path + tuple(filter(None, keys)), is_key))
            keys[-1] = token[0] if is_key else keys[-1]
        if not keys:
            return token.end()
    raise ValueError(f"a bracket under {'.'.join(path)} is not closed")


def scalars_of(text: str) -> list[Scalar]:
    """Reads as much of YAML as the examples use."""
    found: list[Scalar] = []
    above: list[tuple[int, str]] = []
    at = 0
    while line := LINE_START.search(text, at):
        depth = len(line[1])
        above = [each for each in above if each[0] < depth]
        if line[2]:
            found.append(Scalar(line.start(2), line[2], tuple(key for _, key in above), is_key=True))
            above.append((depth, line[2]))
        path, at = tuple(key for _, key in above), line.end()
        if text.startswith(("[", "{"), at):
            at = scan_braces(text, at, path, found)
        elif block := re.compile(rf"[|>]-?\n +(.*(?:\n+ {{{depth + 1},}}.*)*)").match(text, at):
            found.append(Scalar(block.start(1), block[1], path))
            at = block.end()
        elif value := IN_A_LINE.match(text, at):
            found.append(Scalar(at, value[0], path))
            at = value.end()
    return found


@dataclasses.dataclass(frozen=True)
class Piece:
    """A stretch of a scalar. Its role is key, expression, text for people, or value."""

    role: str
    start: int
    text: str
    scalar: Scalar


def pieces_of(scalar: Scalar) -> Iterator[Piece]:
    start, text = scalar.start + len(scalar.quote), scalar.bare
    if scalar.is_key:
        yield Piece("key", start, text, scalar)
    elif scalar.path[-1] in EXPRESSION_KEYS or scalar.path[-2:-1] in (("conditions",), ("let",)):
        yield Piece("expression", start, text, scalar)
    else:
        is_free = scalar.path[-1] in FREE_TEXT_KEYS or (scalar.path[-1] == "payload" and " " in text)
        blanked = SUBSTITUTION.sub(lambda found: "\0" * len(found[0]), text)
        yield Piece("text" if is_free else "value", start, blanked, scalar)
        for found in SUBSTITUTION.finditer(text):
            yield Piece("expression", start + found.start(1), found[1], scalar)


# A kind of slip, the roles of the pieces that it is made in, what is right, and the ways to get that wrong.
# The role `scalar` is a whole value with its quotes, and `line` a line that is no comment.
HABITS: list[tuple[str, str, str, list[str]]] = [
    ("missing unit", "value expression", r"(?:\b(\d+)|(?<=\0))(?:ms|[smhd])\b", [r"\1"]),
    ("unit spelt otherwise", "value expression", r"\b(\d+)m\b", [r"\1min", r"\1mn", r"\1M", r"\1 mins", r"\1mm"]),
    ("unit spelt otherwise", "value expression", r"\b(\d+)s\b", [r"\1sec", r"\1sek", r"\1S", r"\1 secs", r"\1ss"]),
    ("unit spelt otherwise", "value expression", r"\b(\d+)h\b", [r"\1hr", r"\1std", r"\1H", r"\1 hrs", r"\1hh"]),
    ("another unit", "value expression", r"\b(\d+)m\b", [r"\1s", r"\1ms", r"\1h"]),
    ("another unit", "value expression", r"\b(\d+)(?:s|h)\b", [r"\1m"]),
    ("another unit", "value expression", r"\b(\d+)ms\b", [r"\1m", r"\1s"]),
    ("unit on a number", "expression", r"(?:[<>]=? |\? |: )\d+(?:\.\d+)?\b", [r"\g<0>%", r"\g<0>W", r"\g<0> °C"]),
    ("unit on a number", "value", r"^\d+(?:\.\d+)?$", [r"\g<0>%", r"\g<0>W", r"\g<0> °C"]),
    ("separator in a number", "value expression", r"(?<![\w.])(\d+)\.(\d+)(?![\w.])", [r"\1,\2"]),
    ("separator in a number", "value expression", r"(?<![\w.:-])(\d+)(\d{3})\b", [r"\1,\2", r"\1.\2", r"\1 \2"]),
    ("separator in a number", "expression", r"[<>]=? \d{1,3}(?![\w.])", [r"\g<0>,5"]),
    ("separator in a time", "value", r"\b0?(\d+):(\d\d)\b", [r"\1.\2", r"\1,\2", r"\1\2", r"\1h\2", r"\1;\2"]),
    ("separator in a time", "value", r"\b(\d\d)-(\d\d)\b", [r"\2.\1", r"\1/\2"]),
    ("separator in a time", "value", r"\.\.", ["-", " - ", " to ", "..."]),
    ("separator of tests or items", "expression", r" and ", [", ", "; ", " & ", " ", " + "]),
    ("separator of tests or items", "expression", r" or ", [", ", " | ", " / "]),
    ("separator of tests or items", "line", r", (?=[^\[\]{}\"']*\])", [" ", "; ", " and "]),
    ("separator in a name", "value", r"^(\w+)>", [r"\1.", r"\1:", r"\1/", r"\1->"]),
    ("separator in a name", "value expression", r"(?<![^\s(])([a-z]+)_(?=[a-z])", [r"\1-", r"\1 ", r"\1."]),
    ("missing YAML quote", "scalar", r"^(['\"])(.*)\1$", [r"\2"]),
    ("missing YAML quote", "scalar", r"^(['\"])(.*)\1$", [r"\1\2", r"\2\1"]),
    ("missing quote in an expression", "expression", r"(['\"])(.*?)\1", [r"\2"]),
    ("missing quote in an expression", "expression", r"(['\"])(.*?)\1", [r"\1\2", r"\2\1"]),
    ("missing ${{ }}", "scalar", SUBSTITUTION.pattern, [r"\1"]),
    ("missing $ or brace", "scalar", SUBSTITUTION.pattern, [r"{{ \1 }}"]),
    ("missing $ or brace", "scalar", SUBSTITUTION.pattern, [r"${ \1 }", r"${{ \1 }", r"${ \1 }}", r"$\1", r"{\1}"]),
    ("= for ==, and the like", "expression", r" == ", [" = "]),
    ("= for ==, and the like", "expression", r" = ", [" == "]),
    ("= for ==, and the like", "expression", r" != ", [" =! ", " not "]),
    ("= for ==, and the like", "expression", r" ([<>])=? ", [r" =\1 ", r" \1\1 "]),
    ("Jinja habit", "expression", rf"({NAME})( [<>]=? \d)",
     [r"\1 | float\2", r"\1 | int(0)\2", r"states('\1') | float(0)\2", r"states.\1.state\2"]),
    ("Jinja habit", "expression", rf"({NAME}) == (\"\w+\")", [r"is_state('\1', \2)", r"\1 in [\2]", r"\1 is \2"]),
    ("Jinja habit", "expression", r"\bnot (\w+)\b(?![.(])",
     [r"is_state('\1', 'off')", r"\1 == False", r"not \1 == 'on'", r"\1 is false"]),
    ("Jinja habit", "expression", r"\b(\w+)\.(battery|power|rating|needs|humidity|name)\b",
     [r"state_attr('\1', '\2')", r"\1.attributes.\2"]),
    ("Jinja habit", "expression", r"\blen\((\w+)\)", [r"\1 | length", r"\1 | count", r"\1.length"]),
    ("Jinja habit", "expression", r"\bjoin\((\w+), (\".*?\")\)", [r"\1 | join(\2)", r"\2.join(\1)"]),
    ("Jinja habit", "expression", r"^(\w+) \? (\w+) : (\w+)$", [r"\2 if \1 else \3", r"iif(\1, \2, \3)"]),
    ("Jinja habit", "expression", r"\btrigger\.value\b", ["trigger.to_state.state", "trigger.state"]),
    ("Jinja habit", "expression", r"\.(changed|reported)_at\b", [".last_changed", ".last_updated"]),
    ("Jinja habit", "expression", r"\.name\b", [".friendly_name"]),
    ("Jinja habit", "expression", r"\btime\(\)", ["now()"]),
    ("Jinja habit", "expression", r"\bnull\b", ["none", "None"]),
    ("Jinja habit", "expression", r" \+ (?=\")", [" ~ "]),
    ("Jinja habit", "test", r"^[^\n']+$", [r"'{{ \g<0> }}'"]),
    ("YAML layout", "line", r"^  ( *\S)", [r"\1", r"    \1", r" \1"]),
    ("YAML layout", "line", r"^( *)- ", [r"\1", r"\1-", r"\1  "]),
    ("YAML layout", "line", r"(?<=\w): (?=\S)", [":", " ", " = "]),
]


@dataclasses.dataclass(frozen=True)
class Slip:
    kind: str
    file: pathlib.Path
    piece: Piece
    start: int
    right: str
    wrong: str

    def made_in(self, text: str) -> str:
        return text[:self.start] + self.wrong + text[self.start + len(self.right):]

    def __str__(self) -> str:
        text = self.file.read_text(encoding="utf-8")
        row = text.count("\n", 0, self.start)
        line = " ".join(self.made_in(text).splitlines()[row].split())
        return f"{self.file.parent.name}/{self.file.name}:{row + 1}: {self.right!r} as {self.wrong!r} in: {line}"


def misspellings_of(word: str, generator: random.Random) -> list[str]:
    """With a letter dropped, doubled or swapped with the next, and with the first in the other case."""
    at = generator.choice([at for at, letter in enumerate(word) if letter.isalpha()])
    pair = min(at, len(word) - 2)
    swapped = word[:pair] + word[pair + 1] + word[pair] + word[pair + 2:]
    spellings = [word[:at] + word[at + 1:], word[:at] + word[at:at + 1] + word[at:], swapped,
                 word[0].swapcase() + word[1:]]
    return [each for each in spellings if each != word]


def is_definition(scalar: Scalar) -> bool:
    if not scalar.is_key:
        return scalar.path[-1] in ("as", "result")
    return bool(scalar.path) and (scalar.path[-1] == "let" or (len(scalar.path) == 1 and scalar.path[0] in SECTIONS))


def kind_of_word(piece: Piece, word: re.Match[str], names: set[str]) -> str:
    scalar, before = piece.scalar, piece.text[:word.start()]
    if piece.role == "expression":
        if before.count('"') % 2 or before.count("'") % 2:
            return "misspelt word or option"
        return "misspelt attribute" if before.endswith(".") else "misspelt name"
    is_foreign = piece.role == "value" and (scalar.path[-1] in FOREIGN_KEYS or ">" in before)
    if is_foreign or scalar.is_under("data", "payload"):
        return "misspelt id, topic or address"
    if piece.role == "value":
        return "misspelt name" if word[0] in names or before.endswith(".") else "misspelt word or option"
    if is_definition(scalar) or scalar.path[-1:] in (("set",), ("keep",), ("inputs",), ("given",)):
        return "misspelt name"
    return "misspelt attribute" if scalar.is_under("attributes", "initial", "set") else "misspelt key"


def slips_in(file: pathlib.Path, names: set[str], generator: random.Random) -> Iterator[Slip]:
    text = file.read_text(encoding="utf-8")
    scalars = scalars_of(text)
    pieces = [piece for scalar in scalars for piece in pieces_of(scalar)]
    for piece in pieces:
        for word in WORD.finditer(piece.text) if piece.role != "text" else ():
            wrong = generator.choice(misspellings_of(word[0], generator))
            yield Slip(kind_of_word(piece, word, names), file, piece, piece.start + word.start(), word[0], wrong)
    pieces += [dataclasses.replace(each, role="test") for each in pieces
               if each.role == "expression" and each.text == each.scalar.text and each.scalar.is_under("when", "if")]
    pieces += [Piece("scalar", each.start, each.text, each) for each in scalars
               if not each.is_key and each.path[-1] != "description"]
    pieces += [Piece("line", line.start(), line[0], Scalar(line.start(), line[0], ()))
               for line in re.finditer(r"(?m)^ *[^\s#][^#\n]*", text)]
    within_scalars = {at for each in scalars for at in range(each.start + 1, each.start + len(each.text))}
    for kind, roles, pattern, spellings in HABITS:
        for piece in (each for each in pieces if each.role in roles.split()):
            for found in re.finditer(pattern, piece.text):
                wrong = found.expand(generator.choice(spellings))
                if piece.role != "line" or piece.start + found.start() not in within_scalars:
                    yield Slip(kind, file, piece, piece.start + found.start(), found[0], wrong)


def homes() -> list[pathlib.Path]:
    folders = sorted(path.parent for path in (ROOT / "examples").rglob("house.test.yaml"))
    return [folder for folder in folders if not folder.relative_to(ROOT / "examples").parts[0].startswith(GAMES)]


def slips_of(home: pathlib.Path, seed: int) -> list[Slip]:
    files = [file for file in sorted(home.glob("*.yaml")) if not file.name.endswith((".test.yaml", "secrets.yaml"))]
    names = {scalar.text for file in files for scalar in scalars_of(file.read_text(encoding="utf-8"))
             if is_definition(scalar)}
    generator = random.Random(f"{seed} {home.relative_to(ROOT)}")
    return [slip for file in files for slip in slips_in(file, names, generator)]


def outline_of(text: str) -> list[tuple[tuple[str, ...], list[str]]]:
    return [(scalar.path, scalar.bare.split()) for scalar in scalars_of(text)]


def is_harmless(slip: Slip) -> bool:
    """For a slip that passes both `check` and the scenarios."""
    scalar, text = slip.piece.scalar, slip.file.read_text(encoding="utf-8")
    if scalar.is_key and scalar.path in (("rules",), ("invariants",), ("groups",), ("packs",), ("adapters",)):
        return True  # Nothing refers to this name, or it would be unknown there.
    if slip.kind in ("YAML layout", "missing YAML quote"):
        return outline_of(slip.made_in(text)) == outline_of(text)
    if slip.kind == "missing ${{ }}":
        return scalar.path[-1] in ("turn_on", "turn_off", "at", "between")  # These take a bare expression too.
    is_caseless = slip.right in ("true", "false", "sunrise", "sunset") or scalar.path[-1:] == ("url",)
    return is_caseless and slip.wrong.lower() == slip.right


class Judge:
    def __init__(self, program: pathlib.Path, folders: Sequence[pathlib.Path]) -> None:
        self._program = program
        self._known = {home: self._findings(home) for home in folders}

    def _run(self, command: str, house: pathlib.Path) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([self._program, command, house], capture_output=True, encoding="utf-8", timeout=120,
                              env={**os.environ, "LAMPLIGHTER_PACKS": str(ROOT / "rules")})
        if done.returncode not in (0, 1):
            raise RuntimeError(f"`{command}` ended with {done.returncode}:\n{done.stderr}")
        return done

    def _findings(self, house: pathlib.Path) -> set[str]:
        return set(re.findall(r"(?m)^\S+ ((?:error|warning): .*)$", self._run("check", house).stderr))

    def passes(self, house: pathlib.Path) -> bool:
        return self._run("test", house).returncode == 0

    def outcome_of(self, slip: Slip) -> str:
        with tempfile.TemporaryDirectory(prefix="lamplighter-") as scratch:
            house = pathlib.Path(scratch, "house")
            shutil.copytree(slip.file.parent, house)
            (house / slip.file.name).write_text(slip.made_in(slip.file.read_text(encoding="utf-8")), encoding="utf-8")
            if self._findings(house) - self._known[slip.file.parent]:
                return "caught"
            return "missed" if not self.passes(house) else "harmless" if is_harmless(slip) else "unnoticed"


def shares_of(counts: collections.Counter[str]) -> tuple[float, float]:
    """The share caught: of those that the scenarios could tell, and of all that may do harm."""
    caught, missed, unnoticed = (counts[each] for each in OUTCOMES[:3])
    return (caught / (caught + missed) if caught + missed else 1,
            caught / (caught + missed + unnoticed) if caught + missed + unnoticed else 1)


def report(results: Sequence[tuple[Slip, str]], listed: Sequence[str]) -> None:
    kinds: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for slip, outcome in sorted(results, key=lambda result: result[0].kind):
        kinds[slip.kind][outcome] += 1
    for outcome in listed:
        for kind in kinds:
            if found := [str(slip) for slip, own in results if (slip.kind, own) == (kind, outcome)]:
                print(f"{outcome}: {kind}", *found, sep="\n  ", end="\n\n")
    rows = {**kinds, "all": sum(kinds.values(), collections.Counter()),
            "all but keys and YAML": sum((kinds[kind] for kind in kinds if kind not in EASY_KINDS),
                                         collections.Counter())}
    print(f"{'':32}", *(f"{each:>9}" for each in (*OUTCOMES, "share", "at worst")))
    for name, counts in rows.items():
        print(f"{name:32}", *(f"{counts[each]:9}" for each in OUTCOMES),
              *(f"{share:9.1%}" for share in shares_of(counts)))
    means = (statistics.mean(column) for column in zip(*map(shares_of, kinds.values())))
    print(f"{'mean of the kinds':72}", *(f"{mean:9.1%}" for mean in means))
    print("\nThe share is of the caught and the missed. At worst, the unnoticed count as missed too.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--program", type=pathlib.Path, required=True, metavar="PATH", help="lamplighter, from a release build")
    add("--seed", type=int, default=1, metavar="N", help="picks the spellings (default: %(default)s)")
    add("--jobs", type=int, default=1, metavar="N", help="how many processes run at once (default: %(default)s)")
    add("--only", default="", metavar="TEXT", help="only the kinds with this in their names")
    add("--harmless", action="store_true", help="also list the harmless slips")
    options = parser.parse_args()
    if not options.program.is_file():
        parser.error(f"{options.program} has not been built")
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    slips = [slip for home in homes() for slip in slips_of(home, options.seed) if options.only in slip.kind]
    if not slips:
        parser.error(f"no kind of slip has {options.only!r} in its name")
    judge = Judge(options.program.resolve(), homes())
    if failing := [home for home in homes() if not judge.passes(home)]:
        parser.exit(1, f"{failing[0]} fails as it is\n")
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        results = list(zip(slips, pool.map(judge.outcome_of, slips)))
    report(results, OUTCOMES[1:] if options.harmless else OUTCOMES[1:3])


if __name__ == "__main__":
    main()

"""A generated house: its text, and what an attack on it may change and ought to try."""

import dataclasses
import json
import re
from typing import Any

INVARIANT = "claim"
SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000
PLAIN = re.compile(r"(?!(on|off|yes|no|true|false|null)$)[a-z_][a-z0-9_.>]*|\d+(ms|s|m|h)")

Yaml = dict[str, Any]


@dataclasses.dataclass
class Thing:
    """A device, switch or stored variable."""

    name: str
    section: str
    type: str  # binary, button, select, number, text or any
    values: list[Any]  # Those that the house's tests tell apart, the most telling first.
    initial: Any = None
    written: bool = False  # By the house's rules.
    is_input: bool = False
    listed: bool = False  # The invariant allows no other than `values`.

    @property
    def is_device(self) -> bool:
        return self.section == "devices"


@dataclasses.dataclass
class House:
    sections: Yaml = dataclasses.field(default_factory=dict)
    things: list[Thing] = dataclasses.field(default_factory=list)
    given: Yaml = dataclasses.field(default_factory=dict)
    events: list[str] = dataclasses.field(default_factory=list)  # Those that no rule emits.
    durations: list[int] = dataclasses.field(default_factory=list)  # In milliseconds.
    times: list[int] = dataclasses.field(default_factory=list)  # Of day, in milliseconds.
    dates: list[str] = dataclasses.field(default_factory=list)  # As MM-DD.
    design: str = ""

    def text(self) -> str:
        lines = []
        for section, entries in self.sections.items():
            lines += [f"{section}:", *(f"  {name}: {flow(entry)}" for name, entry in entries.items())]
        return "\n".join(lines) + "\n"


def flow(value: Any) -> str:
    """The value as one line of YAML, in which text stays text."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {flow(member)}" for key, member in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    return value if isinstance(value, str) and PLAIN.fullmatch(value) else json.dumps(value)


def duration(milliseconds: int) -> str:
    for unit, size in (("h", HOUR), ("m", MINUTE), ("s", SECOND)):
        if milliseconds >= size and milliseconds % size == 0:
            return f"{milliseconds // size}{unit}"
    return f"{milliseconds}ms"


def milliseconds_in(text: str) -> int:
    """The reverse of `duration`."""
    number = text.rstrip("hms")
    return int(number) * {"h": HOUR, "m": MINUTE, "s": SECOND, "ms": 1}[text[len(number):]]


def time_of_day(milliseconds: int) -> str:
    seconds = milliseconds % DAY // SECOND
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"

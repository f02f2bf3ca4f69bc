"""Figures, their targets, and the Markdown that shows them."""

import dataclasses
import statistics
from collections.abc import Iterable, Sequence
from typing import Any


class Failure(Exception):
    """A program misbehaved or could not be measured, so the run has no figures."""


@dataclasses.dataclass
class Verdict:
    """One row of the table of targets. `is_met` is None if this run did not measure it."""

    measure: str
    target: str
    figure: str = ""
    is_met: bool | None = None


@dataclasses.dataclass
class Section:
    """What one kind of measurement found. The first of `rows` is the table's head; `samples` are the raw figures."""

    title: str
    note: str
    rows: list[list[str]]
    verdicts: list[Verdict]
    samples: Any


def number(value: float) -> str:
    """Three significant digits, or all that are before the point."""
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:#.3g}"


def paired_ratio(ours: Iterable[float], theirs: Iterable[float]) -> float:
    """The median of the ratios within each round, in which a slow spell of the machine hits both alike."""
    return statistics.median(mine / other for mine, other in zip(ours, theirs))


def table(rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def markdown(setting: str, sections: Sequence[Section]) -> str:
    outcomes = {True: "met", False: "**missed**", None: "not measured"}
    targets = [[verdict.measure, verdict.figure, verdict.target, outcomes[verdict.is_met]]
               for section in sections for verdict in section.verdicts]
    blocks = [setting, "## Targets", table([["Measure", "Figure", "Target", "Outcome"], *targets])]
    for section in sections:
        blocks += [f"## {section.title}", section.note, table(section.rows)]
    return "\n\n".join(blocks)

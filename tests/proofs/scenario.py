"""A scenario of the attack, and the means to tell whether it stayed within what a proof claims."""

import dataclasses
import datetime
import functools
from typing import Any, Iterator

from house import INVARIANT, Yaml, duration, flow, milliseconds_in


@dataclasses.dataclass(frozen=True)
class Move:
    step: Yaml
    # Set if the step is about a device that is no input, and so must come back with the value that it really has.
    leaves: str = ""
    returns: str = ""

    @functools.cached_property
    def line(self) -> str:
        device = self.leaves or self.returns
        return (f"      - show: {device}\n" if device else "") + f"      - {flow(self.step)[1:-1]}\n"

    @property
    def guess(self) -> Any:
        """The value with which the device returns."""
        states, = self.step.values()
        return states[self.returns]


@functools.cache
def wait(milliseconds: int) -> Move:
    return Move({"advance": duration(milliseconds)})


@dataclasses.dataclass(frozen=True)
class Scenario:
    start: str
    given: Yaml
    moves: list[Move]
    delays: dict[str, int] = dataclasses.field(default_factory=dict)  # How late devices answer, in milliseconds.

    def played(self) -> Iterator[Move]:
        """The moves, without those at which a device's real value could not be read."""
        linked = True
        for move in self.moves:
            if "link" in move.step:
                linked = move.step["link"]["hub"] == "up"
            device = move.leaves or move.returns
            if not device or linked and device not in self.delays:
                yield move

    def faults(self, device: str) -> Iterator[datetime.datetime]:
        """When it or its hub drops out, or the house restarts."""
        time = datetime.datetime.fromisoformat(self.start)
        for move in self.played():
            (key, value), = move.step.items()
            is_lost = key in ("report", "sync") and value.get(device) in ("unavailable", "unknown")
            if is_lost or key == "restart" or move.step == {"link": {"hub": "down"}}:
                yield time
            if key == "at":
                then = datetime.datetime.combine(time, datetime.time.fromisoformat(value))
                time = then + datetime.timedelta(days=then < time)
            if key in ("advance", "restart"):
                time += datetime.timedelta(milliseconds=milliseconds_in(value if key == "advance" else value["down"]))

    def without_outages(self) -> "Scenario":
        """Each restart takes no time and finds the hub there, and the house first starts at the usual time."""
        moves = []
        for move in self.moves:
            if "restart" in move.step:
                moves.append(Move({"link": {"hub": "up"}}))
                move = Move({"restart": {**move.step["restart"], "down": "0s"}})
            moves.append(move)
        return dataclasses.replace(self, start="2027-01-13 12:00", moves=moves)

    def text(self, name: str = f"{INVARIANT} is never broken") -> str:
        """An entry of a file's `scenarios`."""
        habits = [Move({"devices": {device: duration(delay)}}) for device, delay in self.delays.items()]
        steps = "".join(move.line for move in (*habits, *self.played())) or wait(0).line
        return (f"  - name: {name}\n    start: {self.start}\n    other_alerts: ignore\n"
                f"    given: {flow(self.given)}\n    steps:\n{steps}")

    def is_fair(self, shown: list[Any]) -> bool:
        """Whether each device that returned was away, and came back as it was last seen.

        No step says "as it really is", so a move guesses, and the `show` before it tells afterwards if that was right.
        """
        real = dict(self.given)
        watched = [move for move in self.played() if move.leaves or move.returns]
        for move, state in zip(watched, shown, strict=True):
            if move.returns and (state is not None or move.guess != real[move.returns]):
                return False
            if state is not None:
                real[move.leaves] = state
        return True

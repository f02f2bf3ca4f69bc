"""An exact solver for the library game, written from docs/lumos-library.md. It shares nothing with the pack.

To find the optimum of a room of your own:

    python3 lumos_library_solver.py MAP_FILE [TIME]
"""

import pathlib
import sys

Cell = tuple[int, int]  # column and row, from 1

THRESHOLD = 100
TORCH_POWER = 900
# The power of each window, the light in a sunbeam, and the way from a beam's far end to its window.
DAYLIGHT = {
    "morning": (160, 60, (6, 3)),
    "noon": (240, 80, (1, 4)),
    "evening": (80, 45, (-8, 4)),
    "night": (0, 0, (0, 0)),
}


def falloff(power: int, source: Cell, target: Cell) -> int:
    return power // ((source[0] - target[0]) ** 2 + (source[1] - target[1]) ** 2 + 4)


def sides(cell: Cell) -> list[Cell]:
    x, y = cell
    return [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]


class Room:
    def __init__(self, text: str, time: str = "night"):
        self.symbols = {(x, y): symbol for y, line in enumerate(text.splitlines(), 1)
                        for x, symbol in enumerate(line, 1)}
        self.sky, self.sunbeam, self.sun = DAYLIGHT[time]
        self.students = dict(sorted((symbol, cell) for cell, symbol in self.symbols.items() if symbol.isupper()))
        self.floor = sorted(self._reachable())
        self._torchlight: dict[Cell, list[int]] = {}

    def cells(self, symbol: str) -> list[Cell]:
        return [cell for cell, found in self.symbols.items() if found == symbol]

    def _reachable(self) -> set[Cell]:
        region, edge = set(self.cells("@")), set(self.cells("@"))
        while edge := {side for cell in edge for side in sides(cell) if self.symbols.get(side) == "."} - region:
            region |= edge
        return region

    def _is_opaque(self, cell: Cell) -> bool:
        return self.symbols.get(cell, " ") in "#=w "

    def sees(self, source: Cell, target: Cell) -> bool:
        """Whether the line between the two centres is free. It is tried against every opaque cell near it."""
        (x0, y0), (x1, y1) = source, target
        dx, dy = x1 - x0, y1 - y0
        grazed = set()
        for x in range(min(x0, x1), max(x0, x1) + 1):
            for y in range(min(y0, y1), max(y0, y1) + 1):
                if (x, y) in (source, target) or not self._is_opaque((x, y)):
                    continue
                # In half cells. The sign of each says on which side of the line that corner lies.
                corners = {(cx, cy): dx * (cy - 2 * y0) - dy * (cx - 2 * x0)
                           for cx in (2 * x - 1, 2 * x + 1) for cy in (2 * y - 1, 2 * y + 1)}
                touched = {corner for corner, side in corners.items() if side == 0}
                if min(corners.values()) < 0 < max(corners.values()) or touched & grazed:
                    return False
                grazed |= touched
        return True

    def daylight(self, seat: Cell) -> int:
        windows = self.cells("w")
        light = sum(falloff(self.sky, window, seat) for window in windows if self.sees(window, seat))
        # A ray to the sun spends at least a 32nd of its length in each cell that it enters, and meets no corner.
        ray = ((round(seat[0] + self.sun[0] * step / 99), round(seat[1] + self.sun[1] * step / 99))
               for step in range(100))
        return light + (self.sunbeam if next(filter(self._is_opaque, ray), None) in windows else 0)

    def torchlight(self, seat: Cell) -> list[int]:
        """What a torch on each cell of `floor` would give this seat."""
        if seat not in self._torchlight:
            self._torchlight[seat] = [falloff(TORCH_POWER, cell, seat) if self.sees(cell, seat) else 0
                                      for cell in self.floor]
        return self._torchlight[seat]

    def light(self, seat: Cell, torches: list[Cell]) -> int:
        return self.daylight(seat) + sum(self.torchlight(seat)[self.floor.index(torch)] for torch in torches)

    def problem(self) -> tuple[list[int], dict[Cell, tuple[int, ...]]]:
        """What each student lacks, and what a torch on each cell gives each of them."""
        seats = self.students.values()
        return ([THRESHOLD - self.daylight(seat) for seat in seats],
                dict(zip(self.floor, zip(*map(self.torchlight, seats)))))


def _is_hopeless(needs: list[int], gains: list[tuple[int, ...]], torches: int) -> bool:
    """True only if no `torches` of these gains can meet the needs.

    Any weights give a bound: a solution meets the weighted sum of the needs, and no choice of torches has more
    weighted gain than the best ones. Each round moves weight to those whom the best ones leave dark.
    """
    weights = [(1 << 20) // need for need in needs]
    for _ in range(2 * torches):
        best = sorted(((sum(map(int.__mul__, weights, gain)), gain) for gain in gains), reverse=True)[:torches]
        if sum(worth for worth, _ in best) < sum(map(int.__mul__, weights, needs)):
            return True
        received = map(sum, zip(*(gain for _, gain in best)))
        weights = [weight * 3 * need // (2 * need + got) + 1 for weight, need, got in zip(weights, needs, received)]
    return False


def cover(needs: list[int], gains: dict[Cell, tuple[int, ...]], torches: int) -> list[Cell] | None:
    """At most `torches` different cells whose gains meet all needs, or None if there are none. Branch and bound."""
    dark = [seat for seat, need in enumerate(needs) if need > 0]
    if not dark:
        return []
    if torches == 0:
        return None
    if torches == 1:
        return next(([cell] for cell, gain in gains.items() if all(map(int.__ge__, gain, needs))), None)
    needs, gains = [needs[seat] for seat in dark], {
        cell: tuple(min(gain[seat], needs[seat]) for seat in dark) for cell, gain in gains.items()}
    if _is_hopeless(needs, list(gains.values()), torches):
        return None

    # Some torch gives each seat at least its equal share. Branch on the seat with the fewest such cells.
    choices = min(([cell for cell, gain in gains.items() if gain[seat] * torches >= need]
                   for seat, need in enumerate(needs)), key=len)
    failed: list[tuple[int, ...]] = []
    for cell in sorted(choices, key=lambda cell: -sum(gains[cell])):
        gain = gains.pop(cell)
        # If a cell that is as good for every seat is in no solution, this one is in none either.
        if any(all(map(int.__ge__, better, gain)) for better in failed):
            continue
        if (rest := cover(list(map(int.__sub__, needs, gain)), gains, torches - 1)) is not None:
            return [cell, *rest]
        failed.append(gain)
    return None


def fewest_torches(room: Room) -> list[Cell]:
    """An optimal layout for the students as they sit. Every smaller count has been ruled out."""
    needs, gains = room.problem()
    for count in range(len(needs) + 1):
        if (layout := cover(needs, gains, count)) is not None:
            return layout
    raise ValueError("a student is out of every torch's reach")


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], *([time] for time in DAYLIGHT)):
        sys.exit(f"usage: {sys.argv[0]} MAP_FILE [{'|'.join(DAYLIGHT)}]")
    found = fewest_torches(Room(pathlib.Path(sys.argv[1]).read_text(encoding="utf-8"), *sys.argv[2:]))
    print(f"optimum: {len(found)}")
    print(", ".join(f"go {x} {y}, place" for x, y in found))

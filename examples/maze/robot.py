#!/usr/bin/env python3
"""Visits every cell of the maze, depth first.

    robot.py [SERVER [NAME]]

With no name it drives the robot that a browser on this machine shows.
"""

import json
import sys
from urllib.parse import urlencode
from urllib.request import urlopen

SERVER = sys.argv[1] if len(sys.argv) > 1 else "http://localhost:8111"
NAME = sys.argv[2] if len(sys.argv) > 2 else ""
STEPS = {0: (0, 1), 90: (1, 0), 180: (0, -1), 270: (-1, 0)}


def ask(page: str, **query: object) -> bytes:
    with urlopen(f"{SERVER}/apps/maze3D/{page}?{urlencode({'name': NAME, **query})}") as reply:
        return reply.read()


def look() -> dict:
    """Waits until the robot stands still, and tells where it is."""
    return json.loads(ask("maze3Dasync.php", action="isReady"))


def step(angle: int) -> dict:
    ask("maze3D.php", action="set", animate=angle)
    return look()


def main() -> None:
    here = look()
    visited: set[tuple[int, int]] = set()
    way_back: list[int] = []
    while True:
        x, z = here["cellX"], here["cellZ"]
        visited.add((x, z))
        fresh = [angle for angle, (dx, dz) in STEPS.items() if here[f"dir{angle}"] and (x + dx, z + dz) not in visited]
        if fresh:
            way_back.append((fresh[0] + 180) % 360)
            here = step(fresh[0])
        elif way_back and here["state"] != "Done":
            here = step(way_back.pop())
        else:
            break
    print(f"Visited {len(visited)} cells.")


if __name__ == "__main__":
    main()

"""No speed, angle or mix of commands takes a robot of the maze through a wall.

Seeded random maps and commands become scenarios, in which a referee judges every leg that a robot
sets out on. It knows nothing of the pack's geometry: only which cells can be walked to, which is
worked out here.
"""

import json
import random

from harness import Case

SEEDS = range(12)
COMMANDS = 60
SPEEDS = [0.1, 1, 7.3, 50]
SIZE = 6

REFEREE = """
variables:
  seen: {initial: {}}
  trespass: {initial: null}
functions:
  is_allowed:
    parameters: [x, z]
    expr: |
      any(each dx in [-1e-9, 1e-9]: any(each dz in [-1e-9, 1e-9]: (round(x + dx) + "," + round(z + dz)) in reachable))
rules:
  referee:
    on: {changed: maze.robots}
    then:
      - script: |
          each robot in maze.robots: do
            local to = robot.leg ?? robot;
            local cell = robot.cell_x + "," + robot.cell_z;
            seen[cell] = true;
            if not (cell in reachable)
               or abs(to.cell_x - robot.cell_x) + abs(to.cell_z - robot.cell_z) > 1
               or not all(each part in [0, 0.25, 0.5, 0.75, 1]:
                            is_allowed(robot.x + (to.x - robot.x) * part, robot.z + (to.z - robot.z) * part))
            then trespass = trespass ?? robot endif
          done
"""


def reachable(rows):
    found, frontier = set(), [(0, 0)]
    while frontier:
        x, z = frontier.pop()
        if (x, z) not in found and 0 <= z < len(rows) and 0 <= x < len(rows[z]) and rows[z][x] != " ":
            found.add((x, z))
            frontier += [(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)]
    return found


def random_map(chance):
    """A ragged map with room to move, and with a cell that is cut off but for a corner."""
    while True:
        rows = ["".join(chance.choice("XXX  ") for _ in range(chance.randint(SIZE - 2, SIZE))) for _ in range(SIZE)]
        inside = reachable(rows)
        corners = {(x + dx, z + dz) for x, z in inside for dx in (-1, 1) for dz in (-1, 1)} - inside
        if len(inside) >= 8 and any(0 <= z < SIZE and x >= 0 and rows[z][x:x + 1] == "X" for x, z in corners):
            return rows


def random_command(chance):
    """Favours the hard cases: lines through corners, lines that graze a wall, and stops on an edge."""
    angle = chance.choice([45, -45, 90, 135, 1e-7, -1e-11, 89.999999, chance.uniform(-180, 180)])
    return chance.choice([
        {"animate": chance.choice([0, 90, 180, 270])},
        {"animate": chance.choice([0, 90, 180, 270]), "rotate": angle, "forward": 1e9},
        {"rotate": angle, "forward": chance.choice([0.5, 0.5 ** 0.5, -1e9, 1e9, chance.uniform(-3, 3)])},
        {"rotate": angle, "move": 1, "back": 0, "left": 0, "right": 0},
        {control: chance.randint(0, 1) for control in ("move", "back", "left", "right")},
    ])


def scenario(seed):
    chance = random.Random(seed)
    rows = random_map(chance)
    speed = SPEEDS[seed % len(SPEEDS)]
    maze = {"use": "maze", "with": {"map": "\n".join(rows), "speed": speed, "forget_after": "1d"}}
    cells = {f"{x},{z}": True for x, z in reachable(rows)}
    steps = []
    for _ in range(COMMANDS):
        steps.append({"set": {"maze.command": random_command(chance)}})
        steps.append({"advance": f"{chance.randint(1, int(4000 / speed))}ms"})
    steps.append({"expect": ["trespass == null", "len(keys(seen)) >= 3"]})
    house = f"packs: {json.dumps({'maze': maze})}" + REFEREE.replace(
        "variables:", f"variables:\n  reachable: {json.dumps({'initial': cells})}")
    return {"name": f"seed {seed}", "house": house, "steps": steps}


class Walls(Case):
    def test_no_robot_gets_through_a_wall(self):
        self.write("description: Each scenario brings its own house.")
        self.write(json.dumps({"scenarios": [scenario(seed) for seed in SEEDS]}, indent=1), "walls.test.yaml")
        done = self.command("test", self.house)
        self.assertIn(f"{len(SEEDS)} passed, 0 failed", done.stdout)

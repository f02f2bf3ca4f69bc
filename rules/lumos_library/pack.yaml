# The settings of the game. Its rules are in commands.yaml, librarian.yaml, students.yaml, building.yaml and score.yaml.
# The maps, the light and the other functions that those call are in the .lamp files.

description: |
  Lumos, the library game, after the design of Ameya Patil and Yi Cai.
  Give every student enough light to read by, with as few torches as you can.

parameters:
  rooms:
    type: list
    default: []
    description: Rooms of your own, each with a name, floor, time, optimum and map.
  path:
    type: text
    default: /library
    description: The route that shows the game and takes commands.
  threshold:
    type: integer
    default: 100
    min: 1
    description: The light that a student needs. The shipped rooms' optimums hold for the default only.
  torch_power:
    type: integer
    default: 900
    min: 1
    description: A torch gives this, divided by 4 more than the square of the distance.
  points: {type: integer, default: 100, min: 0, description: The score for a room lit with its optimum.}
  bonus: {type: integer, default: 50, min: 0, description: Added for each torch under the optimum.}
  penalty: {type: integer, default: 20, min: 0, description: Taken off for each torch over it.}

requires:
  - test: fault_among(rooms) == null
    message: ${{ fault_among(rooms) }}
  - test: torch_power >= 5 * threshold
    message: torch_power must be five times the threshold, so that a torch beside a student is enough.

constants:
  alphabet: ABCDEFGHIJKLMNOPQRSTUVWXYZ
  floor_symbols: .@

  # Chosen so that the light of the fullest room is drawn within the instructions that one evaluation may run.
  most: {columns: 19, rows: 13, windows: 16, torches: 16}

  # Each window glows with `power`. A point is in a sunbeam, and gets `beam`, if the first
  # thing on its way to `sun` is a window. East is to the right, and south is down.
  skies:
    morning: {power: 160, beam: 60, sun: {x: 6, y: 3}}
    noon: {power: 240, beam: 80, sun: {x: 1, y: 4}}
    evening: {power: 80, beam: 45, sun: {x: -8, y: 4}}
    night: null

description: |
  A 3D maze whose robots are driven by web requests, after LitDev's SB Maze.

# The rules, by subject:
#
#   objectives.yaml  the five objectives      games.yaml     games and their settings
#   players.yaml     joining and leaving      robots.yaml    robots, Yetis and their clock
#   lights.yaml      the L cells as switches  commands.yaml  driving a robot from the house
#   routes.yaml      the web requests         page.yaml      what the page asks for and sees
#   breaks.yaml      keeping people's progress
#
# Geometry, motion, parsing and bookkeeping are in scripts/.
#
# Only the games' settings and people's progress are saved. After a restart, a program's robot begins again.
journal: false

parameters:
  map:
    type: text
    description: One line for each row. A space is a wall, X is open, Y a Yeti, L a light, and a to d are pictures.
    default: |
      XXXLXXX XXb
      X     X X X
      X aXX XXL X
      L   X     X
      XXX XXYXX X
      X X   X XXX
      X XXL X   X
      X   X XXd L
      cXXXX   XXY
  speed: {type: number, default: 1, min: 0.1, max: 50, description: Multiplies every speed.}
  max_frequency:
    type: number
    default: 60
    min: 1
    max: 1000
    description: Requests a second for each player. Faster ones are slowed.
  objective:
    type: choice
    options: [none, visit_all, tag, hunt_yetis, avoid_yetis]
    default: none
    description: What the players try to do.
  wall: {type: text, default: brick, description: "A texture's name, or a data: URL of an image."}
  floor: {type: text, default: tiles, description: The same for the floor.}
  ceiling: {type: text, default: wood, description: The same for the ceiling.}
  lamps:
    type: entities
    default: []
    description: Real lamps to keep in step with the L cells, one for each, row by row.
  path:
    type: text
    default: /apps/maze3D
    description: Where the routes are. A second instance needs its own.
  max_players: {type: integer, default: 64, min: 1, max: 200, description: In all games together.}
  max_games: {type: integer, default: 8, min: 1, max: 32, description: Games that have players.}
  forget_after:
    type: duration
    default: 2m
    description: A player who has sent no request for this long leaves their game.

requires:
  - test: settings_problem(house_settings()) == null
    message: ${{ settings_problem(house_settings()) }}

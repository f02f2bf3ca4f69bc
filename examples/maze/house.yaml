# The maze, in which a robot is to visit every cell. With `lamplighter run` on this folder, open
# http://localhost:8111/#/pack/maze and walk with the arrow keys, or watch a program do it:
#
#   python3 robot.py

adapters:
  hub: {type: simulated}

devices:
  desk_lamp: {adapter: hub, initial: off}

packs:
  maze: {use: maze, with: {objective: visit_all}}

variables:
  finishers:
    expr: |
      each player in maze.progress.default?.players with player.state == "Done":
        format("{} in {:.1f} s", player.name || "A robot", (player.finished - player.started) / 1000)

rules:
  light_the_desk:
    when: any(maze.lights)
    then: [turn_on: desk_lamp]
    reset: [turn_off: desk_lamp]

  congratulate:
    for_each: finishers
    as: finisher
    when: "true"
    then:
      - notify: "Every cell of the maze was visited: ${{ finisher }}."

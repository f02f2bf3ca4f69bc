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
  tour:
    description: The game "default", while its objective is to visit every cell, and there are any to walk to.
    expr: |
      local game = maze.progress.default;
      if game?.objective == "visit_all" and game.goal > 1 then game endif
  last_finish:
    description: When the latest tour ended. A player who comes back to the game is not congratulated again.
    initial: 0

rules:
  light_the_desk:
    when: any(maze.lights)
    then: [turn_on: desk_lamp]
    reset: [turn_off: desk_lamp]

  congratulate:
    for_each: each player in tour?.players with player.state == "Done"
    as: player
    when: player.finished > last_finish
    let:
      seconds: format("{:.1f}", (player.finished - player.started) / 1000)
    then:
      - notify: "Every cell of the maze was visited: ${{ player.name || 'A robot' }} in ${{ seconds }} s."
      - set: {last_finish: "${{ player.finished }}"}

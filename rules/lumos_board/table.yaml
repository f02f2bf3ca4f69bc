# What each viewer is shown. No other way leads from `seats` and `layouts` to a player.

feeds:
  board: {expr: setup(), description: What does not change during a game.}
  table: {expr: table_for(viewer), description: The game as this viewer may see it.}
  result:
    expr: "last_game ? past_table_for(viewer, last_game) : null"
    description: The table of the last finished game, once that has been cleared from the board.

rules:
  look:
    on: {request: "${{ path }}", method: GET}
    then:
      - respond: "${{ merge(table(trigger.viewer), {board: board(trigger.viewer), result: result(trigger.viewer)}) }}"

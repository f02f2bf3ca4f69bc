scenarios:
  - name: a tap on a cell's switch is a move
    steps:
      - set: {game.cells.4: on}
      - expect: {game.cells: [off, on, off, on, on, on, off, on, off], game.moves: 1}

  - name: a button that sets the variable is a move, also the same one twice
    steps:
      - set: {LightsOutGame: "0"}
      - expect: {game.cells: [on, on, off, on, off, off, off, off, off]}
      - set: {LightsOutGame: "0"}
      - expect: {sum(game.cells): 0, game.status: idle}

  - name: the scenes start a game, give a hint and take it back
    steps:
      - rule: {undo(): run}
      - rule: {new_game(): run}
      - expect: {game.status: playing}
      - rule: {hint(): run}
      - expect: {game.moves: 1}
      - rule: {undo(): run}
      - expect: {game.moves: 0}

scenarios:
  - name: a loaded board is won with its only solution
    steps:
      - set: {LightsOutGame: "load:100101010"}
      - expect: game.cells.0 and not game.cells.1
      - set: {LightsOutGame: "0,1,2,3,4,7,8"}
      - expect: {sum(game.cells): 0, game.status: won, game.moves: 7}

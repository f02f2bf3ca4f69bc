scenarios:
  - name: a win survives a double press, on a switch or through the variable
    steps:
      - set: {LightsOutGame: "load:110101011"}
      - set: {LightsOutGame: 0}
      - toggle: cells.8
      - advance: 300ms
      - toggle: cells.8
      - expect: {status: won, moves: 2, sum(cells): 0}
      - advance: 2s
      - set: {LightsOutGame: 8}
      - set: {LightsOutGame: "0,8"}
      - expect: {status: won, moves: 2, sum(cells): 0}

  - name: a win survives a double press on a slow lamp, which goes off again
    with: {rows: 1, columns: 3, devices: [left, middle, right]}
    given: {left: off, middle: off, right: off}
    steps:
      - set: {LightsOutGame: "load:110"}
      - sent: any
      - devices: {left: 500ms, middle: 500ms}
      - report: {left: off}
      - advance: 200ms
      - report: {left: on}
      - advance: 1m
      - sent: [middle: off, left: off]
      - expect: {status: won, moves: 1, cells: [off, off, off], left: off, middle: off}

  - name: a later press begins practice, and undo brings the win back, even after a restart
    steps:
      - set: {LightsOutGame: "load:110101011"}
      - set: {LightsOutGame: "0,8"}
      - advance: 3s
      - toggle: cells.8
      - expect: {status: playing, moves: 1, sum(cells): 3}
      - restart: {down: 1h}
      - set: {LightsOutGame: undo}
      - expect: {status: won, moves: 2, sum(cells): 0}
      - toggle: cells.4
      - set: {LightsOutGame: undo}
      - expect: {status: won, moves: 2}
      - set: {LightsOutGame: undo}
      - expect: {status: playing, moves: 1, history: [0]}

  - name: undo brings back a game that start, reset or load replaced, also if they came twice
    steps:
      - set: {LightsOutGame: "load:110101011"}
      - set: {LightsOutGame: 0}
      - set: {LightsOutGame: reset}
      - set: {LightsOutGame: "load:100101010"}
      - set: {LightsOutGame: undo}
      - expect: {status: playing, moves: 1, cells: [off, off, off, off, off, on, off, on, on]}
      - set: {LightsOutGame: 8}
      - repeat: {times: 2, steps: [set: {LightsOutGame: start}]}
      - set: {LightsOutGame: undo}
      - expect: {status: won, moves: 2, sum(cells): 0}

  - name: undoing too often does not lose a puzzle that has been begun
    steps:
      - set: {LightsOutGame: "load:110101011"}
      - set: {LightsOutGame: "0,8"}
      - set: {LightsOutGame: "load:100101010"}
      - set: {LightsOutGame: 4}
      - set: {LightsOutGame: undo}
      - {set: {LightsOutGame: undo}, refused: nothing to undo}
      - expect: {status: playing, cells: [on, off, off, on, off, on, off, on, off]}

  - name: putting out what you lit yourself is no win
    steps:
      - repeat: {times: 2, steps: [toggle: cells.4]}
      - expect: {status: idle, sum(cells): 0}
      - set: {LightsOutGame: "0,4"}
      - restart: {down: 1h}
      - set: {LightsOutGame: "0,4"}
      - expect: {status: idle, sum(cells): 0}
      - set: {LightsOutGame: "load:010111010"}
      - set: {LightsOutGame: 4}
      - expect: {status: won, moves: 1}
      - repeat: {times: 2, steps: [toggle: cells.0]}
      - expect: {status: idle}

  - name: a solved Magic Square is not won again by leaving it and coming back
    with: {pattern: merlin}
    steps:
      - set: {LightsOutGame: "load:111101111"}
      - repeat: {times: 2, steps: [toggle: cells.0]}
      - expect: {status: idle, sum(cells): 8}

  - name: a board of another size starts empty
    house: "packs: {game: {use: lights_out, with: {rows: 3}}}"
    steps:
      - repeat: {times: 2, steps: [set: {LightsOutGame: start}]}
      - reload: {edit: {"rows: 3": "rows: 2"}}
      - expect: {game.status: idle, game.cells: [off, off, off, off, off, off]}
      - {set: {LightsOutGame: undo}, refused: nothing to undo}
      - set: {LightsOutGame: 5}
      - expect: {game.cells: [off, off, on, off, on, on]}

  - name: neither a win nor a puzzle carries over to other rules with as many cells
    house: "packs: {game: {use: lights_out, with: {rows: 3, columns: 3, pattern: classic}}}"
    steps:
      - set: {LightsOutGame: "load:010111010"}
      - set: {LightsOutGame: 4}
      - reload: {}
      - expect: {game.status: won}
      - reload: {edit: {classic: merlin}}
      - expect: {game.status: idle, game.moves: 0}
      - reload: {edit: {merlin: classic}}
      - set: {LightsOutGame: start}
      - reload: {edit: {"rows: 3, columns: 3": "rows: 1, columns: 9"}}
      - expect: {game.status: idle, sum(game.cells): 0}

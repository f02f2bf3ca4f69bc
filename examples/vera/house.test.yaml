scenarios:
  - name: a tap on the hub is one move, and only the neighbours are commanded
    given: &dark
      {top_left: off, top: off, top_right: off, left: off, centre: off, right: off,
       bottom_left: off, bottom: off, bottom_right: off, keypad: 4}
    steps:
      - report: {top_left: on}
      - sent: [{top: on}, {left: on}]
      - advance: 1m
      - sent: []
      - expect: {game.moves: 1, game.status: playing}

  - name: a loaded board appears on the hub, and is won there
    given: *dark
    steps:
      - set: {LightsOutGame: "load:010111010"}
      - sent: [{top: on}, {left: on}, {centre: on}, {right: on}, {bottom: on}]
      - report: {centre: off}
      - sent: [{top: off}, {left: off}, {right: off}, {bottom: off}]
      - expect: {game.status: won}

  - name: a switch that was away during a move catches up, which is no move
    given: *dark
    steps:
      - report: {top: unavailable}
      - report: {top_left: on}
      - sent: [{left: on}]
      - report: {top: off}
      - sent: [{top: on}]
      - expect: {game.moves: 1}

  - name: the keypad starts a game, gives hints and takes them back
    given: *dark
    steps:
      - report: {keypad: 3}
      - expect: {game.status: idle}
      - report: {keypad: 1}
      - expect: {game.status: playing}
      - set: {LightsOutGame: "load:100101010"}
      - report: {keypad: 2}
      - report: {keypad: 2}
      - expect: {game.moves: 2}
      - report: {keypad: 3}
      - expect: {game.moves: 1}

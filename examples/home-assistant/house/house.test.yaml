scenarios:
  - name: motion in the dark lights the hall for two minutes
    given: {motion: off, lux: 10, lamp: off, hass>input_boolean.guests: off}
    steps:
      - report: {motion: on}
      - report: {motion: off}
      - advance: 5m
      - sent: [{lamp: {brightness: 40}}, {lamp: off, at: 12:02}]

  - name: the helper in Home Assistant turns the light up for guests
    given: {motion: off, lux: 10, lamp: off, hass>input_boolean.guests: off}
    steps:
      - report: {hass>input_boolean.guests: on}
      - report: {motion: on}
      - sent: [{lamp: {brightness: 100}}]

  - name: a sensor that drops out and comes back switches nothing
    given: {motion: off, lux: 10, lamp: off}
    steps:
      - report: {motion: unavailable}
      - advance: 1m
      - report: {motion: off}
      - sent: []

  - name: a new game can be played, and a hint is a move
    steps:
      - set: {hint: on}
      - expect: {game.status: idle}
      - set: {new_game: on}
      - expect: {game.status: playing, game.moves: 0}
      - set: {hint: on}
      - expect: {game.moves: 1}

  - name: undo takes back a move, and does nothing if there is none
    steps:
      - set: {LightsOutGame: "load:100101010"}
      - set: {hint: on}
      - set: {undo: on}
      - expect: {game.moves: 0, sum(game.cells): 4}
      - set: {undo: on}
      - expect: {game.moves: 0, sum(game.cells): 4}

  - name: a win is announced in Home Assistant
    steps:
      - set: {LightsOutGame: "load:100101010"}
      - set: {LightsOutGame: "0,1,2,3,4,7"}
      - sent: []
      - set: {game.cells.8: off}
      - sent: [{notify: Solved in 7 moves.}]

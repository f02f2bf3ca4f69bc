scenarios:
  - name: pieces are secret until all are ready, and then frozen
    steps:
      - &ada_joins {request: {path: /lumos/join, method: POST, viewer: ada, body: {name: Ada}}}
      - &ben_joins {request: {path: /lumos/join, method: POST, viewer: ben, body: {name: Ben}}}
      - &start {request: {path: /lumos/start, method: POST, viewer: ada}}
      - request:
          <<: &place {path: /lumos/place, method: POST, viewer: ada}
          body: {pieces: [&lens {kind: lens, x: 0.123, y: 0.7, angle: 90}]}
      - &ada_is_ready {request: &ready {path: /lumos/ready, method: POST, viewer: ada}}
      - expect:
          'table("ada").hand.pieces': [*lens]
          'each viewer in ["ben", "onlooker", null]: contains(toJSON(table(viewer)), "0.123")': [false, false, false]
          last_reveal: null
      - {request: {<<: *place, body: {pieces: []}}, refused: This seat is ready}
      - &ben_is_ready {request: {<<: *ready, viewer: ben}}
      - expect: {phase: revealed, 'table("ben").reveal.pieces': [{<<: *lens, seat: 0}]}
      - {request: {<<: *place, body: {pieces: []}}, refused: The board is revealed and frozen.}
      - advance: 8s
      - expect: {phase: placing, turn: 2, 'table("ada").hand.pieces': [*lens], 'table("ben").reveal': null}
      - {request: {<<: *place, body: {pieces: [], turn: 1}}, refused: not for this turn}

  - name: nobody moves for another seat
    steps:
      - *ada_joins
      - *ben_joins
      - *start
      - {request: {<<: *place, body: {seat: 1, pieces: []}}, refused: That seat is not yours.}
      - {request: {<<: *ready, body: {seat: 1}}, refused: That seat is not yours.}
      - {request: {<<: *ready, body: {seat: "0"}}, refused: That seat is not yours.}
      - {request: {path: /lumos/test, method: POST, viewer: ada, body: {seat: 1}}, refused: That seat is not yours.}
      - {request: {path: /lumos/leave, method: POST, viewer: ada, body: {seat: 1}}, refused: That seat is not yours.}
      - {request: {<<: *ready, viewer: onlooker}, refused: You have no seat in this game.}
      - {request: {path: /lumos/ready, method: POST}, refused: Send a viewer key}

  - name: writing the game's state or starting its rules by hand changes nothing
    steps:
      - *ada_joins
      - *ben_joins
      - *start
      - {set: {arcs.7: on}, refused: only rules may write it}
      - {set: {phase: over}, refused: only rules may write it}
      - {set: {owners: []}, refused: only rules may write it}
      - rule: {reveal: run, next_turn: run, bot_moves: run, empty_the_lobby: run}
      - expect: {phase: placing, turn: 1, sum(arcs): 0, layouts: [[], []], len(seats): 2}
      - rule: {reveal: stop, next_turn: stop}
      - advance: 2m8s
      - expect: {phase: placing, turn: 2}

  - name: the next turn begins early when everybody has seen enough
    steps:
      - *ada_joins
      - *ben_joins
      - *start
      - {request: &next {path: /lumos/next, method: POST, viewer: ada}, refused: no reveal to move on from}
      - *ada_is_ready
      - *ben_is_ready
      - request: *next
      - expect: {phase: revealed}
      - request: {<<: *next, viewer: ben}
      - expect: {phase: placing, turn: 2}

  - name: one screen holds one seat at a time, and has the time for all of them
    steps:
      - *ada_joins
      - request: {path: /lumos/join, method: POST, viewer: ada, body: {name: Ben}}
      - *start
      - request: {<<: *place, body: {pieces: [*lens]}}
      - *ada_is_ready
      - expect: {'table("ada").hand.seat': 1, 'contains(toJSON(table("ada")), "0.123")': false}
      - advance: 3m59s
      - expect: {phase: placing}
      - advance: 1s
      - expect: {phase: revealed}

  - name: an absent player holds up two turns, then a bot stands in until they are back
    with: {bot_tries: 4}
    steps:
      - *ada_joins
      - *ben_joins
      - *start
      - repeat:
          times: 2
          steps:
            - *ada_is_ready
            - advance: 1m59s
            - expect: {phase: placing}
            - advance: 1s
            - expect: {phase: revealed, "layouts[1]": []}
            - advance: 8s
      - advance: 1s
      - expect: 'turn == 3 and table("ada").seats[1].away and seats[1].ready and len(layouts[1]) > 0'
      - request: {path: /lumos/back, method: POST, viewer: ben}
      - *ada_is_ready
      - advance: 1s
      - expect: {phase: placing, present: [0, 1]}
      - *ben_is_ready
      - expect: {phase: revealed}

  - name: whoever comes back finds their own pieces, not the stand-in's
    with: {bot_tries: 4, absent_after: 1, turn_time: 10s}
    steps:
      - *ada_joins
      - *ben_joins
      - *start
      - request: {<<: *place, body: {pieces: [*lens]}}
      - repeat:
          times: 3
          steps: [*ben_is_ready, advance: 9s, advance: 9s]
      - expect: 'table("ada").seats[0].away and len(layouts[0]) > 1'
      - expect: not contains(toJSON(table("ben")), "own_pieces")
      - request: {path: /lumos/back, method: POST, viewer: ada}
      - expect: {"layouts[0]": [*lens]}

  - name: pieces that an edit has made illegal can be taken back one by one, but not copied
    steps:
      - *ada_joins
      - *ben_joins
      - *start
      - request: {<<: *place, body: {pieces: [*lens, {<<: *lens, x: -0.4}]}}
      - reload: {edit: {"lenses: {type: integer, default: 2": "lenses: {type: integer, default: 0"}}
      - {request: {<<: *place, body: {pieces: [*lens, *lens]}}, refused: Your set has only 0}
      - request: {<<: *place, body: {pieces: [*lens]}}
      - expect: {"layouts[0]": [*lens]}

  - name: a game that everybody has left ends by the clock
    steps:
      - *ada_joins
      - *ben_joins
      - *start
      - advance: 42m31s
      - expect: {phase: placing, turn: 20}
      - advance: 1s
      - expect: {phase: over}

  - name: a game survives a restart with its secrets, its arcs and its clock
    given: {arcs.3: on}
    steps:
      - *ada_joins
      - *ben_joins
      - *start
      - request: {<<: *place, body: {pieces: [*lens]}}
      - *ada_is_ready
      - restart: {down: 1m}
      - expect: {'table("ada").hand.pieces': [*lens], 'table("ben").hand.pieces': [], arcs.3: on, phase: placing}
      - advance: 1m
      - expect: {phase: revealed}
      - restart: {down: 1h}
      - expect: {phase: placing, turn: 2, len(score_sheet): 1}

  - name: a turn ends at its deadline, though somebody leaves a shared screen
    with: {turn_time: 10s, bot_tries: 1}
    steps:
      - &three_share_a_screen
        repeat:
          times: 1
          steps:
            - *ada_joins
            - request: {path: /lumos/join, method: POST, viewer: ada, body: {name: Ben}}
            - request: {path: /lumos/join, method: POST, viewer: ada, body: {name: Cat}}
            - *start
      - advance: 5s
      - request: &leave {path: /lumos/leave, method: POST, viewer: ada}
      - advance: 24999ms
      - expect: {phase: placing, deadline - time(): 1}
      - advance: 1ms
      - expect: {phase: revealed}
      - advance: 8s
      - expect: {turn: 2, deadline - time(): 20000}

  - name: a phase ends at its deadline, though its time is edited
    steps:
      - *ada_joins
      - *ben_joins
      - *start
      - reload: {edit: {"default: 2m": "default: 21s"}}
      - advance: 1m59s
      - expect: {phase: placing, deadline - time(): 1000}
      - advance: 1s
      - reload: {edit: {"default: 8s": "default: 31s"}}
      - advance: 8s
      - expect: {phase: placing, turn: 2, deadline - time(): 21000}

  - name: a shared screen gives up the seat in its hand, and otherwise must say which
    with: {bot_tries: 1}
    steps:
      - *three_share_a_screen
      - *ada_is_ready
      - request: *leave
      - expect: {present: [0, 2]}
      - *ada_is_ready
      - advance: 1s
      - expect: {phase: revealed}
      - {request: *leave, refused: Say which one you leave.}
      - request: {<<: *leave, body: {name: Cat}}
      - expect: {present: [0]}

  - name: a player need not wait for somebody who never came, whose seat stays theirs
    with: {bot_tries: 1}
    steps:
      - *ada_joins
      - *ben_joins
      - *start
      - *ada_is_ready
      - advance: 19s
      - request: &stand_in {path: /lumos/stand-in, method: POST, viewer: ada, body: {name: Ben}}
        refused: only for somebody who has been silent
      - advance: 1s
      - expect: {'each seat in table("ada").seats: seat.silent': [false, true]}
      - {request: {<<: *stand_in, viewer: onlooker}, refused: Only a player can ask}
      - request: *stand_in
      - advance: 1s
      - expect: {phase: revealed, 'table("ada").seats[1].away': true}
      - advance: 8s
      - request: {path: /lumos/back, method: POST, viewer: ben}
      - expect: {present: [0, 1], turn: 2}

  - name: nobody is hurried who has moved in this turn or the last, nor who waits for their screen
    steps:
      - *ada_joins
      - *ben_joins
      - request: {path: /lumos/join, method: POST, viewer: ben, body: {name: Cat}}
      - *start
      - *ben_is_ready
      - *ada_is_ready
      - advance: 1m
      - {request: {<<: *stand_in, body: {name: Cat}}, refused: has been silent}
      - advance: 4m
      - expect: {turn: 2, silent: []}
      - *ada_is_ready
      - advance: 4m
      - expect: {turn: 3, silent: [1]}

scenarios:
  - name: people and bots take seats, and the arcs are dealt equally
    steps:
      - request: {<<: &join {path: /lumos/join, method: POST}, viewer: ada, body: {name: " Ada "}}
      - request: {<<: &bot {path: /lumos/bot, method: POST, viewer: ada}, body: {level: novice}}
      - request: {<<: *join, viewer: ben, body: {name: Ben}}
      - request: {<<: &start {path: /lumos/start, method: POST, viewer: ben}, body: {seats: 5}}
      - expect:
          "[phase, turn]": [placing, 1]
          'each seat in table("ada").seats: [seat.name, seat.bot, seat.yours]':
            [[Ada, null, true], [Altair, novice, false], [Ben, null, false],
             [Vega, adept, false], [Rigel, adept, false]]
          "each seat in 0..4: len(each owner in owners with owner == seat)": [12, 12, 12, 12, 12]
          "equal(owners, each arc in 0..59: arc % 5)": false
          'table("ben").hand.sector': {from: 144, to: 216}

  - name: the lobby says why not
    steps:
      - {request: {<<: *join, body: {name: Ada}}, refused: Send a viewer key}
      - {request: {<<: *join, viewer: ada}, refused: Give a name}
      - {request: {<<: *join, viewer: ada, body: {name: [Ada]}}, refused: Give a name}
      - {request: {<<: *join, viewer: ada, body: {name: "A\nda"}}, refused: Give a name}
      - {request: {<<: *join, viewer: ada, body: {name: Seventeen letters}}, refused: 1 to 16 characters}
      - &ada_joins {request: {<<: *join, viewer: ada, body: {name: Ada}}}
      - {request: {<<: *join, viewer: ben, body: {name: ADA}}, refused: ADA has a seat already.}
      - {request: {<<: *bot, body: {level: grandmaster}}, refused: novice or adept}
      - {request: *start, refused: Only a player can start}
      - {request: {path: /lumos/ready, method: POST, viewer: ada}, refused: The game has not begun.}
      - repeat: {times: 5, steps: [request: *bot]}
      - {request: *bot, refused: All six seats are taken.}
      - {request: {<<: *start, viewer: ada, body: {seats: 3}}, refused: from 6 to 6}
      - &ada_starts {request: {<<: *start, viewer: ada}}
      - {request: {<<: *join, viewer: ben, body: {name: Ben}}, refused: The game has begun.}
      - {request: {<<: *start, viewer: ada}, refused: The game has begun.}

  - name: in the lobby anybody may remove a bot, but an onlooker not a person's seat
    steps:
      - *ada_joins
      - request: *bot
      - {request: {<<: &leave {path: /lumos/leave, method: POST}, viewer: ben, body: {seat: 0}}, refused: no seat}
      - {request: {<<: *leave, viewer: ada, body: {seat: -1}}, refused: That seat is not yours.}
      - request: {<<: *leave, viewer: ben, body: {seat: 1}}
      - request: {<<: *leave, viewer: ada}
      - expect: {seats: []}

  - name: a lobby that was walked away from is emptied
    steps:
      - *ada_joins
      - advance: 20m
      - request: *bot
      - advance: 29m
      - expect: {len(seats): 2}
      - advance: 1m
      - expect: {seats: []}

  - name: a game is ended early only when nobody else is playing
    steps:
      - *ada_joins
      - request: {<<: *join, viewer: ben, body: {name: Ben}}
      - *ada_starts
      - {request: &new {path: /lumos/new, method: POST, viewer: ada}, refused: Others are still playing.}
      - request: {<<: *leave, viewer: ben}
      - advance: 1s
      - expect: {"[seats[1].bot, seats[1].ready]": [adept, true], 'table("ben").hand': null}
      - {request: {<<: *new, viewer: ben}, refused: Others are still playing.}
      - request: {path: /lumos/ready, method: POST, viewer: ada}
      - request: *new
      - expect: {phase: lobby, turn: 0, sum(arcs): 0, layouts: [], last_reveal: null, len(seats): 2}

  - name: in the lobby a player may remove somebody who has gone, and by name only once
    steps:
      - request: &ben {<<: *join, viewer: ben, body: {name: Ben}}
      - request: {<<: *join, viewer: cat, body: {name: Cat}}
      - *ada_joins
      - request: &remove_ben {<<: *leave, viewer: ada, body: {name: Ben}}
      - {request: *remove_ben, refused: Ben has no seat.}
      - {request: {<<: *leave, viewer: ada, body: {name: 7}}, refused: Give a name}
      - expect: {"each seat in seats: seat.name": [Cat, Ada]}
      - request: *ben
      - *ada_starts
      - {request: *remove_ben, refused: That seat is not yours.}

  - name: an onlooker may make room at a full table
    steps:
      - request: *ben
      - repeat: {times: 5, steps: [request: *bot]}
      - request: {<<: *leave, viewer: cat, body: {name: Ben}}
      - expect: {len(seats): 5, present: []}

  - name: the result outlasts the clearing of the board, a restart, and a game that is broken off
    with: {turns: 1}
    steps:
      - *ada_joins
      - request: *ben
      - *ada_starts
      - request: {path: /lumos/place, method: POST, viewer: ada, body: {pieces: [kind: prism]}}
      - advance: 2m
      - expect: {phase: over, 'result("ben")': null}
      - request: {<<: *new, viewer: onlooker}
      - restart: {down: 1m}
      - expect:
          - phase == "lobby" and result("ben").phase == "over" and len(result("ben").outcome.winners) > 0
          - result("ben").reveal.pieces[0].kind == "prism" and len(result("ben").owners) == 60
          - 'equal(each seat in result("ben").seats: seat.yours, [false, true])'
          - 'not any(each seat in result(null).seats: seat.yours) and not contains(toJSON(result("ben")), "ada")'
      - request: *remove_ben
      - *ada_starts
      - request: *new
      - expect: {'each seat in result("ada").seats: seat.name': [Ada, Ben]}

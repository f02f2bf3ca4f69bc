# Whole games, from the lobby to their end, by the routes alone.

scenarios:
  - name: four people play all twenty turns
    steps:
      - &ada_joins {request: {<<: &join {path: /lumos/join, method: POST}, viewer: ada, body: {name: Ada}}}
      - request: {<<: *join, viewer: ben, body: {name: Ben}}
      - request: {<<: *join, viewer: cat, body: {name: Cat}}
      - request: {<<: *join, viewer: dan, body: {name: Dan}}
      - request: &start {path: /lumos/start, method: POST, viewer: ada}
      - repeat:
          times: 20
          steps:
            - expect: {phase: placing}
            - &ada_places
              request: &place {path: /lumos/place, method: POST, viewer: ada, body: {pieces: [kind: prism, kind: lens]}}
            - request: {<<: *place, viewer: cat}
            - request: &ready {path: /lumos/ready, method: POST, viewer: ada}
            - request: {<<: *ready, viewer: ben}
            - request: {<<: *ready, viewer: cat}
            - request: {<<: *ready, viewer: dan}
            - expect: {len(last_reveal.pieces): 4}
            - advance: 8s
      - expect: {turn: 20, present: [0, 1, 2, 3]}
      - &ended_by_the_rules
        expect:
          - phase == "over" and deadline == null and len(score_sheet) == turn and sum(arcs) > 0
          - equal(score_sheet[turn - 1], scores) and sum(scores) == sum(arcs)
          - "len(outcome.winners) > 0 and all(each seat in outcome.winners: scores[seat] == max(scores))"
          - (outcome.by == "all arcs") == (max(scores) == 60 / len(seats))
          - outcome.by == "all arcs" or turn == board(null).turns
          - "all(each row in slice(score_sheet, 0, -1): max(row) < 60 / len(seats))"
          - "all(each pieces, seat in layouts: layout_problem(seat, pieces) == null)"

  - name: a person and three bots play a whole game
    with: &quick_bots {bot_tries: 4}
    steps:
      - *ada_joins
      - request: {<<: *start, body: {seats: 4}}
      - *ada_places
      - advance: 1h
      - expect: {"each seat in 0..3: len(each owner in owners with owner == seat)": [15, 15, 15, 15]}
      - *ended_by_the_rules

  - name: a person and four bots play a whole game
    with: *quick_bots
    steps:
      - *ada_joins
      - request: {<<: *start, body: {seats: 5}}
      - *ada_places
      - advance: 1h
      - expect: {"each seat in 0..4: len(each owner in owners with owner == seat)": [12, 12, 12, 12, 12]}
      - *ended_by_the_rules

  - name: a person and five bots play a whole game
    with: *quick_bots
    steps:
      - *ada_joins
      - request: {<<: *start, body: {seats: 6}}
      - *ada_places
      - advance: 1h
      - expect: {"each seat in 0..5: len(each owner in owners with owner == seat)": [10, 10, 10, 10, 10, 10]}
      - *ended_by_the_rules

  - name: six bots play until one has all its arcs
    with: {<<: *quick_bots, turns: 100}
    steps:
      - request: {<<: *start, body: {seats: 6}}
      - advance: 1h
      - expect: {outcome.by: all arcs, max(scores): 10, turn < 100: true}
      - *ended_by_the_rules

  - name: two who reach the same score in the last turn draw
    with: {turns: 1}
    seed: 28   # The deal and the beam favour neither.
    steps:
      - *ada_joins
      - request: {<<: *join, viewer: ben, body: {name: Ben}}
      - request: *start
      - request: {<<: *place, body: {pieces: [{kind: lens, x: 0, y: 0.25, angle: 90}]}}
      - request: {<<: *place, viewer: ben, body: {pieces: [{kind: lens, x: 0, y: -0.25, angle: 90}]}}
      - request: *ready
      - request: {<<: *ready, viewer: ben}
      - expect: {outcome: {winners: [0, 1], by: most arcs}, "scores[0] == scores[1] and scores[0] > 0": true}
      - *ended_by_the_rules

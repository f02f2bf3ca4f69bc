# The beam's direction is random, so these games have either no pieces or a box of lenses that no ray can miss.

scenarios:
  - name: the table of the arcs
    steps:
      - expect:
          ? |
            effect_of([{arc: 0, deflected: true}, {arc: 1, deflected: true},
                       {arc: 2, deflected: false}, {arc: 3, deflected: false},
                       {arc: 4, deflected: true}, {arc: 4, deflected: false},
                       {arc: 5, deflected: false}, {arc: 5, deflected: true}, {arc: null, deflected: true}],
                      [false, true, false, true, false, true, false, true])
          : {set: [0, 4], reset: [3]}

  - name: direct light resets the arcs under the beam, and no others
    given: {arcs: on}
    steps:
      - &ada_joins {request: {path: /lumos/join, method: POST, viewer: ada, body: {name: Ada}}}
      - &ben_joins {request: {path: /lumos/join, method: POST, viewer: ada, body: {name: Ben}}}
      - &start {request: {path: /lumos/start, method: POST, viewer: ada}}
      - &both_are_ready {repeat: {times: 2, steps: [request: {path: /lumos/ready, method: POST, viewer: ada}]}}
      # The beam covers 6.89 degrees to either side, and an arc 3 to either side of its middle.
      - expect: |
          all(each is_set, arc in lit: is_set == (abs((arc * 6 + 3 - last_reveal.direction + 540) % 360 - 180) > 9.89))

  - name: direct light sets nothing, and equal scores reached together are a draw
    with: {turns: 3}
    steps:
      - *ada_joins
      - *ben_joins
      - *start
      - repeat: {times: 3, steps: [expect: {outcome: null}, *both_are_ready, advance: 8s]}
      - expect: {sum(arcs): 0, phase: over, outcome: {winners: [0, 1], by: most arcs}}

  - name: deflected light sets arcs, and the first with all of theirs wins at once
    with: {turns: 100, piece_size: 0.4, beam_width: 0.2}
    given:
      <<: &under_way
        phase: placing
        turn: 1
        seats:
          - {name: Ada, viewer: ada, bot: null, ready: false, idle: 0}
          - {name: Ben, viewer: ada, bot: null, ready: false, idle: 0}
        owners: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
        # Ada lacks one arc, and Ben all of his.
        arcs: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
               0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
      layouts:
        - [{kind: lens, x: 0.19, y: 0, angle: 0}, {kind: lens, x: 0, y: 0.19, angle: 90}]
        - [{kind: lens, x: -0.19, y: 0, angle: 0}, {kind: lens, x: 0, y: -0.19, angle: 90}]
    steps:
      - advance: 1d
      - expect:
          - phase == "over" and turn < 100 and contains(last_reveal.set, 14)
          - 'equal(outcome, {winners: [0], by: "all arcs"})'
          - 'scores[0] == 30 and all(each row in slice(score_sheet, 0, -1): row[0] == 29)'
      - {request: {path: /lumos/ready, method: POST, viewer: ada}, refused: The game is over.}

  - name: after the last turn, the most set arcs win, and a new game keeps the players
    with: {turns: 2}
    given: {<<: *under_way, layouts: [[], []]}
    steps:
      - *both_are_ready
      - expect: {phase: revealed, outcome: null}
      - advance: 8s
      - *both_are_ready
      - expect: {phase: over, outcome: {winners: [0], by: most arcs}, deadline: null}
      - request: {path: /lumos/new, method: POST, viewer: onlooker}
      - expect: {phase: lobby, sum(arcs): 0, outcome: null, "each seat in seats: seat.name": [Ada, Ben]}

  - name: a tie goes to whoever reached that count first
    with: {turns: 3}
    steps:
      - expect:
          "outcome_of([[2, 5, 1], [4, 5, 9]])": null
          "outcome_of([[2, 5, 1], [4, 5, 4], [5, 5, 4]])": {winners: [1], by: first there}
          "outcome_of([[6, 1, 1], [3, 5, 4], [5, 5, 4]])": {winners: [0], by: first there}
          "outcome_of([[9, 1, 1], [3, 4, 4], [3, 5, 5]])": {winners: [1, 2], by: most arcs}
          "outcome_of([[19, 18, 3], [20, 20, 3]])": {winners: [0, 1], by: all arcs}

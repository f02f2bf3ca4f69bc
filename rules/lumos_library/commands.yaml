# The game is played by writing to `command`: from the view, over REST or MQTT, or from another rule.

constants:
  known_moves: >-
    up, down, left, right, go X Y, walk X Y, place, remove X Y, ask A, seat A X Y, visit N, room N, next and restart

variables:
  command:
    type: text
    description: Moves, separated by commas, such as `go 4 5, place`.

rules:
  # One illegal move refuses the write, which takes back the moves before it too.
  obey:
    on: {written: command}
    let:
      moves: split(str(trigger.value ?? ""), ",")
    then:
      - if: len(moves) > 100
        then: [refuse: A command has at most 100 moves.]
      - repeat:
          for_each: moves
          as: written
          then:
            - run: {name: play, with: {written: "${{ written }}"}}
            - run: keep_best
      - emit: obeyed

  # For clients that want the new state, or the reason, as an answer.
  serve:
    on: {request: "${{ path }}"}
    let:
      moves: 'trigger.query.command ?? (typeof(trigger.body) == "object" ? trigger.body.command : trigger.body)'
    then:
      - if: moves
        then:
          - set: {command: "${{ str(moves) }}"}
            result: written
          - if: not written.ok
            then: [refuse: "${{ written.error }}"]
          - wait: {event: obeyed}   # the moves are made in the next round
            timeout: 1s
      - respond: "${{ merge(report(), {picture: picture()}) }}"

routines:
  play:
    parameters: [written]
    then:
      - let: {move: read_move(written)}
      # A torch is meant for where the walk ends. Any other move cuts a walk short.
      - if: move.form == "place"
        then: [run: arrive]
      - set: {route: [], talking_to: null}
      - choose:
          - if: move.form in ways
            then: [run: {name: step, with: {cell: "${{ beside(librarian, ways[move.form]) }}"}}]
          - if: move.form == "walk N N"
            then: [run: {name: set_out, with: {goal: "${{ move.cell }}"}}]
          - if: move.form == "go N N"
            then: [run: {name: set_out, with: {goal: "${{ move.cell }}"}}, run: arrive]
          - if: move.form == "place"
            then: [run: place_torch]
          - if: move.form == "remove" or move.form == "remove N N"
            then: [run: {name: remove_torch, with: {cell: "${{ move.cell ?? librarian }}"}}]
          - if: move.form == "ask A"
            then: [run: {name: ask, with: {letter: "${{ move.letter }}"}}]
          - if: move.form == "seat A N N"
            then: [run: {name: seat, with: {letter: "${{ move.letter }}", chair: "${{ move.cell }}"}}]
          - if: move.form == "visit N"
            then: [run: {name: visit, with: {number: "${{ move.room }}"}}]
          - if: move.form == "room N"
            then: [run: {name: visit, with: {number: "${{ move.room }}"}}, run: start_over]
          - if: move.form == "next"
            then: [run: {name: visit, with: {number: "${{ room_number() % len(catalogue) + 1 }}"}}, run: start_over]
          - if: move.form == "restart"
            then: [run: start_over]
          - else: [refuse: "${{ move.quoted }} is not one of ${{ known_moves }}."]

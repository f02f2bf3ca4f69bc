# The game is played by writing to `command`: from the view, over REST or MQTT, or from another rule.

variables:
  command:
    type: text
    description: >-
      Moves, separated by commas: up, down, left, right, go X Y, walk X Y, place, remove X Y,
      ask A, seat A X Y, room N, next, restart.

rules:
  # One illegal move refuses the write, which takes back the moves before it too.
  obey:
    on: {written: command}
    then:
      - let:
          moves: split(str(trigger.value ?? ""), ",")
      - if: len(moves) > 100
        then: [refuse: A command has at most 100 moves.]
      - repeat:
          for_each: moves
          as: move
          then:
            - script: play(replace(lower(trim(move)), "\\s+", " ", "g"))
            - script: keep_best()
      - emit: obeyed

  # For clients that want the new state, or the reason, as an answer.
  serve:
    on: {request: "${{ path }}"}
    then:
      - let:
          moves: 'trigger.query.command ?? (typeof(trigger.body) == "object" ? trigger.body.command : trigger.body)'
      - if: moves
        then:
          - set: {command: "${{ str(moves) }}"}
            result: written
          - if: not written.ok
            then: [refuse: "${{ written.error }}"]
          - wait: {event: obeyed}   # the moves are made in the next round
            timeout: 1s
      - respond: "${{ merge(report(), {picture: picture()}) }}"

functions:
  play:
    parameters: [move]
    expr: |
      local words = split(move, " ");
      define cell(from) {x: int(words[from]), y: int(words[from + 1])};

      # The move with N for each number, and A for a letter.
      local form = replace(replace(move, "\\b\\d{1,3}\\b", "N", "g"), "\\b[a-z]\\b", "A");
      if form == "place" then arrive() endif;   # a torch is meant for where the walk ends
      route = [];
      talking_to = null;
      case
        when form == "up": step(0, -1)
        when form == "down": step(0, 1)
        when form == "left": step(-1, 0)
        when form == "right": step(1, 0)
        when form == "walk N N": set_out(cell(1))
        when form == "go N N": do set_out(cell(1)); arrive() done
        when form == "place": place_torch()
        when form == "remove": remove_torch(librarian)
        when form == "remove N N": remove_torch(cell(1))
        when form == "ask A": ask(upper(words[1]))
        when form == "seat A N N": seat(upper(words[1]), cell(2))
        when form == "room N": enter_number(int(words[1]))
        when form == "next": enter_number(room_number() % len(catalogue) + 1)
        when form == "restart": enter(plan)
        else refuse(format("{:q} is not one of up, down, left, right, go X Y, walk X Y, place, remove X Y, " +
                           "ask A, seat A X Y, room N, next and restart.", substr(move, 0, 40)))
      end

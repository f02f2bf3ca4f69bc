# The routes that gather a table and break it up. Each answers with the table as its caller may see it.

rules:
  look:
    on: {request: "${{ path }}", method: GET}
    then:
      - respond: "${{ merge(table(trigger.viewer), {board: board(trigger.viewer)}) }}"

  join:
    on: {request: "${{ path }}/join", method: POST}
    then:
      - run: need_a_free_seat
      - let: {name: 'typeof(given(trigger).name) == "string" ? trim(given(trigger).name) : ""'}
      - if: 'len(name) == 0 or len(name) > 16 or match(name, "[\\x00-\\x1f]") != null'
        then: [refuse: "Give a name of 1 to 16 characters, on one line."]
      - if: is_taken(name)
        then: [refuse: "${{ name }} has a seat already."]
      - script: "push(seats, {name: name, viewer: trigger.viewer, bot: null, ready: false, idle: 0})"
      - run: show_the_table

  add_bot:
    on: {request: "${{ path }}/bot", method: POST}
    then:
      - run: need_a_free_seat
      - let: {level: 'given(trigger).level ?? "adept"'}
      - if: not contains(["novice", "adept"], level)
        then: [refuse: A bot's level is novice or adept.]
      - script: seat_a_bot(level)
      - run: show_the_table

  # In the lobby the seat goes. In a game a bot takes it over.
  leave:
    on: {request: "${{ path }}/leave", method: POST}
    then:
      - run: need_a_viewer
      - let: {seat: "given(trigger).seat ?? seats_of(trigger.viewer)[0]"}
      - if: not (phase == "lobby" and is_seat(seat) and seats[seat].bot != null)
        then: [run: {name: need_to_hold, with: {seat: "${{ seat }}"}}]
      - if: phase == "lobby"
        then: [script: "remove(seats, seat)"]
        else: [script: "seats[seat] = merge(seats[seat], {viewer: null, bot: 'adept'})"]
      - run: show_the_table

  start:
    on: {request: "${{ path }}/start", method: POST}
    then:
      - run: need_the_lobby
      - if: len(present) > 0 and len(seats_of(trigger.viewer)) == 0
        then: [refuse: Only a player can start this game.]
      - let: {wanted: "given(trigger).seats ?? max(2, len(seats))"}
      - if: not contains(max(2, len(seats))..6, wanted)
        then: [refuse: "seats must be a whole number from ${{ max(2, len(seats)) }} to 6."]
      - script: |
          while len(seats) < wanted: seat_a_bot("adept");
          deal()
      - run: show_the_table

  new_game:
    on: {request: "${{ path }}/new", method: POST}
    then:
      - run: need_a_viewer
      - if: phase == "lobby"
        then: [refuse: The lobby is open already.]
      - if: phase != "over" and len(arrayDifference(present, seats_of(trigger.viewer))) > 0
        then: [refuse: Others are still playing.]
      - script: clear_the_board()
      - turn_off: arcs
      - run: show_the_table

routines:
  show_the_table:
    - respond: ${{ table(trigger.viewer) }}

  need_a_viewer:
    - if: trigger.viewer == null
      then: [refuse: "Send a viewer key. GET /api/v1/viewer gives you one."]
    - if: trigger.body and typeof(trigger.body) != "object"
      then: [refuse: The body must be a JSON object.]

  need_the_lobby:
    - run: need_a_viewer
    - if: phase != "lobby"
      then: [refuse: The game has begun.]

  need_a_free_seat:
    - run: need_the_lobby
    - if: len(seats) == 6
      then: [refuse: All six seats are taken.]

  need_to_hold:
    parameters: [seat]
    then:
      - if: len(seats_of(trigger.viewer)) == 0
        then: [refuse: You have no seat in this game.]
      - if: not contains(seats_of(trigger.viewer), seat)
        then: [refuse: That seat is not yours.]

functions:
  given:
    description: A request's JSON object, which may be left out.
    parameters: [request]
    expr: request.body or {}

  is_seat:
    parameters: [seat]
    expr: contains(0..5, seat) and seat < len(seats)

  is_taken:
    parameters: [name]
    expr: "any(each player in seats: lower(player.name) == lower(name))"

  seat_a_bot:
    parameters: [level]
    expr: |
      local name = first name in ["Altair", "Vega", "Rigel", "Mira", "Deneb", "Spica"] with not is_taken(name);
      push(seats, {name: name, viewer: null, bot: level, ready: false, idle: 0})

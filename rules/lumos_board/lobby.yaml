# How a table gathers and breaks up. Each route answers with the table as its caller may see it.

constants:
  bot_names: [Altair, Vega, Rigel, Mira, Deneb, Spica]

conditions:
  table_is_full: len(seats) == 6
  lobby_is_stale:
    test: phase == "lobby" and len(seats) > 0
    for: {at_least: "${{ lobby_time }}", restart_on: {changed: seats}}

rules:
  join:
    on: {request: "${{ path }}/join", method: POST}
    then:
      - run: need_a_viewer
      - run: need_a_free_seat
      - run: need_a_name
      - let: {name: name_in(trigger)}
      - if: seat_named(name) != null
        then: [refuse: "${{ name }} has a seat already."]
      - script: push(seats, new_person(name, trigger.viewer))
      - respond: ${{ table(trigger.viewer) }}

  add_bot:
    on: {request: "${{ path }}/bot", method: POST}
    then:
      - run: need_a_viewer
      - run: need_a_free_seat
      - let: {level: 'body_of(trigger).level ?? "adept"'}
      - if: not contains(["novice", "adept"], level)
        then: [refuse: A bot's level is novice or adept.]
      - script: push(seats, new_bot(level))
      - respond: ${{ table(trigger.viewer) }}

  # In the lobby the seat goes. A player may remove any, so that nobody waits for somebody who has gone. An onlooker
  # may remove a bot, or make room at a full table. In a game, only its holder gives a seat up, and a bot takes it.
  leave:
    on: {request: "${{ path }}/leave", method: POST}
    then:
      - run: need_a_viewer
      - if: body_of(trigger).name != null
        then:
          - run: need_a_name
          - if: seat_in(trigger) == null
            then: [refuse: "${{ name_in(trigger) }} has no seat."]
      - let:
          held: seats_of(trigger.viewer)
          seat: seat_in(trigger) ?? mover_in(trigger)
          removable: "each player, place in seats with len(held) > 0 or player.bot != null or table_is_full: place"
      - choose:
          - if: phase == "lobby" and contains(removable, seat)
            then: [script: "remove(seats, seat)"]
          - if: not contains(held, seat)
            then: [run: need_a_seat, refuse: That seat is not yours.]
          - if: len(held) > 1 and seat_in(trigger) == null and table(trigger.viewer).hand == null
            then: [refuse: You hold several seats. Say which one you leave.]
        else:
          - script: seats[seat].viewer = null; seats[seat].bot = "adept"
      - respond: ${{ table(trigger.viewer) }}

  # Bots fill the table, and the arcs are dealt equally and at random.
  start:
    on: {request: "${{ path }}/start", method: POST}
    then:
      - run: need_a_viewer
      - let: {fewest: "max(2, len(seats))", wanted: "body_of(trigger).seats ?? fewest"}
      - choose:
          - if: phase != "lobby"
            then: [refuse: The game has begun.]
          - if: len(present) > 0 and len(seats_of(trigger.viewer)) == 0
            then: [refuse: Only a player can start this game.]
          - if: not contains(fewest..6, wanted)
            then: [refuse: "seats must be a whole number from ${{ fewest }} to 6."]
      - script: "while len(seats) < wanted: push(seats, new_bot('adept'))"
      - set:
          owners: "${{ shuffle(each arc in 0..59: arc % wanted) }}"
          layouts: ${{ filled(wanted, []) }}
      - run: begin_turn
      - respond: ${{ table(trigger.viewer) }}

  # Back to the lobby. Those who were still playing keep their seats, and so do the bots that they asked for.
  new_game:
    on: {request: "${{ path }}/new", method: POST}
    then:
      - run: need_a_viewer
      - choose:
          - if: phase == "lobby"
            then: [refuse: The lobby is open already.]
          - if: phase == "over"
            then: [set: {last_game: "${{ past_game() }}"}]
          - if: len(arrayDifference(present, seats_of(trigger.viewer))) > 0
            then: [refuse: Others are still playing.]
      - let:
          staying: each player, seat in seats with contains(present, seat) or (player.bot != null and len(present) > 0)
      - set:
          seats: "${{ each player in staying: merge(player, {ready: false, idle: 0, own_pieces: null}) }}"
          phase: lobby
          turn: 0
          deadline: null
          owners: []
          layouts: []
          score_sheet: []
          last_reveal: null
          outcome: null
      - turn_off: arcs
      - respond: ${{ table(trigger.viewer) }}

  empty_the_lobby:
    private: true
    when: lobby_is_stale
    then:
      - if: lobby_is_stale   # An admin who starts a rule by hand skips its `when`.
        then: [set: {seats: []}]

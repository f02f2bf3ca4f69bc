# Bots play their own seats, and stand in for people who are away.

variables:
  present:
    expr: "each player, seat in seats with player.viewer != null and player.idle <= absent_after: seat"
    holds: [number]
    description: The seats of people who are still playing.
  silent:
    expr: "each seat in present with turn_is_well_under_way and is_silent(seats[seat].viewer): seat"
    holds: [number]
    description: The seats of people who seem to have gone, though they do not count as away yet.
  bots_to_move:
    # With nobody present, stand-ins wait for the clock, so that a game is not over after a short break.
    expr: |
      each player, seat in seats
        with phase == "placing" and not player.ready and not contains(present, seat)
          and (player.bot != null or len(present) > 0): seat
    holds: [number]
    description: The seats for which a bot has yet to place pieces.

conditions:
  turn_is_well_under_way: {test: phase == "placing", for: "${{ silent_after }}"}

rules:
  # Bots think one at a time, each in a step of its own, so the house is never held up for long.
  bot_moves:
    private: true
    for_each: 0..5
    as: seat
    when: {test: "contains(bots_to_move, seat)", for: "${{ 50 * (seat + 1) }}ms"}
    then:
      - if: contains(bots_to_move, seat)   # An admin who starts a rule by hand skips its `when`.
        then:
          - if: seats[seat].bot == null and seats[seat].own_pieces == null
            then: [script: "seats[seat].own_pieces = clone(layouts[seat])"]
          - if: seats[seat].bot == "novice"
            then: [script: "layouts[seat] = scattered(seat)"]
            else: [script: "layouts[seat] = improved(seat, layouts[seat])"]
          - script: seats[seat].ready = true

  # A player need not wait for somebody who is silent. That seat then counts as away, and stays theirs.
  stand_in:
    on: {request: "${{ path }}/stand-in", method: POST}
    then:
      - run: need_a_viewer
      - let: {seat: seat_in(trigger)}
      - choose:
          - if: len(arrayIntersection(present, seats_of(trigger.viewer))) == 0
            then: [refuse: Only a player can ask for a stand-in.]
          - if: not contains(silent, seat)
            then: [refuse: A bot stands in only for somebody who has been silent.]
      - script: seats[seat].idle = absent_after + 1
      - respond: ${{ table(trigger.viewer) }}

  # Takes a seat back from the bot that stands in, in time for this turn, and with the pieces as they were left.
  come_back:
    on: {request: "${{ path }}/back", method: POST}
    then:
      - run: need_a_seat
      - let: {away: "arrayDifference(seats_of(trigger.viewer), present)"}
      - script: "each seat in away: do seats[seat].ready = false; welcome_back(seat) done"
      - respond: ${{ table(trigger.viewer) }}

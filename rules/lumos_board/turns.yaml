# The course of a game:  lobby -> placing -> revealed -> placing -> ... -> over
#
# A seat is {name, viewer, bot, ready, idle}. A person's has a viewer, and a bot's has the bot's level.
# `ready` means done with the present phase, and `idle` counts the turns begun since the person's last move.

variables:
  present:
    expr: "each player, seat in seats with player.viewer != null and player.idle <= absent_after: seat"
    description: The seats of people who are still playing.
  bots_to_move:
    # With nobody present, stand-ins wait for the clock, so that a game is not over after a short break.
    expr: |
      each player, seat in seats
        with phase == "placing" and not player.ready and not contains(present, seat)
          and (player.bot != null or len(present) > 0): seat
    description: The seats for which a bot has yet to place pieces.
  time_allowed:
    expr: |
      duration(turn_time) * max(1, each player in seats with player.viewer != null: len(seats_of(player.viewer)))
    description: Milliseconds for a turn. People who pass one screen round get `turn_time` each.

conditions:
  placing_is_over:
    any:
      - 'phase == "placing" and all(each player in seats: player.ready)'
      - {test: phase == "placing", for: "${{ time_allowed }}ms"}
  reveal_is_over:
    any:
      - 'phase == "revealed" and len(present) > 0 and all(each seat in present: seats[seat].ready)'
      - {test: phase == "revealed", for: "${{ reveal_time }}"}
  lobby_is_stale:
    test: phase == "lobby" and len(seats) > 0
    for: {at_least: "${{ lobby_time }}", restart_on: {changed: seats}}

# An admin can still start a private rule by hand, which skips its `when`. So each looks again before it acts.
rules:
  # Bots think one at a time, each in a step of its own, so the house is never held up for long.
  bot_moves:
    private: true
    for_each: 0..5
    as: seat
    when: {test: "contains(bots_to_move, seat)", for: "${{ 50 * (seat + 1) }}ms"}
    then:
      - if: contains(bots_to_move, seat)
        then: [script: "layouts[seat] = bot_layout(seat); seats[seat].ready = true"]

  reveal:
    private: true
    when: placing_is_over
    then:
      - if: placing_is_over
        then:
          - script: last_reveal = revealed(round(random() * 360, 2))
          - set: {arcs: "${{ arcs_after(last_reveal) }}"}
          - script: |
              push(score_sheet, scores);
              outcome = outcome_of(score_sheet);
              if outcome then enter("over", null) else enter("revealed", duration(reveal_time)) endif

  next_turn:
    private: true
    when: reveal_is_over
    then:
      - if: reveal_is_over
        then: [script: begin_turn()]

  empty_the_lobby:
    private: true
    when: lobby_is_stale
    then:
      - if: lobby_is_stale
        then: [script: "seats = []"]

functions:
  change_seat:
    parameters: [seat, changes]
    expr: seats[seat] = merge(seats[seat], changes)

  enter:
    parameters: [next_phase, milliseconds]
    expr: |
      phase = next_phase;
      deadline = milliseconds == null ? null : time() + milliseconds;
      each player in seats: player.ready = false

  deal: |
    owners = shuffle(each arc in 0..59: arc % len(seats));
    layouts = filled(len(seats), []);
    begin_turn()

  begin_turn: |
    turn += 1;
    each player in seats with player.viewer != null: player.idle += 1;
    enter("placing", time_allowed)

  # Back to the lobby. Those who were still playing keep their seats, and so do the bots that they asked for.
  clear_the_board: |
    seats = each player, seat in seats with contains(present, seat) or (player.bot != null and len(present) > 0);
    layouts = [];
    owners = [];
    score_sheet = [];
    last_reveal = null;
    outcome = null;
    turn = 0;
    each player in seats: player.idle = 0;
    enter("lobby", null)

  revealed:
    description: Everybody's pieces, the beam through them, and the arcs that it sets and resets.
    parameters: [direction]
    expr: |
      local pieces = [];
      each layout, seat in layouts: each piece in layout: push(pieces, merge(piece, {seat: seat}));
      merge({turn: turn, at: time(), pieces: pieces}, shine(direction, pieces))

  shine:
    parameters: [direction, pieces]
    expr: |
      local trails = beam(direction, pieces);
      each trail in trails: trail.points = each point in trail.points: [round(point[0], 4), round(point[1], 4)];
      merge({direction: direction, trails: trails}, effect_of(trails, lit))

# What each viewer is shown. No other way leads from `seats` and `layouts` to a client.

feeds:
  board:
    description: What does not change during a game.
    expr: |
      {path: path, turns: turns, kit: kit, colours: colours, piece_size: piece_size, beam_width: beam_width,
       dark_radius: dark_radius, grey_radius: grey_radius}

  table:
    description: The game as this viewer may see it.
    expr: |
      local mine = seat_in_hand(viewer);
      {phase: phase, turn: turn, deadline: deadline, owners: owners, lit: lit,
       seats: each player, seat in seats:
         {name: player.name, bot: player.bot, ready: player.ready, score: scores[seat],
          away: player.viewer != null and not contains(present, seat), yours: contains(seats_of(viewer), seat)},
       hand: phase == "placing" and mine != null ? {seat: mine, sector: sector_of(mine), pieces: layouts[mine]} : null,
       reveal: phase == "placing" ? null : last_reveal,
       score_sheet: score_sheet, outcome: outcome}

functions:
  seats_of:
    parameters: [viewer]
    expr: "each player, seat in seats with viewer != null and player.viewer == viewer: seat"

  # People who pass one screen round are one viewer, who holds one seat at a time: the first that is not ready.
  seat_in_hand:
    parameters: [viewer]
    expr: |
      local held = seats_of(viewer);
      len(held) == 1 ? held[0] : first seat in held with not seats[seat].ready

# What light does to the arcs, and who has won.

functions:
  #   light that reaches an arc    it was reset    it was set
  #   deflected                    becomes set     stays set
  #   direct                       stays reset     becomes reset
  #   both                         becomes set     stays set
  effect_of:
    description: The arcs that some trails would set, and those that they would reset.
    parameters: [trails, before]
    expr: |
      local deflected = [];
      local direct = [];
      each trail in trails with trail.arc != null: do
        local reached = trail.deflected ? deflected : direct;
        if not contains(reached, trail.arc) then push(reached, trail.arc) endif
      done;
      {set: each arc in deflected with not before[arc],
       reset: each arc in direct with before[arc] and not contains(deflected, arc)}

  arcs_after:
    parameters: [effect]
    expr: "each was_set, arc in lit: contains(effect.set, arc) or (was_set and not contains(effect.reset, arc))"

  # {winners, by}, or null while the game goes on. Several winners are a draw.
  outcome_of:
    parameters: [sheet]
    expr: |
      local latest = sheet[len(sheet) - 1];
      local best = max(latest);
      local is_free = best == 60 / len(latest);
      if not is_free and len(sheet) < turns then return null endif;

      define reached_in(seat) first row, index in sheet with row[seat] >= best: index;
      local leaders = each score, seat in latest with score == best: seat;
      local earliest = min(each seat in leaders: reached_in(seat));
      local winners = each seat in leaders with reached_in(seat) == earliest;
      {winners: winners, by: is_free ? "all arcs" : len(winners) < len(leaders) ? "first there" : "most arcs"}

  # Directions evenly spread over a seat's sector, about `step` degrees apart.
  sweep:
    parameters: [seat, step]
    expr: |
      local sector = sector_of(seat);
      local number = round((sector.to - sector.from) / step);
      each place in 0..number - 1: sector.from + (place + 0.5) * (sector.to - sector.from) / number

  # What a seat's own pieces promise, should the beam come its way: for each arc the chance that it changes,
  # and for each seat the arcs that it gains on average.
  forecast:
    parameters: [seat, pieces]
    expr: |
      local directions = sweep(seat, 4);
      local chances = filled(60, 0);
      each direction in directions: do
        local effect = effect_of(beam(direction, pieces), lit);
        each arc in concat(effect.set, effect.reset): chances[arc] += 1 / len(directions)
      done;
      local gains = filled(len(seats), 0);
      each chance, arc in chances: gains[owners[arc]] += lit[arc] ? -chance : chance;
      {chances: each chance in chances: round(chance, 3), gains: each gain in gains: round(gain, 2)}

# How bots arrange their pieces. They see what a player sees: the arcs, the scores and their own sector.

functions:
  bot_layout:
    parameters: [seat]
    expr: 'seats[seat].bot == "novice" ? scattered(seat) : improved(seat, layouts[seat])'

  # The novice drops every piece at random.
  scattered:
    parameters: [seat]
    expr: "settled(seat, each kind in spare_kinds([]): {kind: kind})"

  # The adept starts from its last layout, tries one change after another, and keeps those that promise more.
  improved:
    parameters: [seat, pieces]
    expr: |
      local worth = arc_worth(seat);
      local probes = probes_for(seat);
      local best = promise(pieces, probes, worth);
      each attempt in 1..bot_tries: do
        local changed = with_a_change(seat, pieces);
        local promised = changed ? promise(changed, probes, worth) : -Infinity;
        if promised > best then pieces = changed; best = promised endif
      done;
      pieces

  # What it is worth to a seat that each arc is set. A rival's arcs count against it, the leader's most.
  arc_worth:
    parameters: [seat]
    expr: |
      local threats = each score, rival in scores: rival == seat ? 0 : (score + 1) ** 2;
      each owner in owners: owner == seat ? 1 : -threats[owner] / sum(threats)

  # Thin stand-ins for the beam, in one colour: a bot has to trace them for every layout that it weighs.
  probes_for:
    parameters: [seat]
    expr: 'each direction in sweep(seat, 10): parallel_rays(direction, 4, "green")'

  promise:
    parameters: [pieces, probes, worth]
    expr: |
      local surfaces = all_surfaces(pieces);
      sum(each probe in probes: do
        local effect = effect_of(trace(probe, surfaces), lit);
        sum(each arc in effect.set: worth[arc]) - sum(each arc in effect.reset: worth[arc])
      done)

  # The layout with one piece added, nudged or put elsewhere; or null if no legal change turns up.
  with_a_change:
    parameters: [seat, pieces]
    expr: |
      local spare = spare_kinds(pieces);
      local chosen = randomInt(0, len(pieces) + len(spare) - 1);
      local old = pieces[chosen];
      local kind = old ? old.kind : spare[chosen - len(pieces)];
      local others = each piece, place in pieces with place != chosen;
      local is_nudge = old and random() < 0.5;
      each attempt in 1..12: do
        local piece = is_nudge ? nudged(old) : aimed_inwards(thrown(seat, kind));
        if piece_problem(seat, piece, others) == null then return push(others, piece) endif
      done;
      null

  nudged:
    parameters: [piece]
    expr: |
      define wobbled(value) round(value + (random() - 0.5) * piece_size / 2, 3);
      {kind: piece.kind, x: wobbled(piece.x), y: wobbled(piece.y), angle: (piece.angle + randomInt(340, 380)) % 360}

  # A mirror or lens that stands edge on to the centre catches no light.
  aimed_inwards:
    parameters: [piece]
    expr: |
      local outwards = round(atan2(piece.y, piece.x) * 180 / pi);
      piece.kind == "prism" ? piece : merge(piece, {angle: (outwards + randomInt(310, 410)) % 360})

  spare_kinds:
    description: The kind of each piece of the set that is not among these.
    parameters: [pieces]
    expr: |
      local spare = [];
      each owned, kind in kit: spare = concat(spare, filled(owned - count_of(kind, pieces), kind));
      spare

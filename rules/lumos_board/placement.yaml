# Where pieces may stand. Each `..._problem` gives the reason why not, or null.

constants:
  kit: {mirror: "${{ mirrors }}", lens: "${{ lenses }}", prism: "${{ prisms }}"}
  # The room that a piece needs around it. With it, neighbours' pieces do not touch across a border either.
  clearance: 0.01

functions:
  count_of:
    parameters: [kind, pieces]
    expr: len(each piece in pieces with piece.kind == kind)

  layout_problem:
    parameters: [seat, pieces]
    expr: |
      local problems = each piece, place in pieces: piece_problem(seat, piece, slice(pieces, 0, place));
      problems[0]

  # Whether one piece may join others that stand already.
  piece_problem:
    parameters: [seat, piece, others]
    expr: |
      local surfaces = surfaces_of(piece);
      local sector = sector_of(seat);
      local start = towards(sector.from);
      local finish = towards(sector.to);
      each surface in surfaces: each point in ends_of(surface): do
        if hypot(point.x, point.y) > 1 - clearance then
          return format("The {} must lie inside the rim.", piece.kind)
        endif;
        if min(start.x * point.y - start.y * point.x, point.x * finish.y - point.y * finish.x) < clearance then
          return format("The {} must lie wholly in your own sector.", piece.kind)
        endif
      done;
      if comes_within(piece, dark_radius) then return "Nothing may stand in the dark centre." endif;
      if comes_within(piece, grey_radius) and first other in others with comes_within(other, grey_radius) then
        return "The grey ring takes only one of your pieces."
      endif;
      first other in others with overlap(piece, other): format("The {} overlaps a {}.", piece.kind, other.kind)

  comes_within:
    description: Whether any part of a piece is nearer to the centre than this.
    parameters: [piece, radius]
    expr: |
      hypot(piece.x, piece.y) < radius + piece_size and
        min(each surface in surfaces_of(piece): distance_to({x: 0, y: 0}, surface)) < radius

  # All surfaces are equally long, so no piece fits inside another, and it is enough to compare outlines.
  overlap:
    parameters: [piece, other]
    expr: |
      hypot(piece.x - other.x, piece.y - other.y) < 1.2 * piece_size + 2 * clearance and
        min(each a in surfaces_of(piece): each b in surfaces_of(other): gap_between(a, b)) < 2 * clearance

  # A piece dropped on the sector at random, all spots being equally likely. It may not be allowed there.
  thrown:
    parameters: [seat, kind]
    expr: |
      local sector = sector_of(seat);
      local bearing = towards(sector.from + random() * (sector.to - sector.from));
      local radius = sqrt(random());
      {kind: kind, x: round(radius * bearing.x, 3), y: round(radius * bearing.y, 3), angle: randomInt(0, 359)}

  free_spot:
    description: A piece at a random spot where it may stand, or null if none turns up.
    parameters: [seat, kind, others]
    expr: |
      each attempt in 1..200: do
        local piece = thrown(seat, kind);
        if piece_problem(seat, piece, others) == null then return piece endif
      done;
      null

  # Pieces in the form that is kept. One without a spot gets a free one, and is left out if there is none.
  settled:
    parameters: [seat, pieces]
    expr: |
      local standing = each piece in pieces with piece.x != null:
        {kind: piece.kind, x: piece.x, y: piece.y, angle: (piece.angle % 360 + 360) % 360};
      each piece in pieces with piece.x == null: do
        local found = free_spot(seat, piece.kind, standing);
        if found then push(standing, found) endif
      done;
      standing

# The shapes of the board and its pieces.
#
# The centre is (0, 0) and the rim has radius 1. As on a screen, x runs right and y down, and angles are
# degrees clockwise from three o'clock.
#
# A piece is {kind, x, y, angle}: its middle, and the way that it faces. It is made of flat surfaces.
# A surface is {kind, x, y, ux, uy}: its middle, and a unit vector along it. All are `piece_size` long.

functions:
  towards:
    description: The unit vector at an angle.
    parameters: [angle]
    expr: "{x: cos(angle * pi / 180), y: sin(angle * pi / 180)}"

  arc_at:
    description: The arc that a point of the rim belongs to.
    parameters: [x, y]
    expr: (floor(atan2(y, x) / (2 * pi) * 60) + 60) % 60

  sector_of:
    description: The angles between which a seat's sector lies.
    parameters: [seat]
    expr: "{from: 360 * seat / len(seats), to: 360 * (seat + 1) / len(seats)}"

  # A mirror or lens is one surface. A prism is an equilateral triangle, whose surfaces face outwards.
  surfaces_of:
    parameters: [piece]
    expr: |
      local is_prism = piece.kind == "prism";
      local out = is_prism ? piece_size / sqrt(12) : 0;
      each turned in is_prism ? [0, 120, 240] : [0]: do
        local normal = towards(piece.angle + turned);
        {kind: piece.kind, x: piece.x + out * normal.x, y: piece.y + out * normal.y, ux: -normal.y, uy: normal.x}
      done

  all_surfaces:
    parameters: [pieces]
    expr: |
      local surfaces = [];
      each piece in pieces: surfaces = concat(surfaces, surfaces_of(piece));
      surfaces

  ends_of:
    parameters: [surface]
    expr: |
      each along in [-piece_size / 2, piece_size / 2]:
        {x: surface.x + along * surface.ux, y: surface.y + along * surface.uy}

  distance_to:
    description: From a point to the nearest part of a surface.
    parameters: [point, surface]
    expr: |
      local dx = point.x - surface.x;
      local dy = point.y - surface.y;
      local past_the_end = max(0, abs(dx * surface.ux + dy * surface.uy) - piece_size / 2);
      hypot(past_the_end, dx * surface.uy - dy * surface.ux)

  gap_between:
    description: The least distance between two surfaces.
    parameters: [a, b]
    expr: |
      define side(point, line) (point.x - line.x) * line.uy - (point.y - line.y) * line.ux;
      define straddles(ends, line) side(ends[0], line) * side(ends[1], line) < 0;
      local ends_a = ends_of(a);
      local ends_b = ends_of(b);
      if straddles(ends_a, b) and straddles(ends_b, a) then return 0 endif;
      min(each point in ends_a: distance_to(point, b), each point in ends_b: distance_to(point, a))

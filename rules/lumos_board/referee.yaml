# Who may make a move, and when. Each of these refuses the request with its reason, which undoes the whole move.

functions:
  need:
    parameters: [test, reason]
    expr: if not test then refuse(reason) endif

  body_of:
    description: The JSON object of a viewer's request, which may be left out.
    parameters: [request]
    expr: |
      need(request.viewer != null, "Send a viewer key. GET /api/v1/viewer gives you one.");
      need(not request.body or typeof(request.body) == "object", "The body must be a JSON object.");
      request.body or {}

  held_seats:
    parameters: [viewer]
    expr: |
      need(len(seats_of(viewer)) > 0, "You have no seat in this game.");
      seats_of(viewer)

  need_to_hold:
    parameters: [viewer, seat]
    expr: need(contains(held_seats(viewer), seat), "That seat is not yours.")

  seat_that_is_placing:
    parameters: [request]
    expr: |
      local seat = body_of(request).seat ?? seat_in_hand(request.viewer) ?? held_seats(request.viewer)[0];
      need(phase != "lobby", "The game has not begun.");
      need(phase != "revealed", "The board is revealed and frozen.");
      need(phase != "over", "The game is over.");
      need_to_hold(request.viewer, seat);
      seat

  seat_that_may_move:
    parameters: [request]
    expr: |
      local seat = seat_that_is_placing(request);
      need(not seats[seat].ready, "This seat is ready, so its pieces stay until the reveal.");
      # Without this, a move that was held up on its way could land in a later turn.
      need((body_of(request).turn ?? turn) === turn, format("That move is not for this turn, which is turn {}.", turn));
      seat

  well_formed:
    description: The pieces that a client sent, which might have been anything.
    parameters: [pieces]
    expr: |
      need(isArray(pieces), "Give pieces, a list of {kind, x, y, angle}.");
      need(len(pieces) <= sum(values(kit)), format("You have only {} pieces.", sum(values(kit))));
      each piece in pieces: do
        need(typeof(piece) == "object" and contains(keys(kit), piece.kind), "A piece's kind is mirror, lens or prism.");
        need((is_number(piece.x) and is_number(piece.y) and is_number(piece.angle)) or
               (piece.x == null and piece.y == null and piece.angle == null),
             "A piece has the numbers x, y and angle, or none of them.")
      done;
      each owned, kind in kit:
        need(count_of(kind, pieces) <= owned, format("Your set has only {} of the kind {}.", owned, kind));
      pieces

  is_number:
    parameters: [value]
    expr: typeof(value) == "number" and abs(value) < 1e6

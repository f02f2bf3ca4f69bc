# The routes of a turn. A move is for the seat in the caller's hand, or for the `seat` that it names.

rules:
  place:
    on: {request: "${{ path }}/place", method: POST}
    then:
      - script: |
          local seat = seat_that_may_move(trigger);
          local wanted = body_of(trigger).pieces;
          local pieces = settled(seat, well_formed(wanted));
          local problem = layout_problem(seat, pieces);
          need(problem == null, problem);
          need(len(pieces) == len(wanted), "No room was found for that piece. Move the others closer together.");
          layouts[seat] = pieces;
          change_seat(seat, {idle: 0})
      - respond: ${{ table(trigger.viewer) }}

  ready:
    on: {request: "${{ path }}/ready", method: POST}
    then:
      - script: "change_seat(seat_that_may_move(trigger), {ready: true, idle: 0})"
      - respond: ${{ table(trigger.viewer) }}

  # Changes nothing, so a client may ask about pieces that it is still dragging, wherever they are.
  test_beam:
    on: {request: "${{ path }}/test", method: POST}
    then:
      - script: |
          local seat = seat_that_is_placing(trigger);
          local sector = sector_of(seat);
          local direction = body_of(trigger).direction ?? (sector.from + sector.to) / 2;
          need(is_number(direction) and direction >= sector.from and direction <= sector.to,
               format("A test beam goes through your own sector, from {} to {} degrees.", sector.from, sector.to));
          local pieces = settled(seat, well_formed(body_of(trigger).pieces ?? layouts[seat]));
          merge(shine(direction, pieces), forecast(seat, pieces), {problem: layout_problem(seat, pieces)})
        result: trial
        else: [respond: {status: 500, body: {error: "${{ trial.error }}"}}, stop]
      - respond: ${{ trial.value }}

  # Says that the caller has seen enough of the reveal.
  go_on:
    on: {request: "${{ path }}/next", method: POST}
    then:
      - script: |
          local held = held_seats(trigger.viewer);
          need(phase == "revealed", "There is no reveal to move on from.");
          each seat in held: change_seat(seat, {ready: true, idle: 0})
      - respond: ${{ table(trigger.viewer) }}

  # Takes a seat back from the bot that stands in, in time for this turn.
  come_back:
    on: {request: "${{ path }}/back", method: POST}
    then:
      - script: |
          each seat in arrayDifference(held_seats(trigger.viewer), present): change_seat(seat, {ready: false, idle: 0})
      - respond: ${{ table(trigger.viewer) }}

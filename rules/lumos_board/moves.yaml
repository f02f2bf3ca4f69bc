# The routes of a turn. A move is for the seat in the caller's hand, or for the `seat` that it names.

rules:
  place:
    on: {request: "${{ path }}/place", method: POST}
    then:
      - run: need_to_be_placing
      - let: {seat: acting_seat(trigger)}
      - run: {name: arrange, with: {seat: "${{ seat }}", pieces: "${{ given(trigger).pieces }}"}}
      - script: seats[seat].idle = 0
      - run: show_the_table

  ready:
    on: {request: "${{ path }}/ready", method: POST}
    then:
      - run: need_to_be_placing
      - script: "seats[acting_seat(trigger)] = merge(seats[acting_seat(trigger)], {ready: true, idle: 0})"
      - run: show_the_table

  # Changes nothing, so a client may ask about pieces that it is still dragging.
  test_beam:
    on: {request: "${{ path }}/test", method: POST}
    then:
      - run: need_a_hand
      - let: {seat: acting_seat(trigger)}
      - let:
          sector: sector_of(seat)
          pieces: given(trigger).pieces ?? layouts[seat]
      - let: {direction: "given(trigger).direction ?? (sector.from + sector.to) / 2"}
      - if: not (is_number(direction) and direction >= sector.from and direction <= sector.to)
        then: [refuse: "A test beam goes through your own sector, from ${{ sector.from }} to ${{ sector.to }} degrees."]
      - run: {name: need_no, with: {problem: "${{ form_problem(pieces) }}"}}
      - let: {standing: "settled(seat, pieces)"}
      - respond: >-
          ${{ merge(shine(direction, standing), forecast(seat, standing), {problem: layout_problem(seat, standing)}) }}

  # Says that the caller has seen enough of the reveal.
  go_on:
    on: {request: "${{ path }}/next", method: POST}
    then:
      - run: need_a_viewer
      - run: {name: need_to_hold, with: {seat: "${{ seats_of(trigger.viewer)[0] }}"}}
      - if: phase != "revealed"
        then: [refuse: There is no reveal to move on from.]
      - script: "each seat in seats_of(trigger.viewer): seats[seat] = merge(seats[seat], {ready: true, idle: 0})"
      - run: show_the_table

  # Takes a seat back from the bot that stands in, in time for this turn.
  come_back:
    on: {request: "${{ path }}/back", method: POST}
    then:
      - run: need_a_viewer
      - run: {name: need_to_hold, with: {seat: "${{ seats_of(trigger.viewer)[0] }}"}}
      - script: |
          each seat in arrayDifference(seats_of(trigger.viewer), present):
            seats[seat] = merge(seats[seat], {ready: false, idle: 0})
      - run: show_the_table

routines:
  arrange:
    parameters: [seat, pieces]
    then:
      - run: {name: need_no, with: {problem: "${{ form_problem(pieces) }}"}}
      - let: {standing: "settled(seat, pieces)"}
      - run: {name: need_no, with: {problem: "${{ layout_problem(seat, standing) }}"}}
      - if: len(standing) < len(pieces)
        then: [refuse: No room was found for that piece. Move the others closer together.]
      - script: layouts[seat] = standing

  need_no:
    parameters: [problem]
    then:
      - if: problem != null
        then: [refuse: "${{ problem }}"]

  need_a_hand:
    - run: need_a_viewer
    - run: {name: need_to_hold, with: {seat: "${{ acting_seat(trigger) }}"}}
    - choose:
        - {if: phase == "lobby", then: [refuse: The game has not begun.]}
        - {if: phase == "revealed", then: [refuse: The board is revealed and frozen.]}
        - {if: phase == "over", then: [refuse: The game is over.]}

  need_to_be_placing:
    - run: need_a_hand
    - if: seats[acting_seat(trigger)].ready
      then: [refuse: "This seat is ready, so its pieces stay until the reveal."]
    # Without this, a move that was held up on its way could land in a later turn.
    - if: (given(trigger).turn ?? turn) !== turn
      then: [refuse: "That move is not for this turn, which is turn ${{ turn }}."]

functions:
  acting_seat:
    parameters: [request]
    expr: given(request).seat ?? seat_in_hand(request.viewer) ?? seats_of(request.viewer)[0]

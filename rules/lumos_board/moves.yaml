# The moves of a turn. A move is for the seat in the caller's hand, or for the `seat` that it names.

rules:
  place:
    on: {request: "${{ path }}/place", method: POST}
    then:
      - run: need_the_move
      - let:
          seat: mover_in(trigger)
          wishes: body_of(trigger).pieces
          # Always allowed, so nobody is stuck with a layout that an edit of the parameters has made illegal.
          takes_back: is_part_of(wishes, layouts[seat])
      - if: not takes_back and wishes_problem(wishes) != null
        then: [refuse: "${{ wishes_problem(wishes) }}"]
      - let:
          pieces: settled(seat, wishes)
          problem: "takes_back ? null : layout_problem(seat, pieces)"
      - choose:
          - if: problem != null
            then: [refuse: "${{ problem }}"]
          - if: len(pieces) < len(wishes)
            then: [refuse: No room was found for that piece. Move the others closer together.]
      - script: layouts[seat] = pieces; note_move(seat)
      - respond: ${{ table(trigger.viewer) }}

  ready:
    on: {request: "${{ path }}/ready", method: POST}
    then:
      - run: need_the_move
      - let: {seat: mover_in(trigger)}
      - script: seats[seat].ready = true; note_move(seat)
      - respond: ${{ table(trigger.viewer) }}

  # Changes nothing, so a client may ask about pieces that it is still dragging, wherever they are.
  test_beam:
    on: {request: "${{ path }}/test", method: POST}
    then:
      - run: need_to_be_placing
      - let:
          seat: mover_in(trigger)
          sector: sector_of(seat)
          direction: body_of(trigger).direction ?? (sector.from + sector.to) / 2
          wishes: body_of(trigger).pieces ?? layouts[seat]
      - choose:
          - if: not is_number(direction) or direction < sector.from or direction > sector.to
            then:
              - refuse: A test beam goes through your own sector, from ${{ sector.from }} to ${{ sector.to }} degrees.
          - if: wishes_problem(wishes) != null
            then: [refuse: "${{ wishes_problem(wishes) }}"]
      - script: trial_of(seat, direction, settled(seat, wishes))
        result: trial
        else: [respond: {status: 500, body: {error: "${{ trial.error }}"}}, stop]
      - respond: ${{ trial.value }}

  # Says that the caller has seen enough of the reveal.
  go_on:
    on: {request: "${{ path }}/next", method: POST}
    then:
      - run: need_a_seat
      - if: phase != "revealed"
        then: [refuse: There is no reveal to move on from.]
      - script: "each seat in seats_of(trigger.viewer): do seats[seat].ready = true; welcome_back(seat) done"
      - respond: ${{ table(trigger.viewer) }}

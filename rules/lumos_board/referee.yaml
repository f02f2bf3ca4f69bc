# Who may make a move, and when. A refusal answers the request with its reason, and undoes the whole move.

routines:
  need_a_viewer:
    then:
      - choose:
          - if: trigger.viewer == null
            then: [refuse: Send a viewer key. GET /api/v1/viewer gives you one.]
          - if: trigger.body and typeof(trigger.body) != "object"
            then: [refuse: The body must be a JSON object.]

  need_a_name:
    then:
      - if: name_in(trigger) == null
        then: [refuse: "Give a name of 1 to 16 characters, on one line."]

  need_a_free_seat:
    then:
      - choose:
          - if: phase != "lobby"
            then: [refuse: The game has begun.]
          - if: table_is_full
            then: [refuse: All six seats are taken.]

  need_a_seat:
    then:
      - if: len(seats_of(trigger.viewer)) == 0
        then: [refuse: You have no seat in this game.]

  need_to_be_placing:
    then:
      - run: need_a_viewer
      - choose:
          - if: phase == "lobby"
            then: [refuse: The game has not begun.]
          - if: phase == "revealed"
            then: [refuse: The board is revealed and frozen.]
          - if: phase == "over"
            then: [refuse: The game is over.]
          - if: not contains(seats_of(trigger.viewer), mover_in(trigger))
            then: [run: need_a_seat, refuse: That seat is not yours.]

  need_the_move:
    then:
      - run: need_to_be_placing
      - choose:
          - if: seats[mover_in(trigger)].ready
            then: [refuse: "This seat is ready, so its pieces stay until the reveal."]
          # Without this, a move that was held up on its way could land in a later turn.
          - if: (body_of(trigger).turn ?? turn) !== turn
            then: [refuse: "That move is not for this turn, which is turn ${{ turn }}."]

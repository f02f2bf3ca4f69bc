# The course of a game:  lobby -> placing -> revealed -> placing -> ... -> over

conditions:
  # The players' clocks count down to `deadline`, so a phase ends then, whoever has left meanwhile.
  time_is_up: "deadline != null and not during([{start: 0, end: deadline}])"

  placing_is_over:
    all:
      - phase == "placing"
      - any:
          - "all(each player in seats: player.ready)"
          - time_is_up
          # A position that was set up without a deadline still plays out.
          - {test: phase == "placing" and deadline == null, for: "${{ turn_time }}"}
  reveal_is_over:
    all:
      - phase == "revealed"
      - any:
          - "len(present) > 0 and all(each seat in present: seats[seat].ready)"
          - time_is_up

  # The two ways in which a game ends.
  somebody_has_all_their_arcs: len(scores) > 0 and max(scores) == 60 / len(scores)
  last_turn_is_played: len(score_sheet) >= turns

# An admin can still start a private rule by hand, which skips its `when`. So each looks again before it acts.
rules:
  # The centre sends the beam in a random direction, and it sets and resets the arcs that it reaches.
  reveal:
    private: true
    when: placing_is_over
    then:
      - if: placing_is_over
        then:
          - set: {last_reveal: "${{ revealed(round(random() * 360, 2)) }}"}
          - set: {arcs: "${{ arcs_after(last_reveal) }}"}
          - script: push(score_sheet, scores)
          - script: "each player in seats: player.ready = false"
          - if: somebody_has_all_their_arcs or last_turn_is_played
            then: [set: {phase: over, deadline: null, outcome: "${{ outcome_of(score_sheet) }}"}]
            else: [set: {phase: revealed, deadline: "${{ time() + duration(reveal_time) }}"}]

  next_turn:
    private: true
    when: reveal_is_over
    then:
      - if: reveal_is_over
        then: [run: begin_turn]

routines:
  begin_turn:
    then:
      - script: "each player in seats: do player.ready = false; if player.viewer then player.idle += 1 endif done"
      # People who pass one screen round get `turn_time` each.
      - let: {most_at_a_screen: "max(1, each player in seats: len(seats_of(player.viewer)))"}
      - set:
          phase: placing
          turn: ${{ turn + 1 }}
          deadline: ${{ time() + most_at_a_screen * duration(turn_time) }}

# People's progress waits for them, also through a restart of the server: see scripts/breaks.lamp. That of a program's
# robot is not saved, so robots alone never write to the disk.

constants:
  most_breaks: 100

variables:
  breaks:
    holds: {Break}
    initial: {}
    private: true
    read_only: true
    description: The progress of people who have stepped out of a game, oldest first.
  checkpoints:
    holds: {Break}
    initial: {}
    private: true
    read_only: true
    description: The progress of people who are in a game, as the breaks that a restart of the server would give them.
  scores_of_people:
    holds: [Score]
    expr: 'each viewer, id in hand_driven: scores[id]'
    private: true

rules:
  # `tabs` changes whenever a page says that it is still there, which keeps positions and timers recent.
  save_progress:
    private: true
    on: [changed: scores_of_people, changed: tabs]
    then:
      - set: {checkpoints: "${{ breaks_of_all() }}"}

  recover_progress:
    private: true
    when: joined == 0 and len(keys(checkpoints)) > 0
    then:
      - script: 'each rest, key in checkpoints: keep_break(key, rest)'
      - set: {checkpoints: {}}

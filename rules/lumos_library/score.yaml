# The score follows the difference from the optimum: the fewest torches that light the room with nobody moved.

variables:
  status:
    holds: text
    description: dark, or lit once every student has enough light.
    expr: 'all(each student in students: student.lit) ? "lit" : "dark"'
  result:
    holds: Result
    private: false
    description: While the room is lit, its torches, score and stars. Otherwise null.
    expr: 'status == "lit" ? rate(len(torches), room.optimum) : null'
  progress:
    holds: [Standing]
    private: false
    description: Every room, with the best result in it.
    expr: 'each listed, index in catalogue: standing_in(listed, index + 1)'
  total:
    holds: number
    description: The sum of the best scores.
    expr: 'sum(each standing in progress: standing.best?.score)'

  # A best counts only for the form of the room in which it was earned.
  fewest:
    holds: {number}
    private: true
    read_only: true
    initial: {}
    description: By room, the fewest torches that have lit it.
  forms:
    holds: {text}
    private: true
    read_only: true
    initial: {}
    description: By room, the form for which `fewest` counts.
  former_bests:
    holds: {number}
    private: true
    read_only: true
    initial: {}
    description: By form, the fewest torches in rooms that have since been edited or removed.

routines:
  keep_best:
    - if: status == "lit"
      then: [script: "fewest[room.name] = min(fewest[room.name], len(torches))"]

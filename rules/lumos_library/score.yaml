# The score follows the difference from the optimum: the fewest torches that light the room with nobody moved.

variables:
  status:
    description: dark, or lit once every student has enough light.
    expr: 'all(each student in students: student.lit) ? "lit" : "dark"'
  result:
    private: false
    description: While the room is lit, its torches, score and stars. Otherwise null.
    expr: 'status == "lit" ? rate(len(torches), room.optimum) : null'
  progress:
    private: false
    description: Every room, with the best result in it.
    expr: |
      each listed, index in catalogue: {
        number: index + 1, name: listed.name, floor: listed.floor, time: listed.time ?? "night",
        optimum: listed.optimum, best: listed.name in fewest ? rate(fewest[listed.name], listed.optimum) : null
      }
  total:
    description: The sum of the best scores.
    expr: 'sum(each entry in progress: entry.best?.score)'

functions:
  # Three stars for the optimum, and a fourth for getting under it.
  rate:
    parameters: [used, optimum]
    expr: |
      local over = used - optimum;
      {
        torches: used,
        score: max(0, points - over * (over > 0 ? penalty : bonus)),
        stars: constrain(3 - over, 1, 4)
      }

  keep_best: |
    if status == "lit" then fewest[room.name] = min(fewest[room.name], len(torches)) endif

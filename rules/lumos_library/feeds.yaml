# What clients are shown. None of it tells who agrees to move before they have been asked.

feeds:
  scene:
    description: What stays the same while a room is played.
    expr: |
      {
        name: room.name, floor: room.floor, time: room.time, hint: room.hint,
        map: each row in slice(room.grid, 1, -1): join(slice(row, 1, -1), "")
      }
  game: report()
  floors: '{rooms: progress, total: total}'
  daylight: 'each spot in spots(): daylight_at(spot)'
  torchlight: 'each spot in spots(): torchlight_at(spot)'
  carried_light: 'each spot in spots(): carried_light_at(spot)'

functions:
  report: |
    local could_place = torch_at(librarian) == null;
    {
      number: room_number(), name: room.name, optimum: room.optimum, threshold: threshold,
      status: status, result: result, librarian: librarian, torches: torches,
      students: each student in students: merge(student, {preview: could_place ? carried_light_at(student) : 0}),
      talking_to: talking_to,
      chairs: talking_to != null and answers[talking_to] ? chairs_for(talking_to) : []
    }

  # The map as it stands, with * for a torch.
  picture: |
    local grid = clone(room.grid);
    define draw(cell, symbol) grid[cell.y][cell.x] = symbol;
    draw(room.start, ".");
    each chair in room.chairs: draw(chair, "h");
    each student in students: draw(student, student.letter);
    draw(librarian, "@");
    each torch in torches: draw(torch, "*");
    each row in slice(grid, 1, -1): rtrim(join(slice(row, 1), ""))

  # Where light is measured for drawing: three by three points in each cell, row by row. The middle one is its centre.
  spots: |
    local points = [];
    each y in 2..3 * room.height + 1: each x in 2..3 * room.width + 1: push(points, {x: x / 3, y: y / 3});
    points

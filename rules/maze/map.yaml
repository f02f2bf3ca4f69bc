# A map is text: rows run along +Z, and characters along +X. Cells are 1 by 1, with their centres
# on whole numbers. Angles are in degrees, clockwise: 0 is +Z and 90 is +X.
# A maze is a map that has been read.

functions:
  rows_of:
    parameters: [text]
    expr: split(replace(rtrim(text), "\r", "", "g"), "\n")

  # Why this is no map, or null. Rows and columns count from 1, as in an editor.
  map_problem:
    parameters: [text]
    expr: |
      define at(z, x, problem) format("The map, row {}, column {}: {}", z + 1, x + 1, problem);
      local rows = rows_of(text);
      local yeti_count = 0;
      if len(rows) > 64 then return at(64, 0, "a map has at most 64 rows.") endif;
      each row, z in rows: do
        if len(rtrim(row)) > 64 then return at(z, 64, "a map has at most 64 columns.") endif;
        each cell, x in split(rtrim(row), ""): do
          if not contains(" XYLabcd", cell) then
            return at(z, x, format("{:q} is not a space, X, Y, L, a, b, c or d.", cell))
          endif;
          if cell == "Y" then yeti_count += 1 endif;
          if yeti_count > 32 then return at(z, x, "a map has at most 32 Yetis.") endif
        done
      done;
      if len(text) > 10000 then return "A map has at most 10,000 characters, spaces included." endif;
      if trim(substr(text, 0, 1)) == "" then at(0, 0, "players start here, so it cannot be a wall.") endif

  read_map:
    parameters: [text]
    expr: |
      local maze = {cells: each row in rows_of(text): split(rtrim(row), ""), lights: {}};
      each light, number in cells_marked(maze, "L"): maze.lights[cell_name(light.x, light.z)] = number;
      maze.dens = cells_marked(maze, "Y");
      maze.reachable = count_reachable(maze);
      maze

  cells_marked:
    parameters: [maze, letter]
    expr: |
      local found = [];
      each row, z in maze.cells: each cell, x in row with cell == letter: push(found, {x: x, z: z});
      found

  # How many cells can be walked to from the start, itself included.
  count_reachable:
    parameters: [maze]
    expr: |
      local reached = {};
      local frontier = [{x: 0, z: 0}];
      while len(frontier) > 0: do
        local cell = pop(frontier);
        if cell_name(cell.x, cell.z) in reached then continue endif;
        reached[cell_name(cell.x, cell.z)] = true;
        each angle in ways_out(maze, cell.x, cell.z):
          push(frontier, {x: cell.x + along_x(angle), z: cell.z + along_z(angle)})
      done;
      len(keys(reached))

  cell_name:
    parameters: [x, z]
    expr: x + "," + z

  is_open:
    parameters: [maze, x, z]
    expr: x >= 0 and z >= 0 and (maze.cells[z]?[x] ?? " ") != " "

  # The angles at which a cell has an open neighbour.
  ways_out:
    parameters: [maze, x, z]
    expr: each angle in [0, 90, 180, 270] with is_open(maze, x + along_x(angle), z + along_z(angle))

  # A step of 1 at this angle. Rounding makes it exact at the right angles.
  along_x:
    parameters: [angle]
    expr: round(sin(angle * pi / 180), 12)
  along_z:
    parameters: [angle]
    expr: round(cos(angle * pi / 180), 12)

  # The same direction, from 0 up to 360.
  bearing:
    parameters: [angle]
    expr: (angle % 360 + 360) % 360

  # The turn from one direction to another, the short way round.
  turn_between:
    parameters: [from, to]
    expr: 180 - bearing(from - to + 180)

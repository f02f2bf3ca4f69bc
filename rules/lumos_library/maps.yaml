# Turns a text map into a room.
#
#   #  wall        w  window      =  bookshelf      (a space)  outside
#   t  table       h  empty chair A  to Z: a student on a chair
#   .  floor       @  floor, where the librarian starts

constants:
  alphabet: ABCDEFGHIJKLMNOPQRSTUVWXYZ

functions:
  survey:
    parameters: [written]
    expr: |
      local grid = grid_of(written.map);
      {
        name: written.name,
        floor: written.floor,
        time: written.time ?? "night",
        optimum: written.optimum,
        hint: written.hint,
        agree: written.agree ?? [],
        width: len(grid[0]) - 2,
        height: len(grid) - 2,
        grid: grid,
        obstacles: each row in grid: each symbol in row: contains("#w= ", symbol) and symbol,
        start: cells_of(grid, "@")[0],
        windows: cells_of(grid, "w"),
        chairs: cells_of(grid, "h" + alphabet),
        students: sortBy(each cell in cells_of(grid, alphabet): {letter: at(grid, cell), chair: cell}, "letter")
      }

  # The symbols as grid[y][x]. A margin of outside makes rows and columns count from 1, and stops every walk and ray.
  grid_of:
    parameters: [text]
    expr: |
      local lines = each line in split(rtrim(text), "\n"): rtrim(line);
      local width = max(each line in lines: len(line));
      each line in concat(concat([""], lines), [""]): split(pad(" " + line, width + 2), "")

  at:
    parameters: [grid, cell]
    expr: grid[cell.y]?[cell.x]

  # The cells that hold one of these symbols, in reading order.
  cells_of:
    parameters: [grid, symbols]
    expr: |
      local found = [];
      each row, y in grid: each symbol, x in row with contains(symbols, symbol): push(found, {x: x, y: y});
      found

  sides:
    parameters: [cell]
    expr: |
      [{x: cell.x + 1, y: cell.y}, {x: cell.x - 1, y: cell.y}, {x: cell.x, y: cell.y + 1}, {x: cell.x, y: cell.y - 1}]

  # A grid of the steps from `start` to each cell, going only over these symbols. Cells out of reach are null.
  flood:
    parameters: [grid, start, symbols]
    expr: |
      local steps = each row in grid: filled(len(row), null);
      steps[start.y][start.x] = 0;
      local queue = [start];
      while len(queue) > 0: do
        local here = shift(queue);
        each side in sides(here) with steps[side.y][side.x] == null and contains(symbols, grid[side.y][side.x]): do
          steps[side.y][side.x] = steps[here.y][here.x] + 1;
          push(queue, side)
        done
      done;
      steps

  # Table cells that touch are one table.
  share_a_table:
    parameters: [grid, chair, other]
    expr: |
      local table = flood(grid, chair, "t");
      any(each side in sides(other): at(grid, side) == "t" and at(table, side) != null)

  where:
    parameters: [cell]
    expr: format("column {}, row {}", cell.x, cell.y)

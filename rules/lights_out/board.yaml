# What a press does, and how to undo a whole board of them.
# A board is a list of true and false, row by row.

functions:
  goal: |
    each cell in 0..rows * columns - 1: pattern == "merlin" and cell != 4

  is_solved:
    parameters: [lights]
    expr: equal(lights, goal())

  # The cells that one press toggles.
  reach:
    parameters: [cell]
    expr: |
      if pattern == "merlin" then
        return [[0, 1, 3, 4], [0, 1, 2],       [1, 2, 4, 5],
                [0, 3, 6],    [1, 3, 4, 5, 7], [2, 5, 8],
                [3, 4, 6, 7], [6, 7, 8],       [4, 5, 7, 8]][cell]
      endif;
      local row = floor(cell / columns);
      local column = cell % columns;
      local reached = [cell];
      if row > 0 then push(reached, cell - columns) endif;
      if row < rows - 1 then push(reached, cell + columns) endif;
      if column > 0 then push(reached, cell - 1) endif;
      if column < columns - 1 then push(reached, cell + 1) endif;
      reached

  pressed:
    parameters: [lights, presses]
    expr: |
      local after = clone(lights);
      each press in presses: each cell in reach(press): after[cell] = not after[cell];
      after

  # Random presses on a solved board, so it can always be solved again.
  scramble: |
    local lights = goal();
    while is_solved(lights) or not any(lights):
      lights = pressed(goal(), each cell in 0..len(lights) - 1: random() < 0.5 ? cell : null);
    lights

  # The fewest presses that solve a board, or null if none do.
  solve:
    parameters: [lights]
    expr: |
      local best = null;
      each presses in pattern == "merlin" ? try_everything(lights) : chase(lights):
        if best == null or len(presses) < len(best) then best = presses endif;
      best

  # Every solution of a classic board. Once the top row's presses are chosen, the rest follow:
  # a light can then only be put out from below. The choice was right if the bottom row ends dark.
  # Each row is kept as the bits of a number.
  chase:
    parameters: [lights]
    expr: |
      local full = (1 << columns) - 1;
      local lit = each row in 0..rows - 1:
        sum(each column in 0..columns - 1: lights[row * columns + column] ? 1 << column : 0);

      each top in 0..full: do
        local above = 0;
        local here = top;
        local chosen = each row in lit: do
          local below = (row ^ above ^ here ^ (here << 1) ^ (here >> 1)) & full;
          above = here;
          here = below;
          above
        done;
        here == 0 ? cells_in(chosen) : null
      done

  # Every solution of the Magic Square, which has only 512 ways to press.
  try_everything:
    parameters: [lights]
    expr: |
      local wanted = goal();
      define bits(list) sum(each cell in list: 1 << cell);
      local wrong = bits(each light, cell in lights: light != wanted[cell] ? cell : null);
      local toggled = [0];   # toggled[n]: what pressing the bits of n does
      each cell in 0..8: do
        local own = bits(reach(cell));
        toggled = concat(toggled, each others in toggled: others ^ own)
      done;
      each effect, n in toggled: effect == wrong ? cells_in([n & 7, n >> 3 & 7, n >> 6]) : null

  cells_in:
    parameters: [bit_rows]
    expr: |
      each cell in 0..rows * columns - 1:
        bit_rows[floor(cell / columns)] >> cell % columns & 1 ? cell : null

  this_game: '{board: board, status: status, moves: moves, history: history, practising: practising}'

  remember:
    parameters: [presses]
    expr: 'each cell in presses: push(history, cell, 1000)'

  were_last:
    parameters: [presses]
    expr: equal(presses, slice(history, -len(presses)))

  puzzle_to_draw: |
    {rows: rows, columns: columns, pattern: pattern, lights: board, status: status, moves: moves,
     solution: solution, practising: practising, can_undo: can_undo}

  read_cells:
    parameters: [list]
    expr: 'each entry in split(list, ","): int(trim(entry))'

  first_stray:
    parameters: [list]
    expr: |
      first entry in split(list, ",") with match(trim(entry), "^[0-9]+$") == null or int(trim(entry)) >= len(cells): trim(entry)

  read_board:
    parameters: [digits]
    expr: |
      if len(digits) == len(cells) and match(digits, "[^01]") == null then
        each digit in split(digits, ""): digit == "1"
      endif

# What can be wrong with a room that somebody has written. Each function gives the first fault as text, or null.
# A room without one can be won, since a torch can stand beside every student.

constants:
  # Chosen so that the light of the fullest room is drawn within the instructions that one evaluation may run.
  most: {columns: 19, rows: 13, windows: 16, torches: 16}

functions:
  fault_among:
    parameters: [plans]
    expr: |
      local taken = each written in shipped_rooms: written.name;
      each written, index in plans: do
        local fault = fault_in_keys(written, taken) ?? fault_in_map(grid_of(written.map), written.agree ?? []);
        local title = typeof(written) == "object" and written.name ? format("{:q}", written.name) : index + 1;
        if fault != null then return format("Room {}: {}", title, fault) endif;
        push(taken, written.name)
      done;
      null

  fault_in_keys:
    parameters: [written, taken]
    expr: |
      if typeof(written) != "object" then return "it needs a name, floor, optimum and map." endif;
      define is_whole(value, low, high) typeof(value) == "number" and contains(low..high, value);
      local known = ["name", "floor", "time", "optimum", "agree", "hint", "map"];
      local stray = arrayDifference(keys(written), known)[0];
      case
        when stray != null: format("{:q} is not one of {}.", stray, join(known, ", "))
        when typeof(written.name) != "string" or not written.name: "it needs a name."
        when contains(taken, written.name): "another room has that name."
        when not is_whole(written.floor, 1, 99): "floor must be a whole number from 1 to 99."
        when not contains(keys(skies), written.time ?? "night"): "time must be one of " + join(keys(skies), ", ") + "."
        when not is_whole(written.optimum, 0, most.torches):
          format("optimum must be a whole number from 0 to {}.", most.torches)
        when not isArray(written.agree ?? []): "agree must be a list of letters."
        when typeof(written.hint ?? "") != "string": "hint must be text."
        when typeof(written.map) != "string": "it needs a map, as text."
      end

  fault_in_map:
    parameters: [grid, agree]
    expr: |
      define fault(cell, text) format("row {}, column {}: {}", cell.y, cell.x, text);
      local seen = {};
      each row, y in grid: each symbol, x in row with symbol != " ": do
        seen[symbol] = (seen[symbol] ?? 0) + 1;
        local text = case
          when x > most.columns or y > most.rows:
            format("a map has at most {} rows and {} columns.", most.rows, most.columns)
          when not contains("#w=th.@" + alphabet, symbol):
            format("{:q} is not one of # w = t h . @ and A to Z.", symbol)
          when seen[symbol] > 1 and contains("@" + alphabet, symbol): format("there is a second {}.", symbol)
          when symbol == "w" and seen.w > most.windows: format("a map has at most {} windows.", most.windows)
          when contains("h" + alphabet, symbol) and not any(each side in sides({x: x, y: y}): at(grid, side) == "t"):
            "this chair is not beside a table."
        end;
        if text != null then return fault({x: x, y: y}, text) endif
      done;
      if not ("@" in seen) then return "the map has no @ for the librarian." endif;

      local seated = cells_of(grid, alphabet);
      local steps = flood(grid, cells_of(grid, "@")[0], ".");
      local cut_off = first cell in seated with count(each side in sides(cell): at(steps, side)) == 0;
      local absent = arrayDifference(agree, each cell in seated: at(grid, cell))[0];
      case
        when len(seated) == 0: "the map has no student."
        when len(seated) > most.torches:
          fault(seated[most.torches], format("a map has at most {} students.", most.torches))
        when cut_off != null: fault(cut_off, format("the librarian cannot get to {}.", at(grid, cut_off)))
        when absent != null: format("agree has {:q}, who is not on the map.", absent)
      end

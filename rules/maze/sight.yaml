functions:
  # How far it is to a wall from the point `from`, which is in the cell of `body`.
  wall_distance:
    parameters: [maze, body, from, angle]
    expr: |
      local dx = along_x(angle);
      local dz = along_z(angle);
      local x = body.cell_x;
      local z = body.cell_z;
      while true: do
        local to_x = dx == 0 ? Infinity : (x + sign(dx) / 2 - from.x) / dx;
        local to_z = dz == 0 ? Infinity : (z + sign(dz) / 2 - from.z) / dz;
        # A line through a corner crosses both edges at once, and needs all the cells there to be open.
        local next_x = to_x <= to_z + 1e-9 ? x + sign(dx) : x;
        local next_z = to_z <= to_x + 1e-9 ? z + sign(dz) : z;
        if not is_open(maze, next_x, next_z)
           or next_x != x and next_z != z and not (is_open(maze, next_x, z) and is_open(maze, x, next_z)) then
          return max(min(to_x, to_z), 0)
        endif;
        x = next_x;
        z = next_z
      done

  # The nearest thing straight ahead of a robot that is at `here`: {distance, label}.
  # Yetis and other robots are discs. One that the robot stands in does not block its view.
  look_ahead:
    parameters: [robot, here, game]
    expr: |
      local nearest = {distance: wall_distance(games[game].maze, robot, here, here.angle), label: "wall"};
      local dx = along_x(here.angle);
      local dz = along_z(here.angle);

      define sight(body, radius, label) do
        local there = pose(body);
        local ahead = (there.x - here.x) * dx + (there.z - here.z) * dz;
        local aside = (there.x - here.x) * dz - (there.z - here.z) * dx;
        if abs(aside) < radius then
          local distance = ahead - sqrt(radius ** 2 - aside ** 2);
          if distance > 0 and distance < nearest.distance then nearest = {distance: distance, label: label} endif
        endif
      done;

      each yeti in yetis[game]: sight(yeti, 0.3, "yeti");
      # Most robots are nowhere near the line, and their cell is enough to tell.
      local line = here.x * dz - here.z * dx;
      local near = here.x * dx + here.z * dz - 0.71;
      each other, id in robots with abs(other.cell_x * dz - other.cell_z * dx - line) < 0.95: do
        local along = other.cell_x * dx + other.cell_z * dz - near;
        if along > 0 and along < nearest.distance + 1.7 and players[id].game === game then
          sight(other, 0.2, "player")
        endif
      done;
      nearest

# The one model of light. It judges the students, and the view draws its values.
# A point is {x, y}, in cells. A cell's centre has whole numbers.

constants:
  # Each window glows with `power`. A point is in a sunbeam, and gets `beam`, if the first
  # thing on its way to `sun` is a window. East is to the right, and south is down.
  skies:
    morning: {power: 160, beam: 60, sun: {x: 6, y: 3}}
    noon: {power: 240, beam: 80, sun: {x: 1, y: 4}}
    evening: {power: 80, beam: 45, sun: {x: -8, y: 4}}
    night: null

functions:
  torchlight_at:
    parameters: [point]
    expr: 'sum(each torch in torches: shine(torch, torch_power, point))'

  # A preview, which no student counts.
  carried_light_at:
    parameters: [point]
    expr: shine(librarian, torch_power, point)

  daylight_at:
    parameters: [point]
    expr: |
      local sky = skies[room.time];
      if sky == null then return 0 endif;
      local in_sunbeam = obstacle_between(point, {x: point.x + sky.sun.x, y: point.y + sky.sun.y}) == "w";
      sum(each window in room.windows: shine(window, sky.power, point)) + (in_sunbeam ? sky.beam : 0)

  # The inverse square law, for a source two cells above the desks.
  shine:
    parameters: [source, power, point]
    expr: |
      obstacle_between(source, point) ? 0 : floor(power / ((point.x - source.x) ** 2 + (point.y - source.y) ** 2 + 4))

  # Follows a straight line from cell to cell, and gives the symbol of the first that stops light, or false.
  obstacle_between:
    parameters: [from, to]
    expr: |
      local obstacles = room.obstacles;
      local x = round(from.x), local last_x = round(to.x), local step_x = sign(to.x - from.x);
      local y = round(from.y), local last_y = round(to.y), local step_y = sign(to.y - from.y);
      local across = abs(to.x - from.x), local down = abs(to.y - from.y);

      # Below zero if the line meets the next column before the next row.
      local lead = (0.5 - step_x * (from.x - x)) * down - (0.5 - step_y * (from.y - y)) * across;
      while x != last_x or y != last_y: do
        if lead < -1e-9 then
          x += step_x; lead += down
        elif lead > 1e-9 then
          y += step_y; lead -= across
        else
          # Exactly through a corner: light grazes one obstacle, but does not pass between two.
          if obstacles[y][x + step_x] and obstacles[y + step_y][x] then return "#" endif;
          x += step_x; y += step_y; lead += down - across
        endif;
        if obstacles[y][x] then return obstacles[y][x] endif
      done;
      false

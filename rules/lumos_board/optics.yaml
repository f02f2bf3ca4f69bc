# How light crosses the board. Nothing here knows of players or turns.
#
# A ray is {x, y, dx, dy, colour, bounces}: where it is, a unit vector ahead, and how many surfaces it has met.
# A trail is the way that a ray went: {colour, points, deflected, arc}. Its arc is null if it did not reach the
# rim, because a prism split it or it ran out of bounces.

functions:
  beam:
    description: The trails of the whole beam, sent from the centre in a direction.
    parameters: [direction, pieces]
    expr: trace(parallel_rays(direction, rays, "white"), all_surfaces(pieces))

  parallel_rays:
    parameters: [direction, number, colour]
    expr: |
      local ahead = towards(direction);
      each place in 0..number - 1: do
        local aside = beam_width * (place / (number - 1) - 0.5);
        {x: -aside * ahead.y, y: aside * ahead.x, dx: ahead.x, dy: ahead.y, colour: colour, bounces: 0}
      done

  trace:
    parameters: [bundle, surfaces]
    expr: |
      local trails = [];
      each ray in bundle: follow(ray, surfaces, trails);
      trails

  # Adds a ray's trail to `trails`. White light parts at the first prism, and each colour has a trail of its own.
  follow:
    parameters: [ray, surfaces, trails]
    expr: |
      local points = [[ray.x, ray.y]];
      local arc = null;
      while true: do
        local hit = first_hit(ray, surfaces);
        local x = ray.x + hit.distance * ray.dx;
        local y = ray.y + hit.distance * ray.dy;
        push(points, [x, y]);
        if hit.surface == null then arc = arc_at(x, y); break endif;
        if ray.bounces == max_bounces then break endif;
        if ray.colour == "white" and hit.surface.kind == "prism" then
          each colour in ["red", "green", "blue"]: follow(bent(ray, hit.surface, x, y, colour), surfaces, trails);
          break
        endif;
        ray = bent(ray, hit.surface, x, y, ray.colour)
      done;
      push(trails, {colour: ray.colour, points: points, deflected: ray.bounces > 0, arc: arc})

  first_hit:
    description: The nearest surface ahead of a ray, which is null for the rim, and its distance.
    parameters: [ray, surfaces]
    expr: |
      local dx = ray.dx;
      local dy = ray.dy;
      local line = ray.x * dy - ray.y * dx;
      local half = piece_size / 2;
      local nearest = {surface: null, distance: distance_to_rim(ray)};
      each surface in surfaces: do
        local aside = abs(surface.x * dy - surface.y * dx - line);   # from the ray's line to the surface's middle
        if aside > half then continue endif;
        local across = dx * surface.uy - dy * surface.ux;
        if aside >= half * abs(across) then continue endif;
        local distance = ((surface.x - ray.x) * surface.uy - (surface.y - ray.y) * surface.ux) / across;
        # The surface that the ray has just left is no distance away, give or take rounding.
        if distance > 1e-9 and distance < nearest.distance then nearest = {surface: surface, distance: distance} endif
      done;
      nearest

  distance_to_rim:
    parameters: [ray]
    expr: |
      local outwards = ray.x * ray.dx + ray.y * ray.dy;
      sqrt(outwards * outwards + 1 - ray.x * ray.x - ray.y * ray.y) - outwards

  # The ray that leaves a surface from (x, y). `along` and `across` are the sine and cosine of its angle to the
  # surface's normal, in which each law is one line.
  bent:
    parameters: [ray, surface, x, y, colour]
    expr: |
      local along = ray.dx * surface.ux + ray.dy * surface.uy;
      local across = ray.dx * surface.uy - ray.dy * surface.ux;
      case
        when surface.kind == "mirror": across = -across
        when surface.kind == "lens": do
          # A thin lens takes from a ray's slope its height above the axis, in focal lengths.
          local height = (x - surface.x) * surface.ux + (y - surface.y) * surface.uy;
          local slope = along / abs(across) - height / focal_length;
          across = sign(across) / hypot(1, slope);
          along = slope * abs(across)
        done
        else do
          # Snell's law. Where it has no solution, the reflection is total.
          local index = refractive_index + (colour == "red" ? -dispersion : colour == "blue" ? dispersion : 0);
          local sine = across < 0 ? along / index : along * index;
          if abs(sine) >= 1 then
            across = -across
          else
            along = sine;
            across = sign(across) * sqrt(1 - sine * sine)
          endif
        done
      end;
      {x: x, y: y,
       dx: along * surface.ux + across * surface.uy,
       dy: along * surface.uy - across * surface.ux,
       colour: colour, bounces: ray.bounces + 1}

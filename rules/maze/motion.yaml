# Robots and Yetis are bodies: {x, z, angle, cell_x, cell_z, leg}.
#
# Nothing ticks. A body that moves has a leg: a straight, steady stretch within one cell.
#
#   {since, until, x, z, turn, cell_x, cell_z}
#
# It ends at `x`, `z`, having turned by `turn`. If that is on an edge, `cell_x` and `cell_z` name the
# cell that it enters. The body itself stays as it was at `since`, and whoever wants to know where
# it is works that out with pose(). The clock below wakes only when a leg ends.

variables:
  legs:
    description: The earliest end and the latest start among all legs, or null while nothing moves.
    private: true
    expr: |
      local moving = each robot in robots: robot.leg;
      each herd in yetis: each yeti in herd with yeti.leg != null: push(moving, yeti.leg);
      if len(moving) > 0 then
        {until: min(each leg in moving: leg.until), since: max(each leg in moving: leg.since)}
      endif

rules:
  # It looks at least once a second, in case the clock is set.
  keep_moving:
    private: true
    when: |
      if legs != null and not is_over(legs) then alarm(min((legs.until - time()) / 1000, 1)) endif;
      is_over(legs)
    then:
      - let:
          arrived: 'each robot, id in robots with is_over(robot.leg): id'
      - script: |
          each game in keys(yetis): move_yetis(game);
          each id in arrived: move_robot(id)

functions:
  new_body:
    parameters: [x, z]
    expr: '{x: x, z: z, angle: 0, cell_x: x, cell_z: z, leg: null}'

  # Where a body is now: {x, z, angle}.
  pose:
    parameters: [body]
    expr: |
      local leg = body.leg;
      if leg == null then return body endif;
      local part = constrain((time() - leg.since) / (leg.until - leg.since), 0, 1);
      {x: body.x + (leg.x - body.x) * part, z: body.z + (leg.z - body.z) * part, angle: body.angle + leg.turn * part}

  # A leg that lies in the future counts as over: the clock was set back.
  is_over:
    parameters: [leg]
    expr: leg != null and (time() >= leg.until or time() < leg.since)

  # Puts a body at the end of its leg, and gives the time at which the next begins. That is the
  # exact end of this one, so no time is lost between legs, unless the clock has jumped.
  arrive:
    parameters: [body]
    expr: |
      local leg = body.leg;
      body.x = leg.x;
      body.z = leg.z;
      body.angle = bearing(body.angle + leg.turn);
      body.cell_x = leg.cell_x;
      body.cell_z = leg.cell_z;
      body.leg = null;
      constrain(leg.until, time() - 250, time())

  # Stops a body where it is now.
  halt:
    parameters: [body]
    expr: |
      local here = pose(body);
      body.x = here.x;
      body.z = here.z;
      body.angle = bearing(here.angle);
      body.leg = null

  # Whether a body's leg ends in another cell.
  is_crossing:
    parameters: [body]
    expr: not same_cell(body, body.leg)

  same_cell:
    parameters: [one, other]
    expr: one.cell_x == other.cell_x and one.cell_z == other.cell_z

  # The leg of a body that sets off at `since` to do `step`: to move by step.x and step.z and turn by
  # step.turn, in step.ms. It is cut short at the edge of the cell, or `margin` before a wall.
  #
  # This is the only way in which a robot changes its cell: to one neighbour at a time, and only
  # to an open one. So no speed or angle leads through a wall.
  leg_of:
    parameters: [body, maze, since, step, margin]
    expr: |
      # Along one axis: how far it moves, and what part of that fits. At a wall, it slides along.
      define axis(position, cell, distance, is_free) do
        local edge = cell + sign(distance) * (is_free ? 0.5 : 0.5 - margin);
        local is_blocked = distance == 0 or (not is_free and (edge - position) * distance <= 0);
        {distance: is_blocked ? 0 : distance, fits: is_blocked ? 1 : (edge - position) / distance,
         edge: edge, beyond: is_free ? cell + sign(distance) : cell}
      done;
      local x = axis(body.x, body.cell_x, step.x, is_open(maze, body.cell_x + sign(step.x), body.cell_z));
      local z = axis(body.z, body.cell_z, step.z, is_open(maze, body.cell_x, body.cell_z + sign(step.z)));
      local part = constrain(min(x.fits, z.fits), 0, 1);
      local leg = {
        since: since, until: since + step.ms * part, turn: step.turn * part, is_whole: part == 1,
        x: body.x + x.distance * part, z: body.z + z.distance * part, cell_x: body.cell_x, cell_z: body.cell_z
      };
      if part < 1 and x.fits <= z.fits then
        leg.x = x.edge; leg.cell_x = x.beyond
      elif part < 1 then
        leg.z = z.edge; leg.cell_z = z.beyond
      endif;
      leg

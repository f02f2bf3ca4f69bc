# A robot is a body with controls (move, back, left, right), which hold until they are let go, and
# a queue of orders (animate, rotate, forward). The controls wait while there are orders.

constants:
  # At speed 1.
  cells_a_second: 1.5
  steered_degrees_a_second: ${{ 1.5 * 180 / pi }}
  ordered_degrees_a_second: 180

  wall_gap: 0.1
  curve_piece_degrees: 10

variables:
  robots:
    initial: {}
    persist: false
    private: true
    read_only: true
    description: Each player's robot.

functions:
  new_robot: |
    merge(new_body(0, 0), {controls: {move: 0, back: 0, left: 0, right: 0}, orders: []})

  is_ready:
    parameters: [id]
    expr: robots[id] == null or len(robots[id].orders) == 0

  # Takes new controls and further orders.
  instruct:
    parameters: [id, controls, orders]
    expr: |
      local robot = robots[id];
      local was_ready = is_ready(id);
      robot.controls = merge(robot.controls, controls);
      each order in orders: push(robot.orders, order);
      if was_ready then
        halt(robot);
        plan(id, time());
        move_robot(id)
      endif

  # Takes a robot through every leg that has ended by now.
  move_robot:
    parameters: [id]
    expr: |
      local robot = robots[id];
      while is_over(robot.leg): do
        local enters = is_crossing(robot);
        if robot.leg.is_whole and not is_ready(id) then finish_part(robot.orders) endif;
        local since = arrive(robot);
        if enters then robot_entered(id) endif;
        plan(id, since)
      done

  send_to_start:
    parameters: [id]
    expr: |
      each value, key in new_body(0, 0): robots[id][key] = value;
      robots[id].orders = []

  # Gives a standing robot its next leg, if it has anything to do, and notes the light that it is under.
  plan:
    parameters: [id, since]
    expr: |
      local robot = robots[id];
      local game = games[players[id].game];
      robot.light = light_at(game.maze, robot);
      robot.leg = is_ready(id) ? steered_leg(robot, game, since) : ordered_leg(robot, game, since)

  # A curve is walked in short, straight pieces.
  steered_leg:
    parameters: [robot, game, since]
    expr: |
      local ahead = robot.controls.move - robot.controls.back;
      local clockwise = robot.controls.right - robot.controls.left;
      local seconds = ahead != 0 and clockwise != 0 ? curve_piece_degrees / steered_degrees_a_second : 1;
      local turn = clockwise * seconds * steered_degrees_a_second;
      local length = ahead * seconds * cells_a_second;
      local heading = robot.angle + turn / 2;
      local leg = leg_of(robot, game.maze, since, {
        x: length * along_x(heading), z: length * along_z(heading), turn: turn, ms: seconds * 1000 / game.settings.speed
      }, wall_gap);
      local is_stuck = leg.is_whole and leg.x == robot.x and leg.z == robot.z and turn == 0;
      is_stuck ? null : leg

  # Every order is done in two parts: a turn on the spot, then a walk to a goal.
  ordered_leg:
    parameters: [robot, game, since]
    expr: |
      local order = robot.orders[0];
      if order.goal == null then aim(order, robot, game.maze) endif;
      local x = order.turn == 0 ? order.goal.x - robot.x : 0;
      local z = order.turn == 0 ? order.goal.z - robot.z : 0;
      local seconds = abs(order.turn) / ordered_degrees_a_second + hypot(x, z) / cells_a_second;
      leg_of(robot, game.maze, since, {x: x, z: z, turn: order.turn, ms: seconds * 1000 / game.settings.speed}, 0)

  finish_part:
    parameters: [orders]
    expr: if orders[0].turn != 0 then orders[0].turn = 0 else shift(orders) endif

  # Gives an order its turn and its goal, from where the robot stands when it begins.
  aim:
    parameters: [order, robot, maze]
    expr: |
      order.turn = 0;
      order.goal = {x: robot.x, z: robot.z};
      if order.command == "rotate" then
        order.turn = order.value
      elif order.command == "animate" then
        local neighbour = {x: robot.cell_x + along_x(order.value), z: robot.cell_z + along_z(order.value)};
        order.turn = turn_between(robot.angle, order.value);
        if is_open(maze, neighbour.x, neighbour.z) then order.goal = neighbour endif
      else
        local heading = order.value < 0 ? robot.angle + 180 : robot.angle;
        local room = max(wall_distance(maze, robot, robot, heading) - wall_gap, 0);
        local length = min(abs(order.value), room);
        order.goal = {x: robot.x + length * along_x(heading), z: robot.z + length * along_z(heading)}
      endif

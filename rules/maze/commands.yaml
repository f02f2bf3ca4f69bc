# What a robot can be told, and what it tells. Commands are an object such as {rotate: 90, forward: 2},
# from a request's query or from the variable `command`.

variables:
  command:
    persist: false
    description: Drives a robot, like name=Ada&rotate=90&forward=2, or the same as an object.

rules:
  obey:
    private: true
    on: {written: command}
    then:
      - let:
          commands: 'typeof(trigger.value) == "object" ? trigger.value : parse_commands(str(trigger.value))'
      - let:
          id: player_id("house", commands.name)
      - let:
          problem: |
            who_problem(commands) ?? commands_problem(commands)
              ?? room_problem(id, commands) ?? queue_problem(id, commands)
      - if: problem != null
        then: [refuse: "${{ problem }}"]
      - script: admit(id, commands); hear_from(id); carry_out(id, commands)

functions:
  parse_commands:
    parameters: [text]
    expr: |
      if startsWith(text, "{") and isJSON(text) then return parseJSON(text) endif;
      local commands = {};
      each pair in split(trim(text), "&") with pair != "": do
        local parts = split(pair, "=");
        commands[parts[0] || pair] = join(slice(parts, 1), "=")
      done;
      commands

  who_problem:
    parameters: [who]
    expr: name_problem("name", who.name) ?? name_problem("game", who.game)

  # Why these commands cannot be carried out, or null.
  commands_problem:
    parameters: [commands]
    expr: |
      local given = each key in keys(commands) with key != "action" and key != "name" and key != "game";
      if len(given) == 0 and commands.game == null then
        return "There is no command: move, back, left, right, animate, rotate or forward."
      endif;
      if len(given) > 0 and commands.name == "Observer" then return "The Observer has no robot." endif;
      local problems = each key in given: do
        local value = number_in(commands[key]);
        case
          when is_control(key): contains([0, 1], value) ? null : key + " is 0 or 1."
          when key == "animate": contains([-1, 0, 90, 180, 270], value) ? null : "animate is 0, 90, 180 or 270."
          when key == "rotate": abs(value) <= 3600 ? null : "rotate is a number of degrees from -3600 to 3600."
          when key == "forward": abs(value) <= 1e9 ? null : "forward is a number of cells, at most 1e9."
          else format("{:q} is not one of move, back, left, right, animate, rotate and forward.", key)
        end
      done;
      problems[0]

  # The number that a value is as a whole, or NaN.
  number_in:
    parameters: [value]
    expr: 'value == null or trim(str(value)) == "" ? NaN : value * 1'

  is_control:
    parameters: [key]
    expr: key == "move" or key == "back" or key == "left" or key == "right"

  # Orders that come together are done in this order. The values that `get` shows for none do nothing.
  orders_in:
    parameters: [commands]
    expr: |
      each none, key in {animate: -1, rotate: 0, forward: 0} with key in commands and commands[key] != none:
        {command: key, value: number_in(commands[key])}

  queue_problem:
    parameters: [id, commands]
    expr: |
      if id in robots and len(robots[id].orders) + len(orders_in(commands)) > 100 then
        "A robot holds at most 100 orders. Wait for isReady."
      endif

  carry_out:
    parameters: [id, commands]
    expr: |
      if not (id in robots) then return null endif;
      local orders = orders_in(commands);
      local controls = {};
      each value, key in commands with is_control(key) and value != robots[id].controls[key]:
        controls[key] = number_in(value);
      if len(orders) + len(keys(controls)) > 0 then instruct(id, controls, orders) endif

  # The reply to `get`. The Observer, who has no robot, is told of the start.
  report:
    parameters: [id]
    expr: |
      local player = players[id];
      local maze = games[player.game].maze;
      local robot = robots[id] ?? new_robot();
      local here = pose(robot);
      local ahead = look_ahead(robot, here, player.game);
      define way(x, z) is_open(maze, robot.cell_x + x, robot.cell_z + z) ? 1 : 0;
      define pending(key) first order in robot.orders with order.command == key: order.value;
      {name: player.name, posX: round(here.x, 4), posZ: round(here.z, 4), angle: round(bearing(here.angle), 4) % 360,
       dist: round(ahead.distance, 4), distLabel: ahead.label, cellX: robot.cell_x, cellZ: robot.cell_z,
       dir0: way(0, 1), dir90: way(1, 0), dir180: way(0, -1), dir270: way(-1, 0),
       move: robot.controls.move, left: robot.controls.left, right: robot.controls.right,
       animate: pending("animate") ?? -1, rotate: pending("rotate") ?? 0, forward: pending("forward") ?? 0,
       game: player.game, state: scores[id]?.state ?? ""}

  # The reply to `getAll`: name, state, posX and posZ of one player after the other.
  report_all:
    parameters: [game]
    expr: |
      local flat = [];
      each id in contestants(game) with is_active(id, duration("60s")): do
        local here = pose(robots[id]);
        insert(flat, len(flat), players[id].name, scores[id].state, round(here.x, 4), round(here.z, 4))
      done;
      flat

# Each robot has a score: {state, visited, count, started, finished}. The last two are its timer.
#
#   objective     count             the timer starts           and stops
#   none          cells visited     never
#   visit_all     cells visited     on leaving the first cell  in the last cell not yet visited
#   tag           tags made         on becoming IT             on passing it on
#   hunt_yetis    Yetis killed      on leaving the first cell  when the game's last Yeti is killed
#   avoid_yetis   cells visited     on joining                 when a Yeti shares the cell

variables:
  scores:
    initial: {}
    persist: false
    private: true
    read_only: true
    description: Each player's score.
  progress:
    private: false
    description: For each game, its objective and how its players are doing.
    expr: |
      local all_games = {};
      each game in keys(games): all_games[game] = progress_of(game);
      all_games

functions:
  objective_of:
    parameters: [game]
    expr: games[game].settings.objective

  progress_of:
    parameters: [game]
    expr: |
      local kind = objective_of(game);
      local maze = games[game].maze;
      {objective: kind,
       goal: kind == "visit_all" ? maze.reachable : kind == "hunt_yetis" ? len(maze.dens) : null,
       players: each score, id in scores with players[id].game === game:
         {name: players[id].name, number: players[id].number, state: score.state, count: score.count,
          started: score.started, finished: score.finished}}

  start_score:
    parameters: [id]
    expr: |
      local game = players[id].game;
      local kind = objective_of(game);
      local counts_cells = kind != "tag" and kind != "hunt_yetis";
      scores[id] = {state: "", visited: {[cell_name(0, 0)]: true}, count: counts_cells ? 1 : 0,
                    started: null, finished: null};
      if kind == "tag" then
        scores[id].state = "Tag";
        appoint_it(game)
      elif kind == "avoid_yetis" then
        scores[id].started = time();
        if len(yetis_with(robots[id], game)) > 0 then stop_timer(id, "Caught") endif
      endif

  drop_score:
    parameters: [id, game]
    expr: if delete(scores, id)?.state == "TagIt" then appoint_it(game) endif

  stop_timer:
    parameters: [id, state]
    expr: |
      local score = scores[id];
      if score.finished == null then
        score.started = score.started ?? time();
        score.finished = time();
        score.state = state
      endif

  robot_entered:
    parameters: [id]
    expr: |
      local game = players[id].game;
      local kind = objective_of(game);
      local robot = robots[id];
      local score = scores[id];
      local is_new = not (cell_name(robot.cell_x, robot.cell_z) in score.visited);
      if is_new then score.visited[cell_name(robot.cell_x, robot.cell_z)] = true endif;
      if kind == "tag" then return tag_here(id, game) endif;
      if score.finished != null then return null endif;
      if kind != "none" then score.started = score.started ?? time() endif;
      if kind == "hunt_yetis" then return hunt_here(id, game) endif;
      if is_new then score.count += 1 endif;
      if kind == "visit_all" and score.count == games[game].maze.reachable then stop_timer(id, "Done") endif;
      if kind == "avoid_yetis" and len(yetis_with(robot, game)) > 0 then stop_timer(id, "Caught") endif

  yeti_entered:
    parameters: [game, yeti]
    expr: |
      if objective_of(game) == "avoid_yetis" then
        each id in contestants(game) with same_cell(robots[id], yeti): stop_timer(id, "Caught")
      endif

  yetis_with:
    parameters: [robot, game]
    expr: each yeti in yetis[game] with same_cell(yeti, robot)

  hunt_here:
    parameters: [id, game]
    expr: |
      local killed = yetis_with(robots[id], game);
      if len(killed) == 0 then return null endif;
      scores[id].count += len(killed);
      yetis[game] = arrayDifference(yetis[game], killed);
      if len(yetis[game]) == 0 then each hunter in contestants(game): stop_timer(hunter, "Done") endif

  tag_here:
    parameters: [id, game]
    expr: |
      local robot = robots[id];
      if scores[id].state != "TagIt" or same_cell(robot, new_body(0, 0)) then return null endif;
      local tagged = first other in contestants(game) with other != id and same_cell(robots[other], robot);
      if tagged != null then
        scores[id].count += 1;
        stop_timer(id, "Tag");
        send_to_start(id);
        make_it(tagged)
      endif

  # If nobody is IT, the player who has been there longest is.
  appoint_it:
    parameters: [game]
    expr: |
      local ids = contestants(game);
      if len(ids) > 0 and (first id in ids with scores[id]?.state == "TagIt") == null then make_it(ids[0]) endif

  make_it:
    parameters: [id]
    expr: 'scores[id] = merge(scores[id], {state: "TagIt", started: time(), finished: null})'

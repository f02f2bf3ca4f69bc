# A Yeti is a body that walks from centre to centre, at one cell a second. Each stride is two legs:
# to the edge of its cell, and on to the centre of the next.

variables:
  yetis:
    initial: {}
    persist: false
    private: true
    read_only: true
    description: The living Yetis of each game.

functions:
  release_yetis:
    parameters: [game]
    expr: |
      yetis[game] = each den, number in games[game].maze.dens: do
        local yeti = merge(new_body(den.x, den.z), {number: number});
        stride(yeti, games[game], time());
        yeti
      done

  move_yetis:
    parameters: [game]
    expr: |
      each yeti in yetis[game]: while is_over(yeti.leg): do
        local enters = is_crossing(yeti);
        stride(yeti, games[game], arrive(yeti));
        if enters then yeti_entered(game, yeti) endif
      done

  stride:
    parameters: [yeti, game, since]
    expr: |
      local is_at_centre = yeti.x == yeti.cell_x and yeti.z == yeti.cell_z;
      if is_at_centre then
        local ways = ways_out(game.maze, yeti.cell_x, yeti.cell_z);
        if len(ways) == 0 then return null endif;
        if not (contains(ways, yeti.angle) and random() < 4 / 5) then
          yeti.angle = ways[randomInt(0, len(ways) - 1)]
        endif
      endif;
      local x = along_x(yeti.angle);
      local z = along_z(yeti.angle);
      yeti.leg = {
        since: since, until: since + 500 / game.settings.speed, turn: 0, x: yeti.x + x / 2, z: yeti.z + z / 2,
        cell_x: yeti.cell_x + (is_at_centre ? x : 0), cell_z: yeti.cell_z + (is_at_centre ? z : 0)
      }

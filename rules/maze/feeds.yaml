# What a view is sent. Bodies go with their legs, so it can draw them moving between two updates.
# Addresses stay here: a view knows a player by their number.

variables:
  viewers:
    initial: {}
    persist: false
    private: true
    read_only: true
    description: The player whom each view shows.
  hand_driven:
    initial: {}
    persist: false
    private: true
    read_only: true
    description: The players whom no program has driven.

feeds:
  setup:
    description: What a view needs before it has a player.
    expr: '{path: path, defaults: house_settings(), textures: textures, forget_after: duration(forget_after)}'
  world:
    description: The viewer's player, and the settings of their game.
    expr: |
      local player = watched(viewer);
      if player != null then {player: player, settings: games[player.game].settings} endif
  bodies:
    description: The robots and Yetis of that game.
    expr: |
      define drawn(body, number) {number: number, x: body.x, z: body.z, angle: body.angle,
        leg: body.leg and [body.leg.since, body.leg.until, body.leg.x, body.leg.z, body.leg.turn]};
      local game = watched(viewer)?.game;
      if game != null then
        {robots: each id in contestants(game): drawn(robots[id], players[id].number),
         yetis: each yeti in yetis[game]: drawn(yeti, yeti.number)}
      endif
  standings:
    description: The progress of that game, and the cells that the viewer's player has visited.
    expr: |
      local game = watched(viewer)?.game;
      if game != null then merge(progress[game], {visited: keys(scores[viewers[viewer]]?.visited ?? {})}) endif
  lit:
    description: Which of the lights are on.
    expr: 'each light in lights: light == true'

functions:
  watched:
    parameters: [viewer]
    expr: if viewer in viewers then players[viewers[viewer]] endif

  # A player whom only this view has driven leaves when it takes another name, except Observer.
  watch:
    parameters: [viewer, id]
    expr: |
      local before = delete(viewers, viewer);
      viewers[viewer] = id;
      hear_from(id);
      if len(keys(viewers)) > 512 then delete(viewers, keys(viewers)[0]) endif;
      if before != null and before in hand_driven and not contains(values(viewers), before)
         and players[id].name != "Observer" then
        leave(before)
      endif

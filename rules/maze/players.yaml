# A player is an address and a name. Their `id`, made of both, is the key to all that is theirs:
# `players`, `turns`, `robots` and `scores`. These are apart so that a request which only looks
# wakes nothing that draws or counts.

constants:
  # In milliseconds: how much lateness a player may make up for, and how long a request may be held.
  slack: 250
  longest_hold: 30000

variables:
  players:
    initial: {}
    persist: false
    private: true
    read_only: true
    description: Each player's name and game, and a number that tells them apart without their address.
  turns:
    initial: {}
    persist: false
    private: true
    read_only: true
    description: From when each player's next request may be served. That also tells when they were last heard from.
  joined:
    initial: 0
    persist: false
    private: true
    read_only: true
    description: How many players there have been.

rules:
  forget_the_idle:
    private: true
    when: {test: len(keys(players)) > 0, pulse: {length: 1s, gap: 4s}}
    then:
      - script: 'each id in keys(players) with not is_active(id, duration(forget_after)): leave(id)'

functions:
  player_id:
    parameters: [address, name]
    expr: address + " " + (name ?? "")

  # The players of a game who take part, in the order in which they joined.
  contestants:
    parameters: [game]
    expr: 'each player, id in players with player.game === game and player.name != "Observer": id'

  # A robot that is carrying out orders counts: its owner may be waiting in isReady.
  # A turn too far ahead means that the clock was set back.
  is_active:
    parameters: [id, within]
    expr: (turns[id] > time() - within and turns[id] <= time() + longest_hold) or not is_ready(id)

  name_problem:
    parameters: [key, name]
    expr: |
      if name != null and (typeof(name) != "string" or match(name, "^[^\\x00-\\x1f]{0,32}(?!.|\\n)") == null) then
        key + " is one line of at most 32 characters."
      endif

  # The game that a request is for. `who` has a `name` and a `game`, both optional.
  game_for:
    parameters: [id, who]
    expr: (who.game ?? players[id]?.game) || "default"

  is_in:
    parameters: [id, who]
    expr: players[id]?.game === game_for(id, who)

  room_problem:
    parameters: [id, who]
    expr: |
      if not (id in players) and len(keys(players)) >= max_players then
        format("The maze is full: it takes {} players.", max_players)
      else
        game_room_problem(game_for(id, who))
      endif

  # Lets a player in, or over to another game.
  admit:
    parameters: [id, who]
    expr: |
      local game = game_for(id, who);
      if is_in(id, who) then return null endif;
      if id in players then leave_game(id) endif;
      if not (game in games) then start_game(game) endif;
      players[id] = {name: who.name ?? "", game: game, number: joined += 1};
      hear_from(id);
      if who.name != "Observer" then start_player(id) endif

  start_player:
    parameters: [id]
    expr: robots[id] = new_robot(); plan(id, time()); start_score(id)

  leave_game:
    parameters: [id]
    expr: |
      local game = delete(players, id).game;
      delete(robots, id);
      drop_score(id, game);
      if (first player in players with player.game === game) == null then end_game(game) endif

  leave:
    parameters: [id]
    expr: |
      leave_game(id);
      delete(turns, id);
      delete(hand_driven, id);
      each viewer in keys(viewers) with viewers[viewer] == id: delete(viewers, viewer)

  hear_from:
    parameters: [id]
    expr: turns[id] = max(turns[id], time())

  # Moves a player's turn on by one request at `frequency`. With the slack, one who keeps the pace
  # on average is never held.
  take_turn:
    parameters: [id, frequency]
    expr: turns[id] = min(max(turns[id], time() - slack) + 1000 / frequency, time() + longest_hold)

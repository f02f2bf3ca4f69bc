# Each game name is a world of its own, which exists while it has players. Whoever names
# none is in the game "default".

constants:
  textures: [brick, stone, hedge, wood, tiles, grass, sky]   # the view paints these

variables:
  games:
    initial: {}
    persist: false
    private: true
    read_only: true
    description: For each game with players, its settings and its maze.
  chosen_settings:
    initial: {}
    persist: false
    private: true
    read_only: true
    description: For each game, where its settings differ from the house's. They outlast its players.

rules:
  follow_edits_of_the_house:
    private: true
    when: len(outdated_games()) > 0
    then:
      - script: 'each game in outdated_games(): start_game(game)'

functions:
  house_settings: |
    {map: map, speed: speed, max_frequency: max_frequency, objective: objective,
     wall: wall, floor: floor, ceiling: ceiling}

  settings_of:
    parameters: [game]
    expr: merge(house_settings(), chosen_settings[game] ?? {})

  outdated_games: |
    each game in keys(games) with not equal(games[game].settings, settings_of(game))

  # Why these settings, which may be only some, cannot be used; or null.
  settings_problem:
    parameters: [settings]
    expr: |
      define between(key, value, low, high)
        if typeof(value) != "number" or value < low or value > high then
          format("{} is a number from {} to {}.", key, low, high)
        endif;
      define one_of(key, value, options)
        if not contains(options, value) then format("{} is one of {}.", key, join(options, ", ")) endif;
      define texture(key, value)
        if not startsWith(str(value), "data:image/") or typeof(value) != "string" then
          one_of(key, value, textures)
        elif len(value) > 100000 then
          key + " is an image of at most 100,000 characters."
        endif;
      if typeof(settings) != "object" then return "The settings are a JSON object." endif;
      local problems = each value, key in settings: case
        when key == "map": typeof(value) == "string" ? map_problem(value) : "map is text."
        when key == "speed": between(key, value, 0.1, 50)
        when key == "max_frequency": between(key, value, 1, 1000)
        when key == "objective": one_of(key, value, ["none", "visit_all", "tag", "hunt_yetis", "avoid_yetis"])
        when contains(["wall", "floor", "ceiling"], key): texture(key, value)
        else format("There is no setting {:q}.", key)
      end;
      problems[0]

  game_room_problem:
    parameters: [game]
    expr: |
      if not (game in games) and len(keys(games)) >= max_games then
        format("The maze is full: it takes {} games.", max_games)
      endif

  # Changes some of a game's settings, and starts it afresh.
  choose_settings:
    parameters: [game, settings]
    expr: |
      local wanted = merge(settings_of(game), settings);
      local usual = house_settings();
      delete(chosen_settings, game);
      chosen_settings[game] = {};
      each value, key in wanted with value !== usual[key]: chosen_settings[game][key] = value;
      if len(keys(chosen_settings)) > max_games then
        delete(chosen_settings, first oldest in keys(chosen_settings) with not (oldest in games))
      endif;
      if game in games then start_game(game) endif

  start_game:
    parameters: [game]
    expr: |
      local settings = settings_of(game);
      games[game] = {settings: settings, maze: read_map(settings.map)};
      release_yetis(game);
      local ids = contestants(game);
      each id in ids: delete(scores, id);
      each id in ids: start_player(id)

  end_game:
    parameters: [game]
    expr: delete(games, game); delete(yetis, game)

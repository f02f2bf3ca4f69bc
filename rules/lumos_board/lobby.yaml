# The routes that gather a table and break it up. Each answers with the table as its caller may see it.

constants:
  bot_names: [Altair, Vega, Rigel, Mira, Deneb, Spica]

rules:
  look:
    on: {request: "${{ path }}", method: GET}
    then:
      - respond: "${{ merge(table(trigger.viewer), {board: board(trigger.viewer)}) }}"

  join:
    on: {request: "${{ path }}/join", method: POST}
    then:
      - script: |
          local given = body_of(trigger);
          local name = typeof(given.name) == "string" ? trim(given.name) : "";
          need_a_free_seat();
          need(len(name) > 0 and len(name) <= 16 and match(name, "[\\x00-\\x1f]") == null,
               "Give a name of 1 to 16 characters, on one line.");
          need(not is_taken(name), name + " has a seat already.");
          push(seats, {name: name, viewer: trigger.viewer, bot: null, ready: false, idle: 0})
      - respond: ${{ table(trigger.viewer) }}

  add_bot:
    on: {request: "${{ path }}/bot", method: POST}
    then:
      - script: |
          local level = body_of(trigger).level ?? "adept";
          need_a_free_seat();
          need(contains(["novice", "adept"], level), "A bot's level is novice or adept.");
          seat_a_bot(level)
      - respond: ${{ table(trigger.viewer) }}

  # In the lobby the seat goes, and anybody may remove a bot. In a game a bot takes the seat over.
  leave:
    on: {request: "${{ path }}/leave", method: POST}
    then:
      - script: |
          local seat = body_of(trigger).seat ?? seats_of(trigger.viewer)[0];
          local bots = each player, number in seats with player.bot != null: number;
          if phase != "lobby" or not contains(bots, seat) then need_to_hold(trigger.viewer, seat) endif;
          if phase == "lobby" then remove(seats, seat) else change_seat(seat, {viewer: null, bot: "adept"}) endif
      - respond: ${{ table(trigger.viewer) }}

  start:
    on: {request: "${{ path }}/start", method: POST}
    then:
      - script: |
          local fewest = max(2, len(seats));
          local wanted = body_of(trigger).seats ?? fewest;
          need(phase == "lobby", "The game has begun.");
          need(len(present) == 0 or len(seats_of(trigger.viewer)) > 0, "Only a player can start this game.");
          need(contains(fewest..6, wanted), format("seats must be a whole number from {} to 6.", fewest));
          while len(seats) < wanted: seat_a_bot("adept");
          deal()
      - respond: ${{ table(trigger.viewer) }}

  new_game:
    on: {request: "${{ path }}/new", method: POST}
    then:
      - script: |
          need(phase != "lobby", "The lobby is open already.");
          need(phase == "over" or len(arrayDifference(present, seats_of(trigger.viewer))) == 0,
               "Others are still playing.");
          clear_the_board()
      - turn_off: arcs
      - respond: ${{ table(trigger.viewer) }}

functions:
  need_a_free_seat: |
    need(phase == "lobby", "The game has begun.");
    need(len(seats) < 6, "All six seats are taken.")

  is_taken:
    parameters: [name]
    expr: "any(each player in seats: lower(player.name) == lower(name))"

  seat_a_bot:
    parameters: [level]
    expr: |
      local name = first name in bot_names with not is_taken(name);
      push(seats, {name: name, viewer: null, bot: level, ready: false, idle: 0})

rules:
  # The two paths of SB Maze. Each takes every action.
  serve_robot:
    private: true
    on:
      - {request: "${{ path }}/maze3D.php"}
      - {request: "${{ path }}/maze3Dasync.php"}
    then:
      - let:
          action: trigger.query.action
          id: player_id(trigger.address, trigger.query.name)
          problem: request_problem(trigger.query)
      - if: problem != null
        then: [refuse: "${{ problem }}"]
      - if: action == "test"
        then: [respond: Success, stop: ]
      - if: not is_in(id, trigger.query)
        then: [run: {name: let_in, with: {id: "${{ id }}", who: "${{ trigger.query }}"}}]
      - if: trigger.viewer == null and id in hand_driven
        then: [script: "delete(hand_driven, id)"]

      - let:
          too_early: min(floor(turns[id] - time()), longest_hold)
          frequency: games[players[id].game].settings.max_frequency
      - script: take_turn(id, frequency)
      - if: too_early > 0
        then: [delay: "${{ too_early }}ms"]
      - if: action == "isReady"
        then: [wait: is_ready(id)]

      - choose:
          - if: not (id in players)
            then: [respond: {status: 410, body: {error: The player left while this request waited.}}]
          - if: action == "get"
            then: [respond: "${{ report(id) }}"]
          - if: action == "getAll"
            then: [respond: "${{ report_all(players[id].game) }}"]
          - if: action == "isReady"
            then:
              - script: hear_from(id)
              - respond: ${{ report(id) }}
          - if: queue_problem(id, trigger.query) != null
            then: [run: {name: turn_away, with: {reason: "${{ queue_problem(id, trigger.query) }}"}}]
          - else:
              - script: carry_out(id, trigger.query)
              - respond: Success

  # GET gives a game's settings. POST changes those in its body, and starts the game afresh.
  serve_settings:
    private: true
    on: {request: "${{ path }}/settings", method: [GET, POST]}
    then:
      - let:
          game: trigger.query.game || "default"
          problem: |
            name_problem("game", trigger.query.game)
              ?? (trigger.method == "POST" ? settings_problem(trigger.body) : null)
      - if: problem != null
        then: [refuse: "${{ problem }}"]
      - if: trigger.method == "POST"
        then:
          - if: game_room_problem(game) != null
            then: [run: {name: turn_away, with: {reason: "${{ game_room_problem(game) }}"}}]
          - script: choose_settings(game, trigger.body)
      - respond: ${{ settings_of(game) }}

  # A view says which player it shows, and repeats that to keep them from being forgotten.
  serve_view:
    private: true
    on: {request: "${{ path }}/watch", method: POST}
    then:
      - let:
          id: player_id(trigger.address, trigger.query.name)
          is_new: not (player_id(trigger.address, trigger.query.name) in players)
          problem: 'trigger.viewer == null ? "This needs a viewer key." : who_problem(trigger.query)'
      - if: problem != null
        then: [refuse: "${{ problem }}"]
      - run: {name: let_in, with: {id: "${{ id }}", who: "${{ trigger.query }}"}}
      - script: |
          if is_new then hand_driven[id] = true endif;
          watch(trigger.viewer, id)
      - respond: {body: {game: "${{ players[id].game }}"}}

routines:
  let_in:
    parameters: [id, who]
    then:
      - if: room_problem(id, who) != null
        then: [run: {name: turn_away, with: {reason: "${{ room_problem(id, who) }}"}}]
      - script: admit(id, who)

  turn_away:
    parameters: [reason]
    then:
      - respond: {status: 429, body: {error: "${{ reason }}"}}
      - stop:

functions:
  request_problem:
    parameters: [query]
    expr: |
      who_problem(query) ?? case
        when query.action == "set": commands_problem(query)
        when not contains(["get", "getAll", "isReady", "test"], query.action):
          "action is one of get, getAll, set, isReady and test."
      end

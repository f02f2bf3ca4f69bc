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
        then:
          - run: {name: let_in, with: {id: "${{ id }}", who: "${{ trigger.query }}", person: "${{ trigger.viewer }}"}}
      # A person's page sends its viewer key, and a program sends none.
      - if: hand_driven[id] !== trigger.viewer
        then: [script: "note_driver(id, trigger.viewer)"]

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

  # GET gives a game's settings. POST changes those in its body, and starts the game afresh. With `keep`, that is
  # left to the rule follow_changed_settings, which does it only if it must.
  serve_settings:
    private: true
    on: {request: "${{ path }}/settings", method: [GET, POST]}
    then:
      - let:
          game: trigger.query.game || "default"
          is_change: trigger.method == "POST"
          problem: 'name_problem("game", trigger.query.game) ?? (is_change ? settings_problem(trigger.body) : null)'
      - if: problem != null
        then: [refuse: "${{ problem }}"]
      - if: is_change
        then:
          - let: {lack: "game_room_problem(game) ?? keeping_problem(game, trigger.body)"}
          - if: lack != null
            then: [run: {name: turn_away, with: {reason: "${{ lack }}"}}]
          - script: choose_settings(game, trigger.body)
          - if: trigger.query.keep == null
            then: [script: restart_game(game)]
      - respond: ${{ settings_of(game) }}

routines:
  let_in:
    parameters: [id, who, person]
    then:
      - if: room_problem(id, who) != null
        then: [run: {name: turn_away, with: {reason: "${{ room_problem(id, who) }}"}}]
      - script: admit(id, who)
      - if: person != null
        then: [script: "end_break(id, claim_break(person, players[id].name, players[id].game))"]

  turn_away:
    parameters: [reason]
    then:
      - respond: {status: 429, body: {error: "${{ reason }}"}}
      - stop:

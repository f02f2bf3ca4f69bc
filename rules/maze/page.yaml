# What the page asks for, and what it sees. A browser is one viewer, however many tabs it has, so each request names
# its tab, and a feed holds something for each of them: see scripts/screens.lamp.

constants:
  most_tabs: 512

variables:
  tabs:
    holds: {Tab}
    initial: {}
    persist: false
    private: true
    read_only: true
    description: The open pages, and the player whom each shows.

rules:
  # A tab says which player it shows, and repeats that to keep them in the game.
  serve_view:
    private: true
    on: {request: "${{ path }}/watch", method: POST}
    let: {problem: "tab_problem(trigger.viewer, trigger.query)"}
    then:
      - if: problem != null
        then: [refuse: "${{ problem }}"]
      - script: watch(trigger.viewer, trigger.address, trigger.query)
      - respond: ${{ players[tabs[tab_key(trigger.viewer, trigger.query.tab)].shown] }}

  # Tag and a hunt are played together, and start again together. Otherwise each player starts again alone.
  serve_restart:
    private: true
    on: {request: "${{ path }}/restart", method: POST}
    let: {id: 'tabs[tab_key(trigger.viewer ?? "", trigger.query.tab)]?.shown ?? ""'}
    then:
      - choose:
          - if: not (id in robots)
            then: [refuse: Only a player can restart.]
          - if: contains(["tag", "hunt_yetis"], objective_of(players[id].game))
            then: [script: "restart_game(players[id].game)"]
          - else: [script: start_player(id)]

  # The page asks before it throws anybody's progress away.
  serve_stakes:
    private: true
    on: {request: "${{ path }}/stakes", method: GET}
    then:
      - respond: {body: "${{ stakes() }}"}

feeds:
  setup:
    description: What a page needs before it has a player.
    expr: '{path: path, defaults: house_settings(), textures: textures, forget_after: duration(forget_after)}'
  worlds:
    description: Each screen's player, and the settings of their game.
    expr: worlds_of(viewer)
  figures:
    description: The robots and Yetis of those games.
    expr: bodies_of(viewer)
  scoreboards:
    description: The progress of those games, and the cells that each screen's player has visited.
    expr: standings_of(viewer)
  lit:
    description: Which of the lights are on.
    expr: 'each light in lights: light == true'

scenarios:
  - name: two bots play while somebody looks on
    steps:
      - request: {path: /lumos/start, method: POST, viewer: onlooker}
      - expect: sum(game.arcs) == 0
      - advance: 30s
      - expect: sum(game.arcs) > 0

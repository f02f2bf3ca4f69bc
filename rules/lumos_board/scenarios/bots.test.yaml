# tests/bench/lumos_board_bots.py measures the bots over many whole games.

scenarios:
  - name: an adept's layout promises more than any of eight random ones, and is legal
    given:
      arcs: [1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0,
             1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0]
    with: {bot_tries: 80}
    steps:
      - request: {path: /lumos/bot, method: POST, viewer: ada}
      - request: {path: /lumos/join, method: POST, viewer: ada, body: {name: Ada}}
      - request: {path: /lumos/start, method: POST, viewer: ada, body: {seats: 3}}
      - advance: 1s
      # The forecast traces the whole beam, not the few rays by which the bot chose.
      - expect: |
          define lead(gains) gains[0] - (gains[1] + gains[2]) / 2;
          lead(forecast(0, layouts[0]).gains) > max(each sample in 1..8: lead(forecast(0, scattered(0)).gains))
      - expect: seats[0].ready and layout_problem(0, layouts[0]) == null

  - name: six bots play by the rules of placement to the end
    with: {turns: 3}
    steps:
      - request: {path: /lumos/bot, method: POST, viewer: ada, body: {level: novice}}
      - request: {path: /lumos/start, method: POST, viewer: ada, body: {seats: 6}}
      - repeat:
          times: 3
          steps:
            - advance: 1s
            - expect: |
                all(each pieces, seat in layouts: len(pieces) > 0 and layout_problem(seat, pieces) == null and
                  count_of("mirror", pieces) <= 2 and count_of("lens", pieces) <= 2 and count_of("prism", pieces) <= 1)
            - advance: 7300ms
      - expect: phase == "over" and sum(arcs) > 0 and sum(scores) == sum(arcs)

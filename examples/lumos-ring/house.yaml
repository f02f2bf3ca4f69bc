# Lumos, the board game, with its rim on a ring of 60 LEDs. Play it in the dashboard, or over MQTT:
#
#   mosquitto_pub -t lamplighter/request/lumos/start -m \
#     '{"id": "a", "viewer_key": "00112233445566778899aabbccddeeff", "body": {"seats": 6}}'

adapters:
  broker:
    type: mqtt
    url: mqtt://localhost:1883
    # The routes, so that the game can be played over MQTT alone.
    expose: [game.look, game.join, game.add_bot, game.leave, game.start, game.new_game,
             game.place, game.test_beam, game.ready, game.go_on, game.come_back]
    # Each arc is ON or OFF at lamplighter/switch/game.arcs.N, for a ring with a program of its own.
    read_only: [game.arcs, game.phase, game.turn, game.scores]

packs:
  game: lumos_board

variables:
  ring:
    description: The colour of each LED as RRGGBB. An arc has its owner's, which is dim until it is set.
    expr: |
      each is_set, arc in game.lit:
        game.phase == "lobby" ? "000000" : dimmed(game.colours[game.owners[arc]], is_set ? 1 : 0.06)

functions:
  dimmed:
    parameters: [colour, share]
    expr: 'join(each at in [1, 3, 5]: format("{:02X}", round(int(substr(colour, at, 2), 16) * share)), "")'

rules:
  # One message for the whole ring, in the form of WLED's JSON API. LED 0 is at three o'clock.
  light_the_ring:
    on: [changed: ring, start: true]
    then:
      - publish: {topic: wled/lumos/api, payload: {"on": true, seg: {i: "${{ ring }}"}}, retain: true}

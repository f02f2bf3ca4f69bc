# Lumos, the board game, with its rim on a ring of 60 LEDs. Play it in the dashboard, or over MQTT:
#
#   key=$(openssl rand -hex 16)   # Whoever knows a player's key can see and move their pieces.
#   mosquitto_pub -t lamplighter/request/lumos/start -m '{"id": "a", "viewer_key": "'$key'", "body": {"seats": 6}}'

adapters:
  broker:
    type: mqtt
    url: mqtt://localhost:1883
    # The routes, so that the game can be played over MQTT alone.
    expose: [game.look, game.join, game.add_bot, game.leave, game.start, game.new_game,
             game.place, game.test_beam, game.ready, game.go_on, game.stand_in, game.come_back]
    # Each arc is ON or OFF at lamplighter/switch/game.arcs.N, for a ring with a program of its own.
    read_only: [game.arcs, game.phase, game.turn, game.scores]

packs:
  game: lumos_board

variables:
  ring:
    holds: [text]
    description: The colour of each LED as RRGGBB.
    expr: 'each arc in 0..len(game.lit) - 1: colour_of(arc)'

rules:
  # One message for the whole ring, in the form of WLED's JSON API. LED 0 is at three o'clock.
  light_the_ring:
    on: [changed: ring, start: true]
    then:
      - publish: {topic: wled/lumos/api, payload: {"on": true, seg: {i: "${{ ring }}"}}, retain: true}

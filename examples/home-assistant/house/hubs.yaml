adapters:
  hass:
    type: home_assistant
    url: http://homeassistant.local:8123
    token: !secret hass_token
  broker:
    type: mqtt
    url: mqtt://homeassistant.local:1883
    discovery: true
    expose: [game.cells, new_game, hint, undo]
    read_only: [game.status, game.moves]

# A house beside Home Assistant. Put in your own addresses, entities and token, then:
#
#   lamplighter check examples/home-assistant/house --online
#   lamplighter run examples/home-assistant/house

devices:
  motion: hass>binary_sensor.hall_motion
  lux: hass>sensor.hall_lux
  lamp: hass>light.bed_light

switches:
  # A helper made in Home Assistant: this needs no broker.
  guests: {bind: hass>input_boolean.guests}
  # These reach Home Assistant through the broker, as does the game.
  new_game: {kind: button, name: New game}
  hint: {kind: button, name: Hint}
  undo: {kind: button, name: Undo}

packs:
  game: {use: lights_out, with: {rows: 3, columns: 3}}

rules:
  hall_light:
    when: {test: motion, linger: 2m}
    if: lux < 30
    then:
      - set: {lamp: {brightness: "${{ guests ? 100 : 40 }}"}}
    reset:
      - turn_off: lamp

  deal:
    on: {reported: new_game}
    then:
      - set: {LightsOutGame: start}

  help:
    on: {reported: hint}
    if: game.status == "playing"
    then:
      - set: {LightsOutGame: hint}

  take_back:
    on: {reported: undo}
    if: game.can_undo
    then:
      - set: {LightsOutGame: undo}

  congratulate:
    when: game.status == "won"
    then:
      - notify:
          to: hass>persistent_notification
          title: Lights Out
          message: Solved in ${{ game.moves }} moves.

# A first house, which plays Lights Out. Every YAML file in this folder is part of it, and saving one reloads it.

adapters:
  # This Home Assistant, through the Supervisor.
  hass: {type: home_assistant, url: "ws://supervisor/core/websocket", token: !env SUPERVISOR_TOKEN}
  # The Mosquitto add-on, with a login from the Supervisor:
  # broker: {type: mqtt, url: supervisor}

# Name the entities that your rules use:
# devices:
#   lamp: hass>light.hall

packs:
  game: {use: lights_out}

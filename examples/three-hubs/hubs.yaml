# Put your own addresses here, and Home Assistant's token in secrets.yaml.

adapters:
  vera: {type: vera, url: "http://vera.local:3480"}
  hass: {type: home_assistant, url: "http://homeassistant.local:8123", token: !secret hass_token}
  broker: {type: mqtt, url: "mqtt://broker.local:1883"}

devices:
  door: vera>28
  white_light: hass>light.ceiling_lights
  enlarger: {adapter: broker, topic: darkroom/plug, command_topic: darkroom/plug/set}

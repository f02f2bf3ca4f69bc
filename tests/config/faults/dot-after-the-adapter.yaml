adapters:
  hass: {type: home_assistant, url: "http://hub", token: t}
rules:
  arriving:
    on: {changed: hass.person.ada}
    if: hass.sensor.lux < 5
    then: [turn_on: hass.light.hall]

# expect 5:19 write hass>ID
# expect 6:9 write hass>ID
# expect 7:21 write hass>ID

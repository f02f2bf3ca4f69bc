adapters:
  hass: {type: home_assistant, url: "http://hub", token: t}
devices: {temp: hass>sensor.temp, mode: hass>sensor.mode, heating: hass>climate.hall}
variables:
  target: {initial: 20}
conditions:
  decimal: temp > 21,5
  thousand: temp > 1,000
  in_the_middle: temp > 21,5 and mode == "home"
  for_and: mode == 'home', temp > 10
  a_list_may: contains([21,5], target)
rules:
  warm:
    on: {at: 06:00}
    then:
      - script: target = 21,5
      - script: target == 21
      - script: target + 1
      - set: {heating: {setpoint: 21,5}}
      - script: len(mode) > 0, target = 5
      - notify: '${{ upper(mode), "none" }}'
      - script: parseJSON(mode), target = 5

# expect 7:21 a decimal has a point
# expect 8:21 a thousand has no comma
# expect 9:27 this comma ends the expression
# expect 10:17 to join tests, write `and`
# expect 16:28 a decimal has a point
# expect 17:24 to assign, write =
# expect 18:24 the result of this is thrown away
# expect 19:38 a decimal has a point
# expect 20:27 to join tests, write `and`
# expect 21:22 upper() changes nothing

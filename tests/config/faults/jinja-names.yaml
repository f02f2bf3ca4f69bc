adapters:
  hass: {type: home_assistant, url: "http://hub", token: t}
devices: {lamp: hass>light.hall, lux: hass>sensor.lux}
conditions:
  bare_word: lamp == on
  bare_absence: lamp == unavailable
  capital: lamp == True
  nothing: lux == None
  states: states("sensor.lux") > 5
  is_state: is_state("light.hall", "on")
  state_attr: state_attr("light.hall", "brightness") > 5
  has_value: has_value("light.hall")
  choice: iif(lamp, 1, 2) > 1
  bare_filter: lux | float > 5
  default: lux | default(0) > 5
rules:
  report:
    on: {changed: lamp}
    then:
      - log: ${{ now() }}
      - log: ${{ trigger.to_state }}
      - log: ${{ trigger.payload_json }}

# expect 5:22 write `lamp` or `not lamp`
# expect 6:25 put it in quotes
# expect 7:20 write true
# expect 8:19 write null
# expect 9:11 an entity stands for its state
# expect 10:13 compare the entity with the word
# expect 11:15 write lamp.brightness
# expect 12:14 write lamp.available
# expect 13:11 write test ? this : that
# expect 14:22 write float(x)
# expect 15:18 write x ?? otherwise
# expect 20:18 time() is now
# expect 21:26 write trigger.to
# expect 22:26 write trigger.payload

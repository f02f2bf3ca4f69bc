adapters:
  hass: {type: home_assistant, url: "http://hub", token: t}
devices:
  lamp: hass>light.hall
  plug: hass>switch.plug
  door: hass>binary_sensor.door
  heating: hass>climate.hall
  level: hass>input_number.level
keep:
  door: [state: off]
rules:
  evening:
    on: {at: 18:00}
    then:
      - set: {lamp: {brightnes: 40}}
      - set: {lamp: {colour: "#ff0000"}}
      - set: {lamp: {color_temp: 370}}
      - set: {lamp: 40}
      - set: {lamp: toggle}
      - set: {plug: {brightness: 40}}
      - set: {heating: {temperature: 21}}
      - set: {heating: {setpoint: }}
      - set: {heating: haet}
      - set: {level: level + 1}
      - turn_on: door
      - toggle: hass>person.ada
      - fade: {entity: plug, to: 10, over: 1m}
      - call: {service: turn_on, entity: lamp}
      - set: {lamp: {brightness: 40, flash: short}, heating: {state: heat, setpoint: 21.5}}

# expect 10:10 door can only be read
# expect 15:9 did you mean "brightness"
# expect 16:9 did you mean "color"
# expect 17:9 it is in kelvin
# expect 18:9 a map of what it has to set: state brightness
# expect 19:9 write on or off
# expect 20:9 plug has no "brightness" to set
# expect 21:9 heating has no "temperature" to set
# expect 22:9 give it a value
# expect 23:9 did you mean "heat"
# expect 24:9 to work one out, write ${{ ... }}
# expect 25:9 door can only be read
# expect 26:9 can only be read
# expect 27:9 plug has no "brightness" to set
# expect 28:9 is not a service like light.turn_on

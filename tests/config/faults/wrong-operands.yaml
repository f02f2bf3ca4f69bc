adapters:
  hass: {type: home_assistant, url: "http://hub", token: t}
devices: {temp: hass>sensor.temp, door: hass>binary_sensor.door, hall: hass>light.hall, stairs: hass>light.stairs}
switches:
  mode: {kind: select, options: [day, night]}
variables:
  count: {initial: 0}
  away: {initial: false}
groups:
  lamps: {members: [hall, stairs]}
conditions:
  shifted: temp >> 20
  bare_number: temp == 20 or 21
  with_a_unit: temp > "20 W"
  list_for_any: mode == ["day", "night"]
  words_in_brackets: mode == ("day" or "night")
  against_unknown: temp == unknown
  swapped: contains(mode, ["day"])
  default_as_argument: float(temp, 0) > 20
  unquoted_word: mode == door
  of_a_group: lamps.brightness > 50
  as_in_the_hub: hall.attributes.brightness > 50
  two_lines:
    all: [temp > 25, temp < 15]
rules:
  by_state:
    when: door
    then: [log: "${{ trigger.to }}"]
  by_time:
    on: {at: 06:00}
    then:
      - script: count =+ 1
      - script: away = "off"
      - script: contains([1, 2], count)
      - http: {url: "http://hub/status"}
        result: reply
      - if: reply == "ok"
        then: [log: fine]
      - if: reply.ok and reply.value == "ok"
        then: [log: fine]

# expect 12:17 this shifts bits
# expect 13:30 a number by itself tests nothing
# expect 14:23 write a plain number
# expect 15:25 write contains(list, value)
# expect 16:37 this is just one of these words
# expect 17:28 write isvalue(x)
# expect 18:21 contains() takes the list first
# expect 19:36 a default is written x ?? 0
# expect 20:26 a word needs quotes
# expect 21:21 lamps is a list of entities
# expect 22:34 write x.brightness
# expect 24:27 temp cannot be both
# expect 28:30 the trigger of a `when` has only a kind and a time
# expect 32:23 write +=
# expect 33:24 write true or false
# expect 34:17 contains() changes nothing
# expect 37:22 write reply.value or reply.ok

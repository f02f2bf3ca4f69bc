adapters:
  hass: {type: home_assistant, url: "http://hub", token: t}
devices: {door: hass>binary_sensor.door, temp: hass>sensor.temp}
switches:
  dial: {kind: number, min: 5, max: 25}
rules:
  never:
    on:
      - {changed: door, from: on, to: on}
      - {changed: door, above: 5}
      - {changed: temp, above: 30, below: 20}
      - {changed: dial, above: 30}
      - {changed: dial, below: 5}
      - {event: tag_scanned}
      - {event: hass>tag_scaned}
      - {changed: temp, above: 20, below: 30}
      - {event: hass>tag_scanned}
    then: [log: now]

# expect 9:10 nothing changes from a value to the same one
# expect 10:10 door is true or false, and no number
# expect 11:10 for leaving a range, write two events
# expect 12:10 dial is never above 30
# expect 13:10 dial is never below 5
# expect 14:10 write hass>tag_scanned

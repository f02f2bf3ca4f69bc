adapters:
  hass: {type: home_assistant, url: "http://hub", token: t}
devices: {door: hass>binary_sensor.door}
variables:
  minutes: {initial: 5}
  alarm: {initial: "7.30"}
conditions:
  age_as_seconds: door.changed_at > 300
  age_as_length: door.changed_at > duration("5m")
rules:
  ages:
    on: {at: 06:00}
    if:
      any:
        - door.changed_at < time() - "5m"
        - time() - door.changed_at > duration("5m")
    then: [log: old]
  wake:
    on:
      - {at: alarm}
      - {at: door}
    then:
      - delay: ${{ minutes }}
      - delay: ${{ minutes }}m

# expect 8:37 a time in milliseconds since 1970
# expect 9:34 compares a time with a length of time
# expect 15:38 write duration("5m")
# expect 20:10 write it like 07:30
# expect 21:10 door is true or false, and no time
# expect 23:9 a duration needs a unit

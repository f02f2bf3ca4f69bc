# The fan runs from when the bathroom is much damper than the hall until the two are close again.
# It gives up after 45 minutes, and then stays off until the room has dried by itself.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  bathroom: {id: hub>bathroom_humidity, unit: "%"}
  hall: {id: hub>hall_humidity, unit: "%"}
  fan: {id: hub>bathroom_fan, off_after: 45m}

rules:
  air_the_bathroom:
    when: {test: bathroom - hall > 15, until: bathroom - hall < 5}
    then:
      - turn_on: fan
    reset:
      - turn_off: fan

invariants:
  fan_gives_up:
    never: fan
    for: 46m
    inputs: {bathroom: [48, 55, 70], hall: 45}

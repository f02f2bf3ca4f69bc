# Hold the room between 19.5 and 20.5 °C, and rest the heater for ten minutes after each switching.
# An open window or a lost thermometer turns it off, rested or not.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  temperature: {id: hub>room_temperature, unit: °C}
  window: hub>room_window
  heater: hub>heater_relay

keep:
  heater:
    - {when: {test: window, for: 1m}, state: off}
    - {when: {test: not temperature.available, for: 5m}, state: off}
    - {when: {written: heater, linger: 10m}}   # no state: leave it as it is
    - {when: temperature < 19.5, state: on}
    - {when: temperature > 20.5, state: off}

invariants:
  no_heating_the_street:
    never: heater and window
    for: 2m
    inputs: {window: [off, on], temperature: [19, 21]}

# On Friday and Saturday nights the path is lit from sunset until two in the morning.
# After a power cut the lights are put as they ought to be.

home: {timezone: Europe/Berlin, latitude: 52.52, longitude: 13.40}
adapters:
  hub: {type: simulated}

devices:
  lights: hub>path_lights

keep:
  lights:
    - {when: {between: [sunset, 02:00], days: [fri, sat]}, state: on}
    - {state: off}

invariants:
  dark_by_day:
    description: the path is lit after two in the morning
    never: {all: [lights, between: [02:00, 15:00]]}
    inputs: []   # whoever keeps switching them on wins in the end

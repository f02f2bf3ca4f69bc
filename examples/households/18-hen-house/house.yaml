# North of the Arctic Circle, a lamp stretches the hens' day to last from 06:00 to 22:00.
# It has to cope with weeks in which the sun never rises, and weeks in which it never sets.

home: {timezone: Europe/Oslo, latitude: 69.65, longitude: 18.96}
adapters:
  hub: {type: simulated}

devices:
  lamp: hub>hen_house_lamp

keep:
  lamp:
    - {when: {between: [06:00, sunrise]}, state: on}
    - {when: {between: [sunset, 22:00]}, state: on}
    - {state: off}

invariants:
  hens_sleep:
    description: the hen house is lit at night
    never: {all: [lamp, between: [22:00, 06:00]]}
    inputs: []   # whoever keeps switching it on wins in the end

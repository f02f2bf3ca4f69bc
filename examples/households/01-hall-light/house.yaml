# Motion in the dark lights the hall, and two still minutes put the lamp out.
# Whoever uses the wall switch has their way for half an hour.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  motion: hub>hall_motion
  lux: hub>hall_lux
  lamp: hub>hall_lamp

keep:
  lamp:
    - {manual: 30m}
    - {when: {test: motion, after: lux < 30}, state: on}
    - {when: {test: not motion, for: 2m}, state: off}

invariants:
  not_left_burning:
    never:
      test: lamp and not motion
      unknown: false
      for: {at_least: 31m, restart_on: {written: lamp}}   # each touch may add half an hour
    inputs: [lamp, motion]

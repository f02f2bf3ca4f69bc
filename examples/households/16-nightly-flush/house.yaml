# Flush the water softener for 45 minutes from 02:30, once a night, also when the clocks change.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  valve: hub>softener_valve

rules:
  flush:
    on: {at: 02:30}
    then:
      - turn_on: valve
      - delay: 45m
      - turn_off: valve

invariants:
  flush_ends: {never: valve, for: 46m, inputs: []}

scenarios:
  - name: a breach raises one alert, and the next breach another
    house: |
      switches: {heater: {}, window: {}, radio: {}}
      invariants: {no_waste: heater and window}
    steps:
      - set: {heater: on}
      - set: {window: on}
      - alert: "the invariant no_waste is broken: heater and window"
      - set: {radio: on}
      - advance: 1h
      - set: {window: off}
      - set: {window: on}
      - alert: no_waste is broken

  - name: an invariant refuses nothing and commands nothing
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater, window: hub>window}
      invariants: {no_waste: heater and window}
    given: {heater: off, window: on}
    steps:
      - set: {heater: on}
      - alert: no_waste is broken
      - sent: [heater: on]
      - expect: heater

  - name: with for, it is broken only by an unbroken spell of that length
    house: |
      switches: {heater: {initial: on}, window: {}}
      invariants: {no_waste: {never: heater and window, for: 1m}}
    steps:
      - set: {window: on}
      - advance: 59s
      - set: {window: off}
      - set: {window: on}
      - advance: 59s
      - set: {window: off}
      - advance: 1h

  - name: the spell counts afresh after a restart
    house: |
      switches: {heater: {initial: on}, window: {}}
      invariants: {no_waste: {never: heater and window, for: 1m}}
    steps:
      - set: {window: on}
      - advance: 40s
      - restart: {down: 10s}
      - advance: 59s
      - advance: 1s
      - alert: "no_waste is broken: heater and window, for 1m"

  - name: what is unknown breaks nothing, and ends a spell
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater, window: hub>window}
      invariants: {no_waste: {never: heater and window, for: 1m}}
    given: {heater: on, window: on}
    steps:
      - advance: 50s
      - report: {window: unavailable}
      - advance: 1h
      - report: {window: on}
      - advance: 50s

  - name: what a rule puts right within the step is no breach
    house: |
      switches: {heater: {initial: on}, window: {}}
      rules: {save: {when: window, then: [turn_off: heater]}}
      invariants: {no_waste: heater and window}
    steps:
      - set: {window: on}
      - expect: not heater

  - name: there is no breach while the command that ends it is on its way
    house: &slow_heater |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater, window: hub>window}
      rules: {save: {when: window, then: [turn_off: heater]}}
      invariants: {no_waste: heater and window}
    given: {heater: on, window: off}
    steps:
      - devices: {heater: 5s}
      - report: {window: on}
      - advance: 4s
      - expect: heater and window
      - advance: 1m
      - expect: not heater

  - name: a command that is never confirmed excuses it no longer
    house: *slow_heater
    given: {heater: on, window: off}
    steps:
      - devices: {heater: deaf}
      - report: {window: on}
      - advance: 15s
      - alert: [heater did not confirm, no_waste is broken]

  - name: it sees through derived values to the device that is on its way
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater, window: hub>window}
      variables: {wasting: {expr: heater and window}}
      rules: {save: {when: window, then: [turn_off: heater]}}
      invariants: {no_waste: wasting}
    given: {heater: on, window: off}
    steps:
      - devices: {heater: 5s}
      - report: {window: on}
      - expect: wasting
      - advance: 1m
      - expect: not wasting

  - name: a rule that acts at the very moment when a window begins is in time
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      rules: {night: {on: {at: "22:00"}, then: [turn_off: lamp]}}
      invariants: {dark: {never: {all: [lamp, between: ["22:00", "06:00"]]}}}
    given: {lamp: on}
    steps:
      - {at: "23:00", sent: [{lamp: off, at: "22:00"}]}

  - name: a rule that acts at the very end of the spell is in time
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater, window: hub>window}
      rules: {save: {when: {test: window, for: 1m}, then: [turn_off: heater]}}
      invariants: {no_waste: {never: heater and window, for: 1m}}
    given: {heater: on, window: off}
    steps:
      - report: {window: on}
      - advance: 2m
      - sent: [{heater: off, at: "12:01"}]

  - name: a house that starts in breach says so
    house: |
      switches: {heater: {initial: on}, window: {initial: on}}
      invariants: {no_waste: heater and window}
    steps:
      - alert: no_waste is broken

  - name: a reload brings an invariant into force
    house: |
      switches: {heater: {initial: on}, window: {}}
      invariants: {no_waste: heater and window}
    steps:
      - reload: {edit: {heater and window: heater and not window}}
      - alert: "no_waste is broken: heater and not window"

  - name: a command that is owed to a device that comes back goes first
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater, window: hub>window}
      rules: {save: {when: window, then: [turn_off: heater]}}
      invariants: {no_waste: heater and window}
    given: {heater: on, window: off}
    other_alerts: ignore
    steps:
      - report: {heater: unavailable}
      - report: {window: on}
      - advance: 5m
      - report: {heater: on}
      - sent: [{heater: off}]

  - name: the catching up after an outage goes first
    house: |
      switches: {go: {kind: button}, pump: {}}
      rules: {run: {on: {reported: go}, then: [turn_on: pump, delay: 10m, turn_off: pump]}}
      invariants: {rests: {never: {all: [pump, between: ["13:00", "14:00"]]}}}
    steps:
      - press: go
      - restart: 90m
      - expect: not pump

  - name: what has changed at a hub that is late after a restart counts once it is back
    house: |
      adapters: {hub: {type: simulated}, other: {type: simulated}}
      devices: {heater: hub>heater, window: other>window}
      invariants: {no_waste: heater and window}
    given: {heater: off, window: off}
    steps:
      - restart: {down: 1m, given: {heater: on, window: on}, without: [hub]}
      - advance: 10s
      - expect: {heater: off, window: on}
      - link: {hub: up}
      - alert: no_waste is broken
      - expect: heater

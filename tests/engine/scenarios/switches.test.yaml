scenarios:
  - name: a switch is binary and off unless it says otherwise
    house: |
      switches: {plain: {}, lit: {initial: on, name: Porch, area: garden, attributes: {rating: 60}}}
    steps:
      - expect: {plain: off, lit: on, lit.name: Porch, lit.area: garden, lit.rating: 60, plain.available: true}
      - toggle: [plain, lit]
      - expect: {plain: on, lit: off, plain.changed_by: outside}
      - {set: {plain: sideways}, refused: plain}

  - name: a dimmer reads 0 while off, and comes back at its last level
    house: |
      switches: {dim: {kind: dimmer}}
    steps:
      - set: {dim: {brightness: 40}}
      - expect: {dim: on, dim.brightness: 40}
      - set: {dim: {brightness: 0}}
      - expect: {dim: off, dim.brightness: 0}
      - set: {dim: on}
      - expect: {dim.brightness: 40}
      - {set: {dim: {brightness: 101}}, refused: dim}

  - name: a button fires for each press, and is never left on
    house: |
      switches: {bell: {kind: button}}
      rules:
        by_event: {on: {reported: bell}, then: [notify: event]}
        by_state: {when: bell, then: [notify: state]}
    steps:
      - press: [bell, bell]
      - sent: [notify: event, notify: state, notify: event, notify: state]
      - expect: not bell

  - name: a select, a number and a text take only what fits
    house: |
      switches:
        mode: {kind: select, options: [off, eco, "22:30"]}
        level: {kind: number, min: 10, max: 20, step: 0.5}
        note: {kind: text, initial: no}
    steps:
      - expect: [mode == "off", level == 10, note == "no"]
      - set: {mode: "22:30", level: 12.5, note: 007}
      - {set: {mode: turbo}, refused: turbo}
      - {set: {level: 21}, refused: level}
      - {set: {level: 12.3}, refused: level}
      - {toggle: level, refused: cannot be toggled}
      - expect: [mode == "22:30", level == 12.5, note == "007"]

  - name: one bad value refuses the whole write
    house: |
      switches: {a: {}, level: {kind: number, min: 0, max: 5}}
    steps:
      - {set: {a: on, level: 9}, refused: level}
      - expect: not a

  - name: a bank is a list of switches, set by one value or by a list
    house: |
      switches: {zones: {count: 3, initial: [on, off, on]}}
      rules:
        tell: {on: {changed: zones, to: on}, then: [notify: "${{ trigger.index }} ${{ trigger.name }}"]}
    steps:
      - expect: {sum(zones): 2, "zones[1]": off, zones.2: on}
      - set: {zones: [off, on, null]}
      - expect: {zones: [off, on, on]}
      - sent: [notify: 1 zones.1]
      - {set: {zones: [on, on]}, refused: 2 values for 3}
      - set: {zones: off}
      - expect: {sum(zones): 0}

  - name: off_after counts from going on, and starts afresh each time
    house: |
      switches: {pump: {off_after: 10m}}
    steps:
      - set: {pump: on}
      - {at: "12:05", set: {pump: off}}
      - {at: "12:06", set: {pump: on}}
      - {at: "12:15:59", expect: pump}
      - {at: "12:16", expect: {pump: off, pump.changed_by: rule}}

  - name: off_after turns off a real device, also across a restart
    house: |
      adapters: {hub: {type: simulated}}
      devices: {iron: {id: hub>iron, off_after: 10m}}
    given: {iron: off}
    steps:
      - report: {iron: on}
      - {at: "12:04", restart: 2m}
      - advance: 1h
      - sent: [{iron: off, at: "12:10"}]

  - name: an off_after that ran out while the device was away acts when it is back
    house: |
      adapters: {hub: {type: simulated}}
      devices: {iron: {id: hub>iron, off_after: 10m}}
    given: {iron: on}
    steps:
      - report: {iron: unavailable}
      - {at: "12:30", report: {iron: on}}
      - sent: [iron: off]

  - name: a bound switch and its device follow each other, without a loop
    house: |
      adapters: {hub: {type: simulated}}
      devices: {relay: hub>relay}
      switches: {pump: {bind: relay}}
    given: {relay: off}
    steps:
      - set: {pump: on}
      - sent: [relay: on]
      - report: {relay: off}
      - expect: {pump: off, pump.changed_by: outside}
      - sent: []

  - name: late echoes do not drag a bound switch back
    house: |
      adapters: {hub: {type: simulated}}
      devices: {relay: hub>relay}
      switches: {pump: {bind: relay}}
      variables: {changes: {initial: 0}}
      rules: {tally: {on: {changed: pump}, then: [script: changes += 1]}}
    given: {relay: off}
    steps:
      - devices: {relay: 2s}
      - set: {pump: on}
      - advance: 1s
      - set: {pump: off}
      - advance: 1m
      - expect: {pump: off, relay: off, changes: 2}
      - sent: [relay: on, relay: off]

  - name: a bound device that comes back is put in step
    house: |
      adapters: {hub: {type: simulated}}
      devices: {bulb: hub>bulb}
      switches: {dim: {kind: dimmer, bind: bulb}}
    given: {bulb: {state: off, brightness: 100}}
    steps:
      - report: {bulb: unavailable}
      - set: {dim: {brightness: 30}}
      - sent: []
      - report: {bulb: off}
      - sent: [bulb: {brightness: 30}]
      - report: {bulb: {brightness: 70}}
      - expect: {dim.brightness: 70}

  - name: a switch with persist false starts afresh at a start, but not at a reload
    house: |
      switches: {kept: {}, fleeting: {persist: false}}
    steps:
      - set: {kept: on, fleeting: on}
      - reload: {}
      - expect: kept and fleeting
      - restart: 1s
      - expect: kept and not fleeting

  - name: a button pressed twice by one reaction counts twice
    house: |
      switches: {b: {kind: button}}
      rules:
        presser: {on: {event: go}, then: [turn_on: b, turn_on: b]}
        heard: {on: {reported: b}, then: [notify: pressed]}
    steps:
      - emit: go
      - sent: [notify: pressed, notify: pressed]

  - name: a rule that presses the button it listens to is heard again
    house: |
      switches: {b: {kind: button}}
      variables: {n: {initial: 0}}
      rules: {again: {on: {reported: b}, if: n < 3, then: [script: n += 1, turn_on: b]}}
    steps:
      - press: b
      - expect: {n: 3, b: off}

  - name: a bound device that missed a command is sent the next write
    house: |
      adapters: {hub: {type: simulated}}
      devices: {relay: hub>relay}
      switches: {pump: {bind: relay}}
    given: {relay: off}
    steps:
      - devices: {relay: deaf}
      - set: {pump: on}
      - advance: 1m
      - alert: did not confirm
      - devices: {relay: obedient}
      - set: {pump: on}
      - expect: relay

  - name: a bound switch follows a change made during an outage
    house: |
      adapters: {hub: {type: simulated}}
      devices: {relay: hub>relay}
      switches: {pump: {bind: relay}}
    given: {relay: off}
    steps:
      - restart: {down: 1m, given: {relay: on}}
      - expect: pump
      - sent: []

  - name: a bound switch that timed out while its hub was away turns its device off on its return
    house: |
      adapters: {hub: {type: simulated}}
      devices: {relay: hub>relay}
      switches: {pump: {off_after: 5m, bind: relay}}
    given: {relay: off}
    steps:
      - set: {pump: on}
      - link: {hub: down}
      - advance: 10m
      - link: {hub: up}
      - sent: [relay: on, relay: off]

  - name: a bound dimmer does not argue with a device that rounds its level
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a}
      switches: {d: {kind: dimmer, bind: a}}
    given: {a: {brightness: 10}, d: {brightness: 10}}
    steps:
      - devices: {a: deaf}
      - set: {d: {brightness: 50}}
      - report: {a: {brightness: 49}}
      - advance: 1m
      - sent: [a: {brightness: 50}]

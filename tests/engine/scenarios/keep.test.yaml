scenarios:
  - name: the first line that holds is applied at start, and when the winner changes
    house: |
      adapters: {hub: {type: simulated}}
      devices: {fan: hub>fan}
      switches: {humid: {}}
      keep: {fan: [{when: {between: ["22:00", "07:00"]}, state: off}, {when: humid, state: on}, {state: off}]}
    given: {fan: on}
    steps:
      - sent: [fan: off]
      - set: {humid: on}
      - at: "08:00"
      - sent: [{fan: on, at: "12:00"}, {fan: off, at: "22:00"}, {fan: on, at: "07:00"}]

  - name: without a manual line above the winner, a write is refused and a change is undone
    house: |
      adapters: {hub: {type: simulated}}
      devices: {fan: hub>fan}
      switches: {quiet: {initial: on}}
      keep: {fan: [{when: quiet, state: off}, {manual: 30m}, {state: off}]}
    given: {fan: off}
    steps:
      - {set: {fan: on}, refused: is kept}
      - report: {fan: on}
      - sent: [fan: off]
      - set: {quiet: off}
      - sent: []

  - name: a manual change stands for its time, through a restart and a change of a lower winner
    house: |
      adapters: {hub: {type: simulated}}
      devices: {fan: hub>fan}
      switches: {humid: {}}
      keep: {fan: [{manual: 30m}, {when: humid, state: on}, {state: off}]}
    given: {fan: off}
    steps:
      - report: {fan: on}
      - toggle: [humid, humid]
      - restart: 5m
      - advance: 1h
      - sent: [{fan: off, at: "12:30"}]

  - name: a higher line ends a manual change for good
    house: |
      switches: {fan: {}, quiet: {}, humid: {}}
      keep: {fan: [{when: quiet, state: off}, {manual: 30m}, {when: humid, state: on}, {state: off}]}
    steps:
      - set: {fan: on}
      - toggle: [quiet, quiet]
      - expect: not fan
      - set: {humid: on}
      - expect: fan

  - name: it is applied when the device comes back, which is no manual change
    house: |
      adapters: {hub: {type: simulated}}
      devices: {fan: hub>fan}
      keep: {fan: [{manual: 30m}, {state: off}]}
    given: {fan: off}
    steps:
      - report: {fan: unavailable}
      - report: {fan: on}
      - sent: [fan: off]

  - name: a manual state that a power cut wiped is not fought over
    house: |
      adapters: {hub: {type: simulated}}
      devices: {fan: hub>fan}
      keep: {fan: [{manual: 30m}, {state: on}]}
    given: {fan: on}
    steps:
      - report: {fan: off}
      - report: {fan: unavailable}
      - report: {fan: off}
      - advance: 1h
      - sent: [{fan: on, at: "12:30"}]

  - name: with no winner nothing is sent, and anybody may write
    house: |
      adapters: {hub: {type: simulated}}
      devices: {fan: hub>fan}
      switches: {humid: {}}
      keep: {fan: [{when: humid, state: on}]}
    given: {fan: off}
    steps:
      - toggle: [humid, humid]
      - sent: [fan: on]
      - set: {fan: off}
      - sent: [fan: off]

  - name: a state that is worked out follows its value
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      variables: {level: {initial: 20}}
      keep: {lamp: [{state: {brightness: "${{ level }}"}}]}
    given: {lamp: {brightness: 20}}
    steps:
      - set: {level: 60}
      - report: {lamp: {brightness: 5}}
      - sent: [lamp: {brightness: 60}, lamp: {brightness: 60}]

  - name: two kept members of a group hand over, off before on
    house: |
      adapters: {hub: {type: simulated}}
      devices: {cool: hub>cool, heat: hub>heat}
      switches: {summer: {}}
      groups: {g: {members: [cool, heat], at_most: 1}}
      keep: {cool: [{state: "${{ summer }}"}], heat: [{state: "${{ not summer }}"}]}
    given: {cool: off, heat: on}
    steps:
      - toggle: [summer, summer]
      - sent: [heat: off, cool: on, cool: off, heat: on]

  - name: a keep that a group held back is applied once there is room
    house: |
      switches: {pump: {}, other: {initial: on}, dry: {}}
      groups: {g: {members: [pump, other], at_most: 1}}
      keep: {pump: [{when: dry, state: on}, {state: off}]}
    steps:
      - set: {dry: on}
      - alert: at most 1
      - set: {other: off}
      - expect: pump

  - name: a kept switch puts its bound device back
    house: |
      adapters: {hub: {type: simulated}}
      devices: {relay: hub>relay}
      switches: {pump: {bind: relay}}
      keep: {pump: [{state: off}]}
    given: {relay: off}
    steps:
      - report: {relay: on}
      - sent: [relay: off]
      - expect: not pump

  - name: a keep that is edited keeps the manual hold
    house: |
      switches: {fan: {}, humid: {}}
      keep: {fan: [{manual: 30m}, {state: off}]}
    steps:
      - set: {fan: on}
      - reload: {edit: {"{state: off}": "{when: humid, state: on}, {state: off}"}}
      - {at: "12:29", expect: fan}
      - {at: "12:30", expect: not fan}

  - name: off_after still acts during a manual hold
    house: |
      switches: {fan: {off_after: 5m}}
      keep: {fan: [{manual: 30m}, {state: off}]}
    steps:
      - set: {fan: on}
      - {at: "12:05", expect: not fan}

  - name: a line that rises outranks a rule of the same round
    house: |
      switches: {fan: {}, quiet: {}}
      keep: {fan: [{when: quiet, state: off}, {manual: 30m}, {state: off}]}
      rules: {a: {when: quiet, then: [{turn_on: fan, result: r}]}}
    steps:
      - set: {quiet: on}
      - expect: not fan

  - name: a rule may write what a keep gave up earlier in the same reaction
    house: |
      switches: {fan: {}, quiet: {initial: on}}
      keep: {fan: [{when: quiet, state: off}]}
      rules: {a: {on: {event: go}, then: [turn_off: quiet, turn_on: fan]}}
    steps:
      - emit: go
      - expect: fan

  - name: one write that makes a keep line hold and contradicts it is undone
    house: |
      switches: {fan: {}, quiet: {}}
      keep: {fan: [{when: quiet, state: off}]}
    steps:
      - set: {quiet: on, fan: on}
      - expect: not fan

  - name: one member of a bank can be kept
    house: |
      switches: {z: {count: 2}}
      keep: {z.1: [{state: on}]}
    steps:
      - expect: {z: [off, on]}

scenarios:
  - name: a rise runs then and a fall runs reset, once each
    house: |
      variables: {t: {initial: 0}}
      rules: {hot: {when: t > 20, then: [notify: up], reset: [notify: down]}}
    steps:
      - set: {t: 21}
      - set: {t: 22}
      - set: {t: 5}
      - set: {t: 4}
      - sent: [notify: up, notify: down]

  - name: a when that is true from the first fires once, and not again at a restart or reload
    house: |
      switches: {a: {initial: on}}
      rules: {r: {when: a, then: [notify: up]}}
    steps:
      - restart: 1m
      - reload: {}
      - sent: [notify: up]

  - name: constraints trigger nothing, and a reset needs its then
    house: |
      switches: {a: {}, allowed: {}}
      rules: {r: {when: a, if: allowed, then: [notify: up], reset: [notify: down]}}
    steps:
      - set: {a: on}
      - set: {allowed: on}
      - set: {a: off}
      - sent: []
      - set: {a: on}
      - set: {allowed: off}
      - set: {a: off}
      - sent: [notify: up, notify: down]

  - name: all, any, one and not are three-valued
    house: |
      adapters: {hub: {type: simulated}}
      devices: {u: hub>u}
      switches: {a: {}, b: {}}
      conditions:
        every: {all: [a, u]}
        some: {any: [a, u]}
        single: {one: [a, b, u]}
        other: {not: u}
    steps:
      - expect: {every: false, some: unknown, single: unknown, other: unknown}
      - set: {a: on}
      - expect: {every: unknown, some: true, single: unknown}
      - set: {b: on}
      - expect: {single: false}
      - set: {b: off}
      - report: {u: off}
      - expect: {every: false, single: true, other: true}

  - name: an unknown condition keeps its last verdict, unless it says which to assume
    house: |
      adapters: {hub: {type: simulated}}
      devices: {door: hub>door}
      rules:
        holds: {when: door, then: [notify: holds up], reset: [notify: holds down]}
        no_news: {when: {test: door, unknown: false}, then: [notify: assumed up], reset: [notify: assumed down]}
        worried: {when: {test: not door, unknown: true}, then: [notify: worried]}
    given: {door: on}
    steps:
      - sent: [notify: holds up, notify: assumed up]
      - report: {door: unavailable}
      - sent: [notify: assumed down, notify: worried]
      - report: {door: on}
      - sent: [notify: assumed up]

  - name: unknown constraints do not pass, either way round
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lux: hub>lux}
      rules:
        dark: {on: {event: go}, if: lux < 30, then: [notify: dark]}
        light: {on: {event: go}, if: not (lux < 30), then: [notify: light]}
    steps:
      - emit: go
      - sent: []
      - report: {lux: 5}
      - emit: go
      - sent: [notify: dark]

  - name: count needs its rises within a sliding period, and survives a restart
    house: |
      switches: {knock: {kind: button}}
      rules: {r: {when: {test: knock, count: {times: 3, within: 1m}}, then: [notify: three]}}
    steps:
      - press: knock
      - {at: "12:00:50", press: knock}
      - {at: "12:01:10", press: knock}
      - sent: []
      - restart: 5s
      - press: knock
      - sent: [notify: three]

  - name: after counts a rise only when the other test came first, and within its time
    house: |
      switches: {gate: {}, door: {}}
      rules: {r: {when: {test: door, after: {test: gate, within: 1m}}, then: [notify: in]}}
    steps:
      - set: {door: on}
      - set: {gate: on}
      - set: {door: off, gate: off}
      - set: {door: on, gate: on}
      - set: {door: off}
      - {at: "12:02", set: {door: on}}
      - sent: []
      - set: {door: off, gate: off}
      - set: {gate: on}
      - {at: "12:02:30", set: {door: on}}
      - sent: [notify: in]

  - name: for needs an unbroken spell, which a gap in the reports does not break
    house: |
      adapters: {hub: {type: simulated}}
      devices: {door: hub>door}
      rules: {r: {when: {test: door, for: 5m}, then: [notify: open]}}
    given: {door: on}
    steps:
      - {at: "12:04", report: {door: off}}
      - report: {door: on}
      - {at: "12:05", report: {door: unavailable}}
      - {at: "12:06", report: {door: on}}
      - advance: 1h
      - sent: [{notify: open, at: "12:09"}]

  - name: a duration that is substituted follows its value
    house: |
      switches: {a: {}}
      variables: {minutes: {initial: 10}}
      rules: {r: {when: {test: a, for: "${{ minutes }}m"}, then: [notify: held]}}
    steps:
      - set: {a: on}
      - {at: "12:01", set: {minutes: 3}}
      - advance: 1h
      - sent: [{notify: held, at: "12:03"}]

  - name: less_than tells a short spell from a long one
    house: |
      switches: {key: {}}
      rules: {r: {when: {test: key, for: {less_than: 2s}}, then: [notify: tap]}}
    steps:
      - set: {key: on}
      - {at: "12:00:02", set: {key: off}}
      - sent: []
      - set: {key: on}
      - {at: "12:00:03", set: {key: off}}
      - sent: [notify: tap]

  - name: until latches, and the other test wins ties
    house: |
      variables: {t: {initial: 20}}
      switches: {window: {}}
      conditions: {heat: {test: t < 18, until: t > 21 or window}}
    steps:
      - set: {t: 17}
      - set: {t: 20}
      - restart: 1m
      - expect: heat
      - set: {t: 22}
      - set: {t: 20}
      - expect: not heat
      - set: {t: 17, window: on}
      - expect: not heat

  - name: a pulse lasts its length, whatever the test does
    house: |
      switches: {a: {}}
      rules: {r: {when: {test: a, pulse: 1m}, then: [notify: up], reset: [notify: down]}}
    steps:
      - toggle: [a, a]
      - {at: "12:10", set: {a: on}}
      - advance: 1h
      - sent: [notify: up, {notify: down, at: "12:01"}, {notify: up, at: "12:10"}, {notify: down, at: "12:11"}]

  - name: a pulse with a gap repeats at most so many times
    house: |
      switches: {a: {}}
      rules: {r: {when: {test: a, pulse: {length: 1m, gap: 4m, times: 3}}, then: [notify: up]}}
    steps:
      - set: {a: on}
      - advance: 1h
      - sent: [{notify: up, at: "12:00"}, {notify: up, at: "12:05"}, {notify: up, at: "12:10"}]

  - name: linger counts from the last fall, and for comes before it
    house: |
      switches: {a: {}}
      rules: {r: {when: {linger: 2m, for: 1m, test: a}, then: [notify: up], reset: [notify: down]}}
    steps:
      - toggle: [a, a]
      - {at: "12:05", set: {a: on}}
      - {at: "12:07", set: {a: off}}
      - {at: "12:07:30", set: {a: on}}
      - {at: "12:10", set: {a: off}}
      - advance: 1h
      - sent: [{notify: up, at: "12:06"}, {notify: down, at: "12:12"}]

  - name: an event with a linger notices silence, from the start too
    house: |
      adapters: {hub: {type: simulated}}
      devices: {freezer: hub>freezer}
      rules: {r: {when: {not: {reported: freezer, linger: 30m}}, then: [notify: silent], reset: [notify: back]}}
    given: {freezer: -18}
    steps:
      - {at: "12:40", report: {freezer: -18}}
      - {at: "13:00", report: {freezer: -18}}
      - advance: 2h
      - sent: [{notify: silent, at: "12:30"}, {notify: back, at: "12:40"}, {notify: silent, at: "13:30"}]

  - name: a timed test keeps counting behind one that is false
    house: |
      switches: {armed: {}, door: {}}
      rules: {r: {when: {all: [armed, {test: door, for: 5m}]}, then: [notify: now]}}
    steps:
      - set: {door: on}
      - {at: "12:06", set: {armed: on}}
      - sent: [notify: now]

  - name: a timed test among constraints and branches is tracked all along
    house: |
      switches: {door: {}}
      rules:
        a: {on: {event: go}, if: {test: door, for: 5m}, then: [notify: constraint]}
        b: {on: {event: go}, then: [{if: {test: door, for: 5m}, then: [notify: branch]}]}
    steps:
      - set: {door: on}
      - {at: "12:04", emit: go}
      - sent: []
      - {at: "12:05", emit: go}
      - sent: [notify: constraint, notify: branch]

  - name: a rule test follows whether that rule is set
    house: |
      switches: {a: {}}
      rules:
        follower: {when: {rule: leader}, then: [notify: up], reset: [notify: down]}
        leader: {when: a, then: [notify: leader]}
    steps:
      - toggle: [a, a]
      - sent: [notify: leader, notify: up, notify: down]

  - name: a named condition works in any expression, and changes as time passes
    house: |
      switches: {motion: {}}
      conditions: {occupied: {test: motion, linger: 5m}}
      variables: {label: {expr: "occupied ? 'busy' : 'free'"}}
      rules: {r: {on: {changed: occupied}, then: [notify: "${{ label }}"]}}
    steps:
      - toggle: [motion, motion]
      - advance: 1h
      - sent: [notify: busy, {notify: free, at: "12:05"}]

  - name: count takes the presses of a real button
    house: |
      adapters: {hub: {type: simulated}}
      devices: {remote: {id: hub>remote, kind: button}}
      rules: {r: {when: {reported: remote, linger: 1s, count: {times: 2, within: 5s}}, then: [notify: double]}}
    steps:
      - press: [remote, remote]
      - sent: [notify: double]

  - name: a button with a linger stays true so long after its press
    house: |
      switches: {b: {kind: button}}
      conditions: {recent: {test: b, linger: 1m}}
    steps:
      - press: b
      - expect: recent
      - advance: 1m
      - expect: not recent

  - name: count sees each press that one reaction makes
    house: |
      switches: {b: {kind: button}}
      rules:
        presser: {on: {event: go}, then: [turn_on: b, turn_on: b]}
        r: {when: {reported: b, count: {times: 2, within: 1s}, pulse: 1s}, then: [notify: double]}
    steps:
      - emit: go
      - sent: [notify: double]

  - name: a named condition that is unknown for a while does not fire its rule again
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lux: hub>lux}
      conditions: {dark: lux < 30}
      rules: {r: {when: dark, then: [notify: up], reset: [notify: down]}}
    given: {lux: 5}
    steps:
      - report: {lux: unavailable}
      - report: {lux: 6}
      - sent: [notify: up]

  - name: a linger runs out while its device is unavailable
    house: |
      adapters: {hub: {type: simulated}}
      devices: {motion: hub>motion}
      rules: {r: {when: {test: motion, linger: 2m}, then: [notify: up], reset: [notify: down]}}
    given: {motion: on}
    steps:
      - report: {motion: off}
      - report: {motion: unavailable}
      - advance: 1h
      - sent: [notify: up, {notify: down, at: "12:02"}]

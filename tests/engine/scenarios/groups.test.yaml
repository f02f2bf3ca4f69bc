scenarios:
  - name: at_most refuses, changes nothing and names the group
    house: |
      switches: {z: {count: 3}}
      variables: {n: {initial: 0}}
      groups: {water: {members: z, at_most: 1}}
    steps:
      - set: {z.0: on}
      - {set: {z.1: on, n: 1}, refused: water}
      - expect: {z: [on, off, off], n: 0}

  - name: the writes of one action are judged together
    house: |
      switches: {z: {count: 2, initial: [on, off]}}
      groups: {g: {members: z, exactly: 1}}
      rules:
        swap: {on: {event: swap}, then: [toggle: z]}
        piecemeal: {on: {event: piecemeal}, then: [{turn_off: z.1, result: r}, notify: "${{ r.error }}"]}
    steps:
      - emit: swap
      - expect: {z: [off, on]}
      - emit: piecemeal
      - sent: [notify: "refused by the group g: exactly 1 must be on"]

  - name: replace turns off the member that has been on longest
    house: |
      switches: {z: {count: 3}}
      groups: {g: {members: z, at_most: 2, conflict: replace}}
    steps:
      - toggle: [z.1, z.0, z.2]
      - expect: {z: [on, off, on]}
      - {set: {z: on}, refused: at most 2}

  - name: at_least refuses the last off, or with replace turns another on
    house: |
      switches: {a: {count: 2, initial: [on, off]}, b: {count: 2, initial: [on, off]}}
      groups: {strict: {members: a, at_least: 1}, easy: {members: b, at_least: 1, conflict: replace}}
    steps:
      - {set: {a.0: off}, refused: at least 1}
      - set: {b.0: off}
      - expect: {a: [on, off], b: [off, on]}

  - name: a command on its way counts against at_most
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], at_most: 1}}
    given: {a: off, b: off}
    steps:
      - devices: {a: 5s}
      - set: {a: on}
      - {set: {b: on}, refused: at most 1}

  - name: a member goes on only the gap after the other's confirmed off, through a restart
    house: |
      adapters: {hub: {type: simulated}}
      devices: {up: hub>up, down: hub>down}
      groups: {motor: {members: [up, down], at_most: 1, conflict: replace, gap: 30s}}
    given: {up: on, down: off}
    steps:
      - devices: {up: 2s}
      - set: {down: on}
      - {at: "12:00:10", restart: 5s}
      - advance: 1m
      - sent: [{up: off, at: "12:00"}, {down: on, at: "12:00:32"}]

  - name: a later write cancels one that is deferred
    house: |
      switches: {z: {count: 3, initial: [on, off, off]}}
      groups: {g: {members: z, at_most: 1, conflict: replace, gap: 10s}}
    steps:
      - set: {z.1: on}
      - expect: {z: [off, off, off]}
      - {at: "12:00:05", set: {z.2: on}}
      - {at: "12:00:10", expect: {z: [off, off, on]}}
      - set: {z.0: on}
      - set: {z.0: off}
      - {at: "12:05", expect: {z: [off, off, off]}}

  - name: a member that never confirms its off refuses the deferred write
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], at_most: 1, conflict: replace}}
    given: {a: on, b: off}
    steps:
      - devices: {a: deaf}
      - set: {b: on}
      - advance: 1m
      - alert: [a did not confirm, a write to b was given up]
      - report: {a: off}
      - sent: [a: off, {a: off, at: "12:00:45"}]

  - name: an unavailable member refuses a write, for it may be on
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], at_most: 1, conflict: replace, gap: 5s}}
    given: {b: off}
    steps:
      - {set: {b: on}, refused: a is unavailable}
      - report: {a: on}
      - set: {b: on}
      - report: {a: unavailable}
      - advance: 1m
      - alert: a is unavailable
      - sent: [a: off]

  - name: a group of bound switches waits for the devices behind them
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      switches: {z: {count: 2, bind: [a, b], initial: [on, off]}}
      groups: {g: {members: z, at_most: 1, conflict: replace, gap: 1s}}
    given: {a: on, b: off}
    steps:
      - devices: {a: 3s}
      - set: {z.1: on}
      - advance: 1m
      - sent: [{a: off, at: "12:00"}, {b: on, at: "12:00:04"}]

  - name: a group of bound switches also holds for a write to the device behind one
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      switches: {z: {count: 2, bind: [a, b], initial: [on, off]}}
      groups: {g: {members: z, at_most: 1}}
    given: {a: on, b: off}
    steps:
      - {set: {b: on}, refused: at most 1}
      - sent: []

  - name: a group of devices also holds for a write to a switch bound to one
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      switches: {heater: {bind: b}}
      groups: {g: {members: [a, b], at_most: 1}}
    given: {a: on, b: off}
    steps:
      - {set: {heater: on}, refused: at most 1}
      - expect: not heater

  - name: a breach at the wall is put right in favour of the newcomer where replace allows
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], at_most: 1, conflict: replace}}
    given: {a: on, b: off}
    steps:
      - report: {b: on}
      - sent: [a: off]

  - name: a breach at the wall otherwise raises an alert, and an off is still allowed
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b, c: hub>c}
      groups: {g: {members: [a, b, c], at_most: 1}}
    given: {a: on, b: off, c: off}
    steps:
      - report: {b: on, c: on}
      - alert: the group g is broken
      - set: {a: off}
      - sent: [a: off]

  - name: same follows the latest outside change, and ignores echoes
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], same: true}}
    given: {a: off, b: off}
    steps:
      - devices: {b: 3s}
      - report: {a: on}
      - advance: 1s
      - report: {a: off}
      - advance: 1m
      - sent: [b: on, b: off]
      - report: {b: on}
      - sent: [a: on]

  - name: same corrects a member that comes back
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a}
      switches: {b: {}}
      groups: {g: {members: [a, b], same: true}}
    given: {a: off}
    steps:
      - report: {a: unavailable}
      - set: {b: on}
      - report: {a: off}
      - sent: [a: on]
      - {set: {a: on, b: off}, refused: same state}

  - name: never judges the house as it would be, derived values included
    house: |
      switches: {oven: {attributes: {watts: 2000}}, kettle: {attributes: {watts: 2000}}}
      variables:
        limit: {initial: 3000}
        load: {expr: "sum(each d in [oven, kettle]: d ? d.watts : 0)"}
      groups: {fuse: {members: [oven, kettle], never: load > limit}}
    steps:
      - set: {oven: on}
      - {set: {kettle: on}, refused: never load > limit}
      - {set: {limit: 1000}, refused: fuse}
      - set: {limit: 4000, kettle: on}
      - expect: {load: 4000}

  - name: a never that fails lets nothing of its own be turned on or up, and all else pass
    house: |
      switches:
        heater: {initial: on}
        fan: {}
        porch: {}
        mode: {kind: select, options: ["off", heat, cool], initial: heat}
        setpoint: {kind: number, initial: 20}
      variables: {pattern: {initial: "("}}
      groups:
        guard:
          members: [heater, mode, setpoint]
          never: len(matchEntities({})) > 0 and match("x", pattern) != null and fan
    steps:
      - {set: {fan: on}, refused: has failed}
      - alert: bad pattern
      - {set: {setpoint: 21}, refused: has failed}
      - {set: {mode: cool}, refused: has failed}
      - set: {porch: on, heater: off, mode: "off", setpoint: 5}
      - expect: {porch: true, heater: false, mode: "off", setpoint: 5}
      - {set: {heater: on}, refused: has failed}
      - set: {pattern: y}
      - set: {heater: on}

  - name: never with replace sheds a member when a sensor breaks it
    house: |
      adapters: {hub: {type: simulated}}
      devices: {window: hub>window, heater: hub>heater}
      groups: {g: {members: [heater], never: heater and window, conflict: replace}}
    given: {window: off, heater: on}
    steps:
      - report: {window: on}
      - sent: [heater: off]
      - {set: {heater: on}, refused: never}

  - name: a constraint holds for scripts and for groups that overlap
    house: |
      switches: {a: {initial: on}, b: {}, c: {initial: on}}
      groups: {left: {members: [a, b], at_most: 1, conflict: replace}, right: {members: [b, c], at_most: 1}}
      rules: {r: {on: {event: go}, then: [script: "performAction('b', 'power_switch.on')"]}}
    steps:
      - emit: go
      - alert: the group right
      - expect: {a: on, b: off, c: on}

  - name: same follows a change made during an outage
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], same: true}}
    given: {a: off, b: off}
    steps:
      - report: {a: on}
      - sent: [b: on]
      - restart: {down: 1m, given: {b: off}}
      - expect: {a: off, b: off}

  - name: same keeps levels together too
    house: |
      switches: {a: {kind: dimmer, initial: on}, b: {kind: dimmer, initial: on}}
      groups: {g: {members: [a, b], same: true}}
    steps:
      - set: {b: {brightness: 20}}
      - expect: {a.brightness: 20}

  - name: a gap follows an off at the wall, and result waits for it
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], at_most: 1, gap: 1m}}
      rules: {r: {on: {event: go}, then: [{turn_on: b, result: r}, notify: "${{ r.ok }}"]}}
    given: {a: on, b: off}
    steps:
      - report: {a: off}
      - emit: go
      - advance: 5m
      - sent: [{b: on, at: "12:01"}, notify: "true"]

  - name: a deferred write is given up if the other member goes on again at the wall
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], at_most: 1, conflict: replace, gap: 1m}}
    given: {a: on, b: off}
    steps:
      - set: {b: on}
      - {at: "12:00:10", report: {a: on}}
      - alert: a write to b was given up
      - advance: 5m
      - expect: {a: on, b: off}
      - sent: [a: off]

  - name: a member whose on is still unconfirmed must confirm its off first
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], at_most: 1, conflict: replace}}
    given: {a: off, b: off}
    steps:
      - devices: {a: 2s}
      - set: {a: on}
      - set: {b: on}
      - advance: 1m
      - sent: [a: on, a: off, {b: on, at: "12:00:02"}]

  - name: a breach that came about in an outage raises an alert at start
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], at_most: 1}}
    given: {a: off, b: off}
    steps:
      - restart: {down: 1m, given: {a: on, b: on}}
      - alert: broken
      - sent: []

  - name: a level alone cannot turn a member on past its group
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], at_most: 1}}
      rules: {r: {on: {event: go}, then: [fade: {entity: b, to: 50, over: 10s}]}}
    given: {a: on, b: {state: off, brightness: 10}}
    steps:
      - {set: {b: {brightness: 50}}, refused: at most 1}
      - emit: go
      - advance: 1m
      - alert: at most 1
      - sent: []

  - name: a deferred write that fell due in a short outage is carried out, and given up after a long one
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], at_most: 1, conflict: replace, gap: 1m}}
    given: {a: on, b: off}
    steps:
      - set: {b: on}
      - restart: 90s
      - sent: [a: off, b: on]
      - set: {a: on}
      - restart: 5m
      - alert: "a write to a was given up: an outage has made it late"
      - sent: [b: off]

  - name: a retry does not go to a member after another has gone on at the wall
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: {id: hub>a, retry: 2}, b: hub>b}
      groups: {g: {members: [a, b], at_most: 1}}
      rules: {r: {on: {event: go}, then: [{turn_on: a, result: r}]}}
    given: {a: off, b: off}
    steps:
      - devices: {a: deaf}
      - emit: go
      - sent: [a: on]
      - report: {b: on}
      - alert: the group g is broken
      - devices: {a: obedient}
      - advance: 1m
      - expect: not a
      - sent: []

  - name: the gap counts from when a member that comes back is known to be off
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], at_most: 1, gap: 1m}}
    given: {a: on, b: off}
    steps:
      - report: {a: unavailable}
      - {at: "12:10", report: {a: off}}
      - set: {b: on}
      - advance: 5m
      - sent: [{b: on, at: "12:11"}]

  - name: exactly with replace picks a member at the first start
    house: |
      switches: {z: {count: 3}}
      groups: {g: {members: z, exactly: 1, conflict: replace}}
    steps:
      - expect: {z: [on, off, off]}

  - name: a constraint that a reload adds is enforced
    house: |
      switches: {z: {count: 2}}
      groups: {g: {members: z}}
    steps:
      - toggle: [z.0, z.1]
      - reload: {edit: {"members: z": "members: z, at_most: 1, conflict: replace"}}
      - expect: {z: [off, on]}

  - name: a constraint holds on a dynamic group
    house: |
      switches: {a: {area: garden}, b: {area: garden}, c: {}}
      groups: {g: {select: "entity.area == 'garden'", at_most: 1}}
    steps:
      - set: {a: on, c: on}
      - {set: {b: on}, refused: at most 1}

  - name: two same groups that share a member all follow
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b, c: hub>c}
      groups: {left: {members: [a, b], same: true}, right: {members: [b, c], same: true}}
    given: {a: off, b: off, c: off}
    steps:
      - report: {a: on}
      - sent: [b: on, c: on]

  - name: same lets members round their levels
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      groups: {g: {members: [a, b], same: true}}
    given: {a: {brightness: 10}, b: {brightness: 10}}
    steps:
      - devices: {b: deaf}
      - report: {a: {brightness: 50}}
      - report: {b: {brightness: 49}}
      - advance: 1m
      - sent: [b: {brightness: 50}]

scenarios:
  - name: an entity is its state in arithmetic, built-ins and lists
    house: |
      adapters: {hub: {type: simulated}}
      devices: {t1: hub>t1, t2: hub>t2}
      groups: {both: {members: [t1, t2]}}
    given: {t1: 3, t2: {state: 5, battery: 80, raw: {rssi: -60}}}
    steps:
      - expect: {"max(t1, t2)": 5, sum(both): 8, t1 + t2: 8, t2.battery: 80, t2.raw.rssi: -60}

  - name: unknown stays unknown
    house: |
      adapters: {hub: {type: simulated}}
      devices: {t: hub>t}
    given: {t: 3}
    steps:
      - report: {t: unavailable}
      - expect:
          t + 1: unknown
          t == 0: unknown
          "t > 0 ? 1 : 2": unknown
          not t: unknown
          max(t, 1): unknown
          t and false: false
          t or true: true
          t ?? 7: 7
          t.available: false
          toJSON([t]): "[null]"

  - name: a device's state changes only when it reports, and the echo is the rule's doing
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      rules: {r: {on: {event: go}, then: [turn_on: lamp]}}
    given: {lamp: off}
    steps:
      - devices: {lamp: 2s}
      - emit: go
      - expect: not lamp
      - advance: 2s
      - expect: {lamp: on, lamp.changed_by: rule, lamp.changed_at: 1799841602000}
      - report: {lamp: off}
      - expect: {lamp.changed_by: outside}

  - name: an answer later than confirm_within is somebody else's doing
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: {id: hub>lamp, confirm_within: 5s}}
      rules: {r: {on: {event: go}, then: [turn_on: lamp]}}
    given: {lamp: off}
    steps:
      - devices: {lamp: 6s}
      - emit: go
      - advance: 6s
      - alert: did not confirm
      - expect: {lamp: on, lamp.changed_by: outside}

  - name: no command goes to a device in that state, unless forced or a contrary one is unconfirmed
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      rules:
        plain: {on: {event: plain}, then: [turn_off: lamp]}
        forced: {on: {event: forced}, then: [{turn_off: lamp, force: true}]}
        blink: {on: {event: blink}, then: [turn_on: lamp, turn_off: lamp]}
        person: {on: {changed: lamp, by: outside}, then: [notify: person]}
    given: {lamp: off}
    steps:
      - emit: plain
      - sent: []
      - emit: forced
      - sent: [lamp: off]
      - emit: blink
      - advance: 1m
      - sent: [lamp: on, lamp: off]

  - name: a command to an unavailable device waits a minute for it, and the others go
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      rules: {r: {on: {event: go}, then: [turn_on: [a, b], notify: next]}}
    given: {b: off}
    steps:
      - emit: go
      - alert: a is unavailable
      - sent: [b: on, notify: next]
      - {at: "12:00:50", report: {a: off}}
      - sent: [a: on]

  - name: retry sends again until it gives up, and result says so
    house: |
      adapters: {hub: {type: simulated}}
      devices: {fan: {id: hub>fan, retry: 2, confirm_within: 10s}}
      rules: {r: {on: {event: go}, then: [{turn_on: fan, result: r}, notify: "${{ r.ok }}"]}}
    given: {fan: off}
    steps:
      - devices: {fan: deaf}
      - emit: go
      - advance: 1m
      - sent: [fan: on, {fan: on, at: "12:00:10"}, {fan: on, at: "12:00:20"}, {notify: "false", at: "12:00:30"}]
      - emit: go
      - devices: {fan: obedient}
      - advance: 1m
      - sent: [fan: on, {fan: on, at: "12:01:10"}, notify: "true"]

  - name: a retry does not undo what a person has done since
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: {id: hub>lamp, retry: 2}}
      rules: {r: {on: {event: go}, then: [{set: {lamp: {brightness: 80}}, result: r}]}}
    given: {lamp: {brightness: 20}}
    steps:
      - devices: {lamp: deaf}
      - emit: go
      - sent: [lamp: {brightness: 80}]
      - report: {lamp: off}
      - expect: {lamp.changed_by: outside}
      - advance: 1m
      - sent: []

  - name: a stale unconfirmed command is not replayed after a long outage
    house: |
      adapters: {hub: {type: simulated}}
      devices: {gate: hub>gate}
    given: {gate: off}
    steps:
      - devices: {gate: deaf}
      - set: {gate: on}
      - restart: 1h
      - alert: did not confirm
      - sent: [gate: on]

  - name: a lost link makes its devices unknown, and its return is no event
    house: |
      adapters: {hub: {type: simulated}, other: {type: simulated}}
      devices: {a: hub>a, b: hub>b, c: other>c}
      rules: {r: {on: {changed: [a, b]}, then: [notify: "${{ trigger.name }}"]}}
    given: {a: on, b: on, c: on}
    steps:
      - link: {hub: down}
      - expect: {a: unknown, c: on}
      - {set: {b: on}, refused: unavailable}
      - report: {b: off}
      - link: {hub: up}
      - sent: [notify: b]

  - name: getEntity shows capabilities, and matchEntities finds by them
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>14}
      variables:
        level: {expr: "getEntity('hub>14').attributes.dimming.level"}
        dimmers: {expr: "matchEntities({capability: 'dimming'})"}
        later: {expr: "getEntity('hub>new')?.attributes?.power_switch?.state"}
    given: {lamp: {brightness: 40}, hub>plug: on}
    steps:
      - expect: {level: 0.4, dimmers: [hub>14], later: null}
      - report: {lamp: {brightness: 70}, hub>new: {brightness: 1}}
      - expect: {level: 0.7, dimmers: [hub>14, hub>new], later: true}
      - report: {hub>new: removed}
      - expect: {dimmers: [hub>14], later: null}

  - name: performAction commands a device when its script succeeds, and not otherwise
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      rules:
        r:
          on: {event: go}
          then: [script: "performAction(lamp, 'dimming.set', {level: 0.5}); trigger.data.a.b"]
    given: {lamp: {brightness: 10}}
    steps:
      - emit: go
      - alert: in r
      - sent: []
      - emit: {event: go, data: {a: {b: 1}}}
      - sent: [lamp: {brightness: 50}]

  - name: isRuleSet and getRule follow a rule
    house: |
      switches: {a: {}}
      variables: {is_set: {expr: "isRuleSet('r')"}, enabled: {expr: "getRule('r').enabled"}}
      rules: {r: {when: a, then: [log: up]}}
    steps:
      - set: {a: on}
      - expect: {is_set: true, enabled: true}
      - rule: {r: disable}
      - expect: {is_set: false, enabled: false}

  - name: alarm lets a derived value read the clock
    house: |
      variables: {minute: {expr: "alarm(60); dateparts().minute"}}
    steps:
      - advance: 3m
      - expect: {minute: 3}
      - restart: 10m
      - advance: 1m
      - expect: {minute: 14}

  - name: echoes are matched in order, and a change after them is somebody else's
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      rules: {r: {on: {event: go}, then: [turn_on: lamp, turn_off: lamp, turn_on: lamp]}, p: {on: {changed: lamp, by: outside}, then: [notify: person]}}
    given: {lamp: off}
    steps:
      - devices: {lamp: 1s}
      - emit: go
      - advance: 2s
      - report: {lamp: off}
      - sent: [lamp: on, lamp: off, lamp: on, notify: person]

  - name: result on several devices waits for the slowest
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      rules: {r: {on: {event: go}, then: [{turn_on: [a, b], result: r}, notify: "${{ r.ok }}"]}}
    given: {a: off, b: off}
    steps:
      - devices: {a: 1s, b: 3s}
      - emit: go
      - advance: 1m
      - sent: [a: on, b: on, {notify: "true", at: "12:00:03"}]

  - name: alarm lets a when read the clock
    house: |
      switches: {a: {}}
      rules: {r: {when: "alarm(60); a and time() - a.changed_at >= 120000", then: [notify: old]}}
    steps:
      - set: {a: on}
      - advance: 1h
      - sent: [{notify: old, at: "12:02"}]

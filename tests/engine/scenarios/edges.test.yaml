scenarios:
  - name: a finally that loops until a device obeys does not flood it when its rule is removed
    house: |
      adapters: {hub: {type: simulated}}
      devices: {pump: hub>pump}
      rules:
        old:
          on: {event: go}
          then: [delay: 1h]
          finally:
            - repeat: {while: pump, then: [turn_off: pump, notify: stopping, delay: 5s]}
    given: {pump: on}
    steps:
      - emit: go
      - reload: {edit: {"old:": "other:", "event: go": "event: other", "delay: 1h": "delay: 2h"}}
      - alert: was cancelled
      - sent: [pump: off, notify: stopping]

  - name: a hurried finally does not take a command that it has just sent for a failure
    house: |
      adapters: {hub: {type: simulated}}
      devices: {pump: hub>pump}
      rules:
        old:
          on: {event: go}
          then: [delay: 1h]
          finally: [{turn_off: pump, else: [notify: stuck]}]
    given: {pump: on}
    steps:
      - emit: go
      - reload: {edit: {"old:": "other:", "event: go": "event: other", "delay: 1h": "delay: 2h"}}
      - alert: was cancelled
      - sent: [pump: off]

  - name: a hurried finally can start another rule
    house: |
      rules:
        old: {on: {event: go}, then: [delay: 1h], finally: [run: tidy]}
        tidy: {on: {event: never}, then: [notify: tidied]}
    steps:
      - emit: go
      - reload: {edit: {"old:": "other:", "event: go": "event: other", "delay: 1h": "delay: 2h"}}
      - alert: was cancelled
      - sent: [notify: tidied]

  - name: a fade in a hurried finally goes to its end
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: {id: hub>lamp, kind: dimmer}}
      rules:
        old: {on: {event: go}, then: [delay: 1h], finally: [fade: {entity: lamp, to: 10, over: 1m, every: 10s}, notify: done]}
    given: {lamp: {state: on, brightness: 70}}
    steps:
      - emit: go
      - reload: {edit: {"old:": "other:", "event: go": "event: other", "delay: 1h": "delay: 2h"}}
      - alert: was cancelled
      - advance: 2m
      - expect: lamp.brightness == 10
      - sent: any

  - name: a rule still refuses while its last finally is waiting
    house: |
      variables: {n: {initial: 0}}
      rules:
        guard:
          on: {written: n}
          then: [{if: n > 5, then: [refuse: too high]}]
          finally: [delay: 10s]
    steps:
      - set: {n: 1}
      - {set: {n: 9}, refused: too high}
      - expect: n == 1

  - name: a write to a bound device waits for the device, though its switch is in a group
    house: |
      adapters: {hub: {type: simulated}}
      devices: {relay: hub>relay}
      switches: {a: {bind: relay}, b: {}}
      groups: {g: {members: [a, b], at_most: 1}}
      rules: {r: {on: {event: go}, then: [{turn_on: relay, else: [notify: stuck]}]}}
    given: {relay: off}
    steps:
      - devices: {relay: deaf}
      - emit: go
      - advance: 1m
      - sent: [relay: on, notify: stuck]

  - name: a keep on a bound switch is held back by the group of its device, until there is room
    house: |
      adapters: {hub: {type: simulated}}
      devices: {relay: hub>relay, other: hub>other}
      switches: {a: {bind: relay}, want: {}}
      groups: {g: {members: [relay, other], at_most: 1}}
      keep: {a: [{when: want, state: on}]}
    given: {relay: off, other: on}
    steps:
      - set: {want: on}
      - alert: g
      - report: {other: off}
      - sent: [relay: on]
      - expect: a and relay

  - name: a keep on a bound device is held back by the group of its switch
    house: |
      adapters: {hub: {type: simulated}}
      devices: {relay: hub>relay}
      switches: {a: {bind: relay}, b: {initial: on}, want: {}}
      groups: {g: {members: [a, b], at_most: 1}}
      keep: {relay: [{when: want, state: on}]}
    given: {relay: off}
    steps:
      - set: {want: on}
      - advance: 1m
      - sent: []
      - alert: g
      - set: {b: off}
      - sent: [relay: on]

  - name: a keep finds room when another member's command times out
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      switches: {want: {}}
      groups: {g: {members: [a, b], at_most: 1}}
      keep: {b: [{when: want, state: on}]}
    given: {a: off, b: off}
    steps:
      - devices: {a: deaf}
      - set: {a: on}
      - set: {want: on}
      - advance: 1m
      - alert: [g, a]
      - sent: [a: on, b: on]

  - name: a keep finds room when another member's deferred write is withdrawn
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b, c: hub>c}
      switches: {want: {}}
      groups: {g: {members: [a, b, c], at_most: 1, gap: 30s}}
      keep: {b: [{when: want, state: on}]}
    given: {a: off, b: off, c: on}
    steps:
      - set: {c: off}
      - set: {a: on}
      - set: {want: on}
      - alert: g
      - set: {a: off}
      - advance: 1m
      - sent: [c: off, b: on]

  - name: a keep finds room when an input of a never's derived value changes
    house: |
      switches: {heater: {}, window: {initial: on}, want: {}}
      variables: {waste: {expr: heater and window}}
      groups: {g: {members: [heater], never: waste}}
      keep: {heater: [{when: want, state: on}]}
    steps:
      - set: {want: on}
      - alert: g
      - set: {window: off}
      - expect: heater

  - name: an undone step leaves timers, waits and instances as they were
    house: |
      variables: {items: {initial: [a]}, n: {initial: 0}}
      switches: {s: {off_after: 2m}}
      rules:
        each_one: {for_each: items, on: {event: go}, then: [{wait: {event: end}, timeout: 5m, then: [notify: "end ${{ item }}"]}]}
        held: {when: {test: 'items[0] == "a" and s', for: 1m}, then: [notify: held]}
        spoil: {on: {changed: items}, then: [turn_off: s]}
        z_guard: {on: {written: items}, then: [refuse: fixed]}
    steps:
      - set: {s: on}
      - emit: go
      - {set: {items: [b, c]}, refused: fixed}
      - advance: 3m
      - emit: end
      - sent: [{at: "12:01", notify: held}, notify: end a]
      - expect: not s

  - name: a refused off_after is not tried without end
    house: |
      switches: {s: {off_after: 1m}}
      rules: {guard: {on: {written: s, to: off}, then: [refuse: stay]}}
    steps:
      - set: {s: on}
      - advance: 1h
      - alert: stay
      - expect: s

  - name: a refused keep and a refused deferred write come to rest
    house: |
      switches: {a: {initial: on}, b: {}, want: {}}
      groups: {g: {members: [a, b], at_most: 1, gap: 10s}}
      keep: {b: [{when: want, state: on}]}
      rules: {guard: {on: {written: b}, then: [refuse: stay]}}
    steps:
      - set: {want: on}
      - set: {a: off}
      - advance: 1h
      - alert: [g, stay]
      - expect: not b

  - name: a for that ran out in an outage takes its turn among the delays
    house: |
      switches: {s: {}, lamp: {}}
      rules:
        early: {on: {written: s}, then: [delay: 1m, turn_on: lamp]}
        late: {when: {test: s, for: 5m}, then: [turn_off: lamp]}
    steps:
      - set: {s: on}
      - restart: 10m
      - expect: not lamp

  - name: a linger that ran out in an outage takes its turn among the delays
    house: |
      switches: {s: {}, lamp: {}}
      rules:
        r: {when: {written: s, linger: 5m}, then: [delay: 1m, notify: first], reset: [notify: second]}
    steps:
      - set: {s: on}
      - restart: 10m
      - sent: [notify: first, notify: second]

  - name: a wait that timed out in an outage does not hear what came later
    house: |
      rules:
        r: {on: {event: go}, then: [{wait: {event: x}, timeout: 1m, then: [notify: came], else: [notify: late]}]}
        s: {on: {event: go}, then: [delay: 5m, emit: x]}
    steps:
      - emit: go
      - restart: 10m
      - sent: [notify: late]

  - name: a run that waits for a device outlives a reload that edits another rule
    house: |
      adapters: {hub: {type: simulated}}
      devices: {v: hub>v}
      rules:
        a: {on: {event: x}, then: [notify: one]}
        r: {on: {event: go}, then: [{turn_on: v, else: [notify: stuck]}, notify: next], finally: [delay: 5s, notify: tidy]}
    given: {v: off}
    steps:
      - devices: {v: deaf}
      - emit: go
      - reload: {edit: {"a: {on: {event: x}": "z: {on: {event: x}"}}
      - advance: 16s
      - emit: go
      - reload: {edit: {"z: {on: {event: x}": "a: {on: {event: x}"}}
      - report: {v: on}
      - advance: 1m
      - sent: [v: on, notify: stuck, notify: next, notify: tidy, notify: next, notify: tidy]

  - name: a schedule is not lost to a reload or a clock step at its moment
    house: |
      rules:
        r: {on: {at: "13:00", late: 10m}, then: [notify: due]}
        w: {when: {at: "13:00", late: 10m, linger: 1m}, then: [notify: rose]}
    steps:
      - {at: "12:58", clock: +5m}
      - advance: 1m
      - sent: [notify: due, notify: rose]

  - name: restart_on counts afresh across a restart
    house: |
      switches: {s: {}, k: {}}
      rules: {r: {when: {test: s, for: {at_least: 5m, restart_on: {written: k}}}, then: [notify: held]}}
    steps:
      - set: {s: on}
      - {at: "12:02", set: {k: on}}
      - restart: 1m
      - {at: "12:10", sent: [{at: "12:07", notify: held}]}

  - name: a firing that waits for a slow adapter outlives a reload
    house: |
      adapters: {fast: {type: simulated}, slow: {type: simulated}}
      devices: {door: fast>door, armed: slow>armed}
      rules:
        a: {on: {event: x}, then: [notify: one]}
        r: {on: {changed: door}, if: armed, then: [notify: opened]}
    given: {door: off, armed: on}
    steps:
      - link: {slow: down}
      - restart: 1m
      - report: {door: on}
      - reload: {edit: {"notify: one": "notify: two"}}
      - link: {slow: up}
      - sent: [notify: opened]

  - name: a firing waits for a slow adapter
    house: |
      adapters: {fast: {type: simulated}, slow: {type: simulated}}
      devices: {door: fast>door, armed: slow>armed}
      rules:
        r: {on: {changed: door}, if: armed, then: [notify: opened]}
    given: {door: off, armed: on}
    steps:
      - link: {slow: down}
      - restart: 1m
      - report: {door: on}
      - link: {slow: up}
      - sent: [notify: opened]

  - name: what rests on an adapter that never comes is judged after 30 seconds
    house: |
      adapters: {slow: {type: simulated}}
      devices: {d: slow>d}
      switches: {s: {}}
      variables: {v: {expr: "s or d"}, w: {expr: "(d ?? false) or v"}}
      rules: {r: {when: w, then: [notify: rose], reset: [notify: fell]}}
    given: {d: off}
    steps:
      - link: {slow: down}
      - restart: 1m
      - set: {s: on}
      - advance: 1m
      - sent: [{at: "12:01:30", notify: rose}]

  - name: a press during the start still begins its linger
    house: |
      adapters: {slow: {type: simulated}}
      devices: {dark: slow>dark}
      switches: {b: {kind: button}}
      rules: {r: {when: {all: [dark, {reported: b, linger: 5m}]}, then: [notify: lit]}}
    given: {dark: on}
    steps:
      - advance: 10m
      - link: {slow: down}
      - restart: 1m
      - press: b
      - link: {slow: up}
      - sent: [notify: lit]

  - name: a firing that was held is dropped with its rule's disabling
    house: |
      adapters: {fast: {type: simulated}, slow: {type: simulated}}
      devices: {door: fast>door, armed: slow>armed}
      rules:
        r: {on: {changed: door}, if: armed, then: [notify: opened]}
    given: {door: off, armed: on}
    steps:
      - link: {slow: down}
      - restart: 1m
      - report: {door: on}
      - rule: {r: disable}
      - link: {slow: up}
      - advance: 5h
      - rule: {r: enable}
      - sent: []

  - name: a keep that a group holds back is applied after a restart once there is room
    house: |
      switches: {a: {initial: on}, b: {}, want: {}}
      groups: {g: {members: [a, b], at_most: 1}}
      keep: {b: [{when: want, state: on}]}
    steps:
      - set: {want: on}
      - alert: g
      - restart: 1m
      - reload: {edit: {"want: {}": "want: {name: Want}"}}
      - set: {a: off}
      - expect: b

  - name: a rule that was queued behind a finally does not run once its when has fallen
    house: |
      switches: {s: {}}
      rules: {r: {when: s, then: [notify: go, delay: 1m], reset: [notify: back], finally: [delay: 10s]}}
    steps:
      - set: {s: on}
      - set: {s: off}
      - set: {s: on}
      - set: {s: off}
      - advance: 5m
      - sent: [notify: go, notify: back, notify: back]

scenarios:
  - name: every rule of a round is judged against the same state, constraints included
    house: |
      switches: {lamp: {}}
      rules:
        a: {on: {event: go}, if: not lamp, then: [turn_on: lamp]}
        b: {on: {event: go}, if: lamp, then: [turn_off: lamp]}
    steps:
      - emit: go
      - expect: lamp
      - emit: go
      - expect: not lamp

  - name: reactions run in the order of their names, and see earlier writes with derived values fresh
    house: |
      variables: {n: {initial: 1}, twice: {expr: n * 2}}
      rules:
        c: {on: {event: go}, then: [notify: "c ${{ twice }}"]}
        a: {on: {event: go}, then: [set: {n: 5}, notify: "a ${{ twice }}"]}
        b: {on: {event: go}, then: [script: n = twice]}
    steps:
      - emit: go
      - sent: [notify: a 10, notify: c 20]

  - name: writes start the next round, each with its own value
    house: |
      variables: {n: {initial: 0}}
      rules:
        a_listener: {on: {changed: n}, then: [notify: "${{ trigger.from }}>${{ trigger.value }} at ${{ n }}"]}
        writer: {on: {event: go}, then: [set: {n: 1}, set: {n: 2}, set: {n: 0}, notify: done]}
    steps:
      - emit: go
      - sent: [notify: done, notify: 0>1 at 0, notify: 1>2 at 0, notify: 2>0 at 0]

  - name: the order of keys in one set does not matter
    house: |
      variables: {a: {initial: 1}, b: {initial: 2}}
      rules: {swap: {on: {event: go}, then: [set: {b: "${{ a }}", a: "${{ b }}"}]}}
    steps:
      - emit: go
      - expect: {a: 2, b: 1}

  - name: timers that are due together are each a step of their own
    house: |
      switches: {flag: {}, seen: {}}
      rules:
        a: {on: {at: "12:01"}, then: [turn_on: flag]}
        b: {on: {at: "12:01"}, if: seen, then: [notify: after all of a]}
        c: {when: flag, then: [turn_on: seen]}
    steps:
      - advance: 1m
      - sent: [notify: after all of a]

  - name: refuse undoes the write, and all that other rules did about it
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      variables: {n: {initial: 0}, twice: {expr: n * 2}, copies: {initial: 0}}
      rules:
        a_eager: {on: {changed: n}, then: [script: copies += 1, turn_on: lamp, delay: 1m, notify: late]}
        b_state: {when: twice > 10, then: [notify: big]}
        guard: {on: {written: n}, if: trigger.value > 5, then: [refuse: "${{ trigger.value }} is too much"]}
        z_after: {on: {changed: twice}, then: [notify: twice]}
    given: {lamp: off}
    steps:
      - {set: {n: 9}, refused: 9 is too much}
      - advance: 1h
      - expect: {n: 0, twice: 0, copies: 0}
      - sent: []
      - set: {n: 2}
      - sent: [lamp: on, notify: twice]

  - name: a refused write does not restart a run that was waiting
    house: |
      variables: {n: {initial: 0}}
      rules:
        a: {on: {changed: n}, then: [delay: 5m, notify: "${{ trigger.value }}"]}
        guard: {on: {written: n, to: 9}, then: [refuse: never nine]}
    steps:
      - set: {n: 1}
      - {at: "12:03", set: {n: 9}, refused: never nine}
      - advance: 1h
      - sent: [{notify: 1, at: "12:05"}]

  - name: a rule's write can be refused too, and leaves no trace in timed conditions
    house: |
      switches: {heater: {}}
      conditions: {warm: {test: heater, linger: 10m}}
      rules:
        guard: {on: {written: heater, to: on}, then: [refuse: not in summer]}
        try: {on: {event: go}, then: [turn_on: heater]}
    steps:
      - emit: go
      - alert: not in summer
      - expect: {heater: off, warm: false}

  - name: a refused write sends nothing to the devices that were written with it
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      variables: {n: {initial: 0}}
      rules: {guard: {on: {written: n}, then: [refuse: locked]}}
    given: {lamp: on}
    steps:
      - {set: {n: 1, lamp: off}, refused: locked}
      - sent: []

  - name: a refused write does not count as manual
    house: |
      switches: {fan: {}, humid: {}}
      keep: {fan: [{manual: 1h}, {when: humid, state: on}, {state: off}]}
      rules: {guard: {on: {written: fan, by: outside}, then: [refuse: hands off]}}
    steps:
      - {set: {fan: on}, refused: hands off}
      - set: {humid: on}
      - expect: fan

  - name: a refused change at the wall puts the bound device back
    house: |
      adapters: {hub: {type: simulated}}
      devices: {relay: hub>relay}
      switches: {pump: {bind: relay}}
      rules: {guard: {on: {written: pump, to: on}, then: [refuse: the well is dry]}}
    given: {relay: off}
    steps:
      - {set: {pump: on}, refused: the well is dry}
      - sent: []
      - report: {relay: on}
      - expect: {pump: off, relay: off}
      - alert: the well is dry

  - name: a rule that sets itself off is stopped and named, and the house runs on
    house: |
      variables: {n: {initial: 0}}
      rules:
        loop: {on: {changed: n}, if: n > 0, then: [script: n += 1]}
        other: {on: {event: go}, then: [notify: alive]}
    steps:
      - set: {n: 1}
      - alert: "in loop: stopped as a runaway"
      - emit: go
      - sent: [notify: alive]

  - name: a rule whose reset undoes its own then is stopped
    house: |
      switches: {a: {}, armed: {}}
      rules: {flicker: {when: armed and not a, then: [turn_on: a], reset: [turn_off: a]}}
    steps:
      - set: {armed: on}
      - alert: "in flicker: stopped as a runaway"

  - name: a loop of actions is stopped, its finally runs, and the rule works afterwards
    house: |
      switches: {valve: {}, stuck: {initial: on}}
      rules:
        spin:
          on: {event: go}
          then: [turn_on: valve, repeat: {while: stuck, then: [let: {x: 1}]}, notify: through]
          finally: [turn_off: valve]
    steps:
      - emit: go
      - alert: "in spin: stopped as a runaway"
      - expect: not valve
      - set: {stuck: off}
      - emit: go
      - sent: [notify: through]

  - name: a routine that calls itself for ever is stopped
    house: |
      routines: {again: [run: again]}
      rules: {r: {on: {event: go}, then: [run: again, notify: unreachable]}}
    steps:
      - emit: go
      - alert: in r
      - sent: []

  - name: an endless expression is stopped, and writes nothing
    house: |
      variables: {n: {initial: 0}}
      rules:
        endless: {on: {event: go}, then: [script: "while true: n = 1"]}
        other: {on: {event: go}, then: [notify: alive]}
    steps:
      - emit: go
      - alert: in endless
      - expect: {n: 0}
      - sent: [notify: alive]

  - name: of several writes in one round, only the refused one is undone
    house: |
      variables: {n: {initial: 0}, twice: {expr: n * 2}}
      rules:
        guard: {on: {written: n, to: 2}, then: [refuse: not two]}
        tell: {on: {changed: twice}, then: [notify: "${{ trigger.from }}>${{ trigger.value }}"]}
        writer: {on: {event: go}, then: [set: {n: 1}, set: {n: 2}, set: {n: 3}, set: {n: 2}]}
    steps:
      - emit: go
      - alert: not two
      - expect: {n: 3, twice: 6}
      - sent: [notify: 0>2, notify: 2>6]

  - name: a refusal leaves the guard's own earlier run waiting
    house: |
      variables: {n: {initial: 0}}
      rules:
        guard: {on: {written: n}, then: [{if: trigger.value > 5, then: [refuse: too much]}, delay: 1m, notify: "${{ trigger.value }}"], finally: [notify: tidy]}
    steps:
      - set: {n: 1}
      - {set: {n: 9}, refused: too much}
      - advance: 1h
      - sent: [notify: 1, notify: tidy]

  - name: a refused write brings back the instances that it had removed
    house: |
      variables: {jobs: {initial: [a]}}
      rules:
        guard: {on: {written: jobs}, then: [refuse: fixed]}
        r: {for_each: jobs, when: "true", then: [delay: 5m, notify: "done ${{ item }}"], finally: [notify: "end ${{ item }}"]}
    steps:
      - {set: {jobs: [b, c]}, refused: fixed}
      - restart: 1s
      - advance: 1h
      - sent: [notify: done a, notify: end a]

  - name: a refused write does not restart an off_after
    house: |
      switches: {pump: {off_after: 10m, initial: on}}
      rules: {guard: {on: {written: pump, by: outside}, then: [refuse: hands off]}}
    steps:
      - {at: "12:05", set: {pump: off}, refused: hands off}
      - {at: "12:10", expect: not pump}

  - name: a write that a gap defers can still be refused
    house: |
      switches: {z: {count: 2, initial: [on, off]}}
      groups: {g: {members: z, at_most: 1, conflict: replace, gap: 5s}}
      rules: {guard: {on: {written: z.1, to: on}, then: [refuse: closed]}}
    steps:
      - set: {z.1: on}
      - advance: 1m
      - expect: not z.1
      - alert: "was refused: closed"

  - name: a replace that is refused by a rule leaves the other member on
    house: |
      switches: {z: {count: 2, initial: [on, off]}}
      groups: {g: {members: z, at_most: 1, conflict: replace}}
      rules: {guard: {on: {written: z.1, to: on}, then: [refuse: closed]}}
    steps:
      - {set: {z.1: on}, refused: closed}
      - expect: {z: [on, off]}

  - name: undoing a refused write does not break a group
    house: |
      switches: {z: {count: 2, initial: [on, off]}}
      groups: {g: {members: z, at_most: 1}}
      rules:
        guard: {on: {written: z.0, to: off}, then: [refuse: stays on]}
        swap: {on: {event: go}, then: [turn_off: z.0, turn_on: z.1]}
    steps:
      - emit: go
      - expect: {z: [on, off]}
      - alert: [stays on, refused by the group g]

  - name: a rule that was stopped as a runaway is not left set
    house: |
      switches: {a: {}, armed: {}}
      rules: {flicker: {when: armed and not a, then: [turn_on: a], reset: [turn_off: a]}}
    steps:
      - set: {armed: on}
      - alert: runaway
      - set: {armed: off}
      - expect: not isRuleSet('flicker')

  - name: a rule that only watches a runaway keeps its waiting runs
    house: |
      variables: {n: {initial: 0}}
      rules:
        bystander: {on: [{changed: n}, {event: go}], mode: ignore, then: [delay: 1m, notify: done]}
        loop: {on: {changed: n}, then: [script: n += 1]}
    steps:
      - emit: go
      - set: {n: 1}
      - alert: "in loop"
      - advance: 1m
      - sent: [notify: done]

  - name: the first refusal counts, and its rule's messages still go out
    house: |
      switches: {z: {count: 2}}
      rules:
        a: {on: {written: z}, then: [notify: telling, refuse: first reason]}
        b: {on: {written: z}, then: [refuse: second reason]}
    steps:
      - {set: {z: on}, refused: first reason}
      - expect: {sum(z): 0}
      - sent: [notify: telling]

  - name: refuse after a wait is a fault, and undoes nothing
    house: |
      variables: {n: {initial: 0}}
      rules: {guard: {on: {written: n}, then: [delay: 1s, refuse: too late]}}
    steps:
      - set: {n: 1}
      - advance: 1s
      - alert: no write to refuse
      - expect: {n: 1}

  - name: a refused press is heard by nobody
    house: |
      switches: {b: {kind: button}}
      rules:
        a: {when: b, then: [notify: heard]}
        guard: {on: {written: b}, then: [refuse: locked]}
    steps:
      - {press: b, refused: locked}
      - sent: []
      - expect: not b

  - name: a refusal undoes a disable too
    house: |
      variables: {n: {initial: 0}}
      rules:
        a: {on: {written: n}, then: [disable: worker]}
        guard: {on: {written: n}, then: [refuse: locked]}
        worker: {on: {event: go}, then: [delay: 1m, notify: done]}
    steps:
      - emit: go
      - {set: {n: 1}, refused: locked}
      - advance: 1m
      - sent: [notify: done]

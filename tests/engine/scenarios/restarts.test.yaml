scenarios:
  - name: a waiting reaction goes on where it was, and repeats no effect
    house: |
      rules: {r: {on: {event: go}, then: [notify: before, delay: 10m, notify: after]}}
    steps:
      - emit: go
      - repeat: {times: 3, steps: [restart: 1m]}
      - advance: 1h
      - sent: [notify: before, {notify: after, at: "12:10"}]

  - name: what fell due in an outage runs in the order in which it fell due
    house: |
      switches: {pump: {}}
      rules:
        a_stop: {on: {event: go}, then: [delay: 20m, turn_off: pump]}
        b_start: {on: {event: go}, then: [delay: 10m, turn_on: pump]}
    steps:
      - emit: go
      - restart: 1h
      - expect: not pump

  - name: schedules missed in an outage run in the order of their times
    house: |
      switches: {porch: {}}
      rules:
        porch_off: {on: {at: "12:40", late: 2h}, then: [turn_off: porch]}
        porch_on: {on: {at: "12:10", late: 2h}, then: [turn_on: porch]}
    steps:
      - restart: 1h
      - expect: not porch

  - name: what fell due sees the devices as they are now
    house: |
      adapters: {hub: {type: simulated}}
      devices: {door: hub>door}
      rules: {r: {when: {test: door, for: 5m}, then: [notify: still open]}}
    given: {door: on}
    steps:
      - restart: {down: 1h, given: {door: off}}
      - sent: []

  - name: what fell due waits for an adapter, for 30 seconds at most
    house: |
      adapters: {hub: {type: simulated}}
      rules: {r: {on: {event: go}, then: [delay: 1m, notify: due]}}
    steps:
      - emit: go
      - link: {hub: down}
      - restart: 5m
      - advance: 1m
      - sent: [{notify: due, at: "12:05:30"}]

  - name: a fall during an outage runs the reset
    house: |
      adapters: {hub: {type: simulated}}
      devices: {door: hub>door}
      rules: {r: {when: door, then: [notify: up], reset: [notify: down]}}
    given: {door: on}
    steps:
      - restart: {down: 1h, given: {door: off}}
      - sent: [notify: up, notify: down]

  - name: a result that a restart lost is a failure, and the effect is not repeated
    house: |
      rules: {r: {on: {event: go}, then: [{http: "http://127.0.0.1/", result: r}, notify: "${{ r.ok }}"]}}
    steps:
      - answer: {http: {value: 1, after: 5s}}
      - emit: go
      - restart: 1s
      - advance: 1m
      - sent: [http: "http://127.0.0.1/", notify: "false"]

  - name: a reload with an error keeps the old house
    house: |
      rules: {r: {on: {event: go}, then: [delay: 1m, notify: old]}}
    steps:
      - emit: go
      - {reload: {edit: {"notify: old": "turn_on: nobody"}}, refused: nobody}
      - advance: 1m
      - sent: [notify: old]

  - name: a reload leaves unchanged rules running, whatever is added before them
    house: |
      switches: {m: {}, z: {}}
      rules:
        r: {for_each: "[m, z]", when: {test: item, for: 2m}, then: [delay: 2m, notify: "${{ item.name }}"]}
    steps:
      - set: {z: on}
      - {at: "12:02", set: {m: on}}
      - at: "12:03"
        reload: {edit: {"{m: {}": "{a: {}, m: {}", "rules:": "rules:\n  first: {when: a, then: [delay: 1s]}"}}
      - advance: 1h
      - sent: [{notify: z, at: "12:04"}, {notify: m, at: "12:06"}]

  - name: a new description or layout is no edit
    house: |
      rules: {r: {on: {event: go}, then: [delay: 1m, notify: done]}}
    steps:
      - emit: go
      - reload: {edit: {"on: {event: go}, then: [delay: 1m, notify: done]": "then: [{delay: 1m}, notify: done], description: New, on: {event: go}"}}
      - advance: 1m
      - sent: [notify: done]

  - name: a run whose wait is edited away is cancelled with an alert, and its finally runs
    house: |
      rules: {r: {on: {event: go}, then: [let: {n: 7}, delay: 1m, notify: old], finally: [notify: "tidy ${{ n }}"]}}
    steps:
      - emit: go
      - reload: {edit: {"delay: 1m, ": ""}}
      - alert: a run of r was cancelled
      - advance: 1h
      - sent: [notify: tidy 7]

  - name: a run follows an edit made during an outage
    house: |
      rules: {r: {on: {event: go}, then: [delay: 1h, notify: old], finally: [notify: tidy]}}
    steps:
      - emit: go
      - restart: {down: 1m, edit: {"notify: old": "notify: new"}}
      - advance: 2h
      - sent: [{notify: new, at: "13:00"}, notify: tidy]

  - name: a run follows an edit of the routine that it is in
    house: |
      routines: {outer: [run: inner], inner: [delay: 1m, notify: old]}
      rules: {r: {on: {event: go}, then: [run: outer]}}
    steps:
      - emit: go
      - reload: {edit: {"notify: old": "notify: new"}}
      - advance: 1h
      - sent: [{notify: new, at: "12:01"}]

  - name: a rule that is renamed still runs its finally, to the end
    house: |
      switches: {valve: {}, pump: {}}
      rules:
        water: {on: {event: go}, then: [turn_on: [valve, pump], delay: 1h], finally: [turn_off: pump, delay: 5s, turn_off: valve]}
    steps:
      - emit: go
      - reload: {edit: {"water:": "sprinkle:"}}
      - {at: "12:59:59", expect: {pump: on, valve: on}}
      - {at: "13:00:05", expect: {pump: off, valve: off}}

  - name: editing a reaction neither fires its rule again nor forgets that it is set
    house: |
      switches: {a: {initial: on}}
      rules: {r: {when: a, then: [notify: old], reset: [notify: down]}}
    steps:
      - reload: {edit: {"notify: old": "notify: new"}}
      - set: {a: off}
      - sent: [notify: old, notify: down]

  - name: editing a reaction does not lose a missed time or a running count
    house: |
      switches: {a: {initial: on}}
      rules:
        clock: {on: {at: "12:05", late: 1h}, then: [notify: one]}
        held: {when: {test: a, for: 20m}, then: [notify: two]}
    steps:
      - restart: {down: 10m, edit: {"notify: one": "notify: three", "notify: two": "notify: four"}}
      - advance: 1h
      - sent: [{notify: three, at: "12:10"}, {notify: four, at: "12:20"}]

  - name: a rule whose when is edited to be false runs its reset
    house: |
      variables: {t: {initial: 25}}
      rules: {r: {when: t > 20, then: [notify: up], reset: [notify: down]}}
    steps:
      - reload: {edit: {t > 20: t > 30}}
      - sent: [notify: up, notify: down]

  - name: an edited initial applies only to what was never written
    house: |
      variables: {a: {initial: 1}, b: {initial: 2}}
    steps:
      - set: {a: 1}
      - reload: {edit: {"initial: 1": "initial: 10", "initial: 2": "initial: 20"}}
      - expect: {a: 1, b: 20}

  - name: a saved value that no longer fits starts afresh, with an alert
    house: |
      switches: {mode: {kind: select, options: [home, away]}}
    steps:
      - set: {mode: away}
      - reload: {edit: {away: out}}
      - alert: no longer fits
      - expect: {mode: home}

  - name: moving a device to another hub is no change, and its rules go on
    house: |
      adapters: {old: {type: simulated}, new: {type: simulated}}
      devices: {lamp: old>1}
      rules:
        r: {on: {event: go}, then: [delay: 1m, turn_off: lamp]}
        tell: {on: {changed: lamp, to: on}, then: [notify: unreachable]}
    given: {lamp: off, new>2: on}
    steps:
      - emit: go
      - reload: {edit: {old>1: new>2}}
      - advance: 1m
      - sent: [lamp: off]

  - name: a when does not fire on a mix of saved and fresh values at start
    house: |
      adapters: {one: {type: simulated}, two: {type: simulated}}
      devices: {door: one>door, armed: two>armed}
      rules: {alarm: {when: door and armed, then: [notify: intruder]}}
    given: {door: off, armed: on}
    steps:
      - restart: {down: 1h, given: {door: on, armed: off}}
      - sent: []

  - name: editing a variable that a latch reads keeps the latch
    house: |
      variables: {t: {initial: 17}, low: {initial: 18}}
      conditions: {heat: {test: t < low, until: t > 21}}
    steps:
      - set: {t: 20}
      - reload: {edit: {"initial: 18": "initial: 17.5"}}
      - expect: heat

  - name: a derived value follows an edited function
    house: |
      functions: {f: "1"}
      variables: {v: {expr: f()}}
    steps:
      - reload: {edit: {'"1"': '"2"'}}
      - expect: {v: 2}

  - name: a waiting loop goes on when its bank shrinks
    house: |
      switches: {z: {count: 3}}
      rules: {r: {on: {event: go}, then: [repeat: {for_each: z, then: [delay: 1m, turn_on: item]}, notify: done]}}
    steps:
      - emit: go
      - reload: {edit: {"count: 3": "count: 2"}}
      - advance: 1h
      - expect: {z: [on, on]}
      - sent: [notify: done]

  - name: a bank that shrinks takes its instances with it
    house: |
      switches: {z: {count: 3, initial: on}}
      rules: {r: {for_each: z, when: item, then: [delay: 1m, notify: "${{ item.name }}"], finally: [turn_off: item]}}
    steps:
      - reload: {edit: {"count: 3": "count: 2"}}
      - advance: 1h
      - sent: [notify: z.0, notify: z.1]

  - name: a switch that is edited into a button is not left on
    house: |
      switches: {a: {kind: binary}}
    steps:
      - set: {a: on}
      - reload: {edit: {binary: button}}
      - expect: not a

  - name: a reload or restart on the beat neither loses nor repeats it
    house: |
      rules: {r: {on: {every: 10m}, then: [notify: one]}}
    steps:
      - {at: "12:10", reload: {edit: {"notify: one": "notify: two"}}}
      - {at: "12:20", restart: 0s}
      - sent: [notify: one, notify: two]

  - name: random numbers go on after a restart
    house: |
      variables: {draws: {initial: []}}
      rules: {r: {on: {event: go}, then: [script: "push(draws, random())"]}}
    steps:
      - emit: go
      - restart: 1s
      - emit: go
      - expect: draws[0] != draws[1]

  - name: an outage counts towards a linger
    house: |
      adapters: {hub: {type: simulated}}
      devices: {freezer: hub>freezer}
      rules: {r: {when: {not: {reported: freezer, linger: 30m}}, then: [notify: silent]}}
    given: {freezer: -18}
    steps:
      - report: {freezer: -18}
      - restart: 1h
      - sent: [notify: silent]

  - name: a wait for a time that passed in an outage ends at start, if within late
    house: |
      rules: {r: {on: {event: go}, then: [wait: {at: "13:00", late: 2h}, notify: over]}}
    steps:
      - emit: go
      - restart: 2h
      - sent: [notify: over]

  - name: a wait whose timeout passed in an outage times out
    house: |
      adapters: {hub: {type: simulated}}
      devices: {door: hub>door}
      rules: {r: {on: {event: go}, then: [{wait: door, timeout: 1m, then: [notify: came], else: [notify: gave up]}]}}
    given: {door: off}
    steps:
      - emit: go
      - restart: 2h
      - sent: [notify: gave up]

  - name: editing a rule's constraints does not restart its when
    house: |
      switches: {a: {initial: on}}
      rules: {r: {when: {test: a, for: 10m}, if: "true", then: [notify: held]}}
    steps:
      - {at: "12:05", reload: {edit: {'"true"': "a"}}}
      - advance: 1h
      - sent: [{notify: held, at: "12:10"}]

  - name: a timed branch that an edit adds does not restart the when
    house: |
      switches: {a: {initial: on}}
      rules: {r: {when: {test: a, for: 10m}, then: [notify: held]}}
    steps:
      - {at: "12:05", reload: {edit: {"[notify: held]": "[{if: {test: a, for: 1m}, then: [notify: held]}]"}}}
      - advance: 1h
      - sent: [{notify: held, at: "12:10"}]

  - name: a variable that is edited into a derived one drops its saved value
    house: |
      variables: {v: {initial: 1}}
    steps:
      - set: {v: 5}
      - reload: {edit: {"initial: 1": "expr: 2 + 2"}}
      - expect: {v: 4}

  - name: a variable that is removed by mistake comes back with its value
    house: |
      variables: {v: {initial: 1}}
    steps:
      - set: {v: 5}
      - reload: {edit: {"{v:": "{w:"}}
      - restart: 1s
      - reload: {edit: {"{w:": "{v:"}}
      - expect: {v: 5}

  - name: a rule disabled by hand stays so when it is edited
    house: |
      rules: {r: {on: {event: go}, then: [notify: old]}}
    steps:
      - rule: {r: disable}
      - reload: {edit: {old: new}}
      - emit: go
      - sent: []

  - name: a rule that is edited to be disabled is no longer set, and its run ends
    house: |
      switches: {a: {initial: on}}
      rules: {r: {enabled: true, when: a, then: [delay: 1m, notify: late]}}
    steps:
      - reload: {edit: {"enabled: true": "enabled: false"}}
      - expect: not isRuleSet('r')
      - advance: 1h
      - sent: []

  - name: an off_after that a reload adds counts from when it went on
    house: |
      switches: {a: {name: A}}
    steps:
      - set: {a: on}
      - {at: "12:30", reload: {edit: {"name: A": "off_after: 10m"}}}
      - expect: not a

  - name: a waiting request survives a reload of other rules, and gets 503 if its own run is cancelled
    house: |
      rules:
        a: {on: {request: /a}, then: [delay: 1m, respond: one]}
        b: {on: {request: /b}, then: [delay: 1m, respond: two]}
    steps:
      - request: /a
      - request: /b
      - reload: {edit: {"delay: 1m, respond: two": "respond: two"}}
      - alert: a run of b was cancelled
      - response: {status: 503}
      - advance: 1m
      - response: one

  - name: a waiting request whose rule is removed is not told that all went well
    house: |
      rules:
        b: {on: {request: /b}, then: [delay: 1m, respond: two]}
    steps:
      - request: /b
      - reload: {edit: {"  b:": "  c:", /b: /c, two: three}}
      - response: {status: 503}

  - name: a result is still awaited after a reload
    house: |
      rules: {r: {on: {event: go}, then: [{http: "http://127.0.0.1/", result: r}, notify: "${{ r.value }}"]}}
    steps:
      - answer: {http: {value: 7, after: 5s}}
      - emit: go
      - reload: {}
      - advance: 5s
      - sent: [http: "http://127.0.0.1/", notify: 7]

  - name: a fall in an outage does not run the rest of then before the reset
    house: |
      adapters: {hub: {type: simulated}}
      devices: {door: hub>door}
      rules: {r: {when: door, then: [delay: 1m, notify: late], reset: [notify: shut]}}
    given: {door: on}
    steps:
      - restart: {down: 1h, given: {door: off}}
      - sent: [notify: shut]

  - name: a change found at start is judged by the time of day as it is now
    house: |
      adapters: {hub: {type: simulated}}
      devices: {door: hub>door}
      conditions: {night: {between: ["22:00", "06:00"]}}
      rules:
        inline: {on: {changed: door}, if: {between: ["22:00", "06:00"]}, then: [notify: inline]}
        named: {on: {changed: door}, if: night, then: [notify: named]}
    given: {door: off}
    steps:
      - restart: {until: "23:00", given: {door: on}}
      - sent: [notify: inline, notify: named]

  - name: a when does not fire at start on a window that has closed meanwhile
    house: |
      adapters: {hub: {type: simulated}}
      devices: {door: hub>door}
      rules: {r: {when: {all: [door, {between: ["11:00", "13:00"]}]}, then: [notify: unreachable]}}
    given: {door: off}
    steps:
      - restart: {until: "15:00", given: {door: on}}
      - sent: []

  - name: a run that holds a device goes on when the device's adapter is removed
    house: |
      adapters: {hub: {type: simulated}, spare: {type: simulated}}
      groups: {all_low: {select: entity.battery < 20}}
      rules:
        each_one: {for_each: all_low, on: {reported: item}, then: [delay: 1m, notify: "${{ item.id }}"]}
        r: {on: {changed: all_low}, then: [delay: 1m, turn_off: trigger.entity, notify: done]}
    given: {spare>a: {state: off, battery: 5}}
    steps:
      - report: {spare>a: on}
      - reload: {edit: {", spare: {type: simulated}": ""}}
      - advance: 1h
      - expect: {len(all_low): 0}
      - sent: [notify: done]

  - name: two commands expire on either side of a start whose hub is late
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
    given: {lamp: off}
    steps:
      - devices: {lamp: deaf}
      - set: {lamp: on}
      - advance: 10s
      - set: {lamp: {brightness: 40}}
      - link: {hub: down}
      - restart: {down: 10s}
      - advance: 10s
      - advance: 30s
      - alert: lamp did not confirm a command

  - name: a command expires before an earlier one, since a reload has shortened the wait
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: {id: hub>lamp, confirm_within: 1m}}
    given: {lamp: off}
    steps:
      - devices: {lamp: deaf}
      - set: {lamp: on}
      - reload: {edit: {1m: 5s}}
      - set: {lamp: {brightness: 40}}
      - advance: 2m
      - alert: lamp did not confirm a command

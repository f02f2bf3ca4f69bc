scenarios:
  - name: a waiting run follows an edit of its delay
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - emit: go
      - {at: "12:10", reload: {edit: {30m: 20m}}}
      - {at: "13:00", sent: [heater: on, {heater: off, at: "12:20"}]}

  - name: a delay that is edited to less than has passed ends at once
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - emit: go
      - {at: "12:25", reload: {edit: {30m: 20m}}}
      - {at: "13:00", sent: [heater: on, {heater: off, at: "12:25"}]}

  - name: a run follows when actions are put in before it
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - emit: go
      - {at: "12:10", reload: {edit: {"[turn_on": "[notify: hello, turn_on"}}}
      - {at: "13:00", sent: [heater: on, {heater: off, at: "12:30"}]}

  - name: what a run switched on is put back if it cannot follow
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - emit: go
      - {at: "12:10", reload: {edit: {"delay: 30m": "wait: {event: stop}"}}}
      - alert: a run of boost was cancelled
      - {at: "13:00", sent: [heater: on, {heater: off, at: "12:10"}]}

  - name: what a run switched on is put back if the edit takes its off away
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - emit: go
      - {at: "12:10", reload: {edit: {"turn_off: heater": "notify: done"}}}
      - {at: "13:00", sent: [heater: on, notify: done, {heater: off, at: "12:30"}]}

  - name: a renamed rule keeps its run, also if it was renamed in an outage
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - emit: go
      - {at: "12:10", reload: {edit: {"boost:": "warm:"}}}
      - {at: "12:20", restart: {down: 1m, edit: {"warm:": "cosy:"}}}
      - {at: "13:00", sent: [heater: on, {heater: off, at: "12:30"}]}

  - name: a renamed rule stays disabled
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - rule: {boost: disable}
      - reload: {edit: {"boost:": "warm:"}}
      - emit: go
      - sent: []

  - name: a rule that is edited and renamed stays set, and runs its reset
    house: |
      adapters: {hub: {type: simulated}}
      devices: {motion: hub>motion, lamp: hub>lamp}
      rules:
        hall: {when: {test: motion, linger: 2m}, then: [turn_on: lamp], reset: [turn_off: lamp]}
    given: {motion: off, lamp: off}
    steps:
      - report: {motion: on}
      - reload: {edit: {"hall:": "landing:", 2m: 3m}}
      - {at: "12:10", report: {motion: off}}
      - {at: "13:00", sent: [lamp: on, {lamp: off, at: "12:13"}]}

  - name: a linger that is under way goes on through an edit
    house: |
      adapters: {hub: {type: simulated}}
      devices: {motion: hub>motion, lamp: hub>lamp}
      rules:
        hall: {when: {test: motion, linger: 2m}, then: [turn_on: lamp], reset: [turn_off: lamp]}
    given: {motion: off, lamp: off}
    steps:
      - report: {motion: on}
      - report: {motion: off}
      - {at: "12:01", reload: {edit: {2m: 3m}}}
      - {at: "13:00", sent: [lamp: on, {lamp: off, at: "12:03"}]}

  - name: a load, an edit, a rename and enabling leave a door shut
    house: |
      adapters: {hub: {type: simulated}}
      devices: {resident: hub>resident, roller: {id: hub>roller, class: garage}}
      rules:
        welcome: {when: {test: resident, for: 2s}, then: [turn_on: roller]}
    given: {resident: on, roller: off}
    steps:
      - advance: 1m
      - alert: "held back: it is guarded, and only loading, editing or enabling rules called for it"
      - reload: {edit: {2s: 3s}}
      - advance: 1m
      - reload: {edit: {"welcome:": "greet:"}}
      - advance: 1m
      - restart: 10s
      - advance: 1m
      - rule: {greet: disable}
      - rule: {greet: enable}
      - advance: 1m
      - alert: held back
      - sent: []
      - report: {resident: off}
      - report: {resident: on}
      - {at: "12:10", sent: [roller: on]}

  - name: a delay that is edited to have ended unlocks nothing
    house: |
      adapters: {hub: {type: simulated}}
      devices: {front: {id: hub>front, class: lock}}
      rules:
        visit: {on: {event: go}, then: [delay: 10m, turn_off: front, delay: 1m, turn_on: front]}
    given: {front: on}
    steps:
      - emit: go
      - {at: "12:05", reload: {edit: {10m: 2m}}}
      - alert: held back
      - {at: "13:00", sent: []}

  - name: a relay is guarded by its name, unless it has the class switch
    house: |
      adapters: {hub: {type: simulated}}
      devices: {garage_door: hub>a, cat_door: {id: hub>b, class: switch}}
      switches: {home: {initial: on}}
      rules: {r: {when: home, then: [turn_on: [garage_door, cat_door]]}}
    given: {garage_door: off, cat_door: off}
    steps:
      - alert: held back
      - sent: [cat_door: on]

  - name: a rule that is away for a moment keeps its run
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - emit: go
      - {at: "12:10", reload: {edit: {"rules:": "#rules:", "  boost:": "#  boost:"}}}
      - {at: "12:12", reload: {edit: {"#rules:": "rules:", "#  boost:": "  boost:"}}}
      - {at: "13:00", sent: [heater: on, {heater: off, at: "12:30"}]}

  - name: what a removed rule had switched on is put back after five minutes
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - emit: go
      - {at: "12:10", reload: {edit: {"rules:": "#rules:", "  boost:": "#  boost:"}}}
      - {at: "12:12", restart: 1m}
      - {at: "13:00", sent: [heater: on, {heater: off, at: "12:15"}]}

  - name: a rule that is away for days stays disabled, and keeps its variables
    house: |
      rules:
        count: {on: {event: go}, variables: {n: {initial: 0}}, then: [script: n += 1, notify: "${{ n }}"]}
    steps:
      - emit: go
      - rule: {count: disable}
      - reload: {edit: {"rules:": "#rules:", "  count:": "#  count:"}}
      - restart: 3d
      - reload: {edit: {"#rules:": "rules:", "#  count:": "  count:"}}
      - emit: go
      - rule: {count: enable}
      - emit: go
      - sent: [notify: "1", notify: "2"]

  - name: the write of a reset stands against the late finally of the run that it stopped
    house: |
      switches: {a: {}, fan: {}}
      rules:
        r: {when: a, then: [delay: 1h], finally: [delay: 1m, turn_on: fan], reset: [turn_off: fan]}
    steps:
      - set: {a: on}
      - set: {fan: on}
      - set: {a: off}
      - {at: "12:05", expect: not fan}

  - name: what a reset writes before it waits is still tidied by its own finally
    house: |
      switches: {a: {}, fan: {}}
      rules:
        r: {when: a, then: [delay: 1h], reset: [turn_on: fan, delay: 5m], finally: [delay: 1m, turn_off: fan]}
    steps:
      - set: {a: on}
      - set: {a: off}
      - {at: "12:05:59", expect: fan}
      - {at: "12:06", expect: not fan}

  - name: a renamed instance of a pack keeps its variables, and closes its valve on time
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lawn: hub>lawn}
      packs: {garden: {use: home/irrigation, with: {valves: lawn, durations: 30m}}}
    given: {lawn: off}
    steps:
      - press: garden.start
      - {at: "12:05", reload: {edit: {"garden:": "yard:"}}}
      - expect: yard.running
      - {at: "12:10", restart: {down: 1m, edit: {"yard:": "plot:"}}}
      - {at: "15:00", sent: [lawn: on, {lawn: off, at: "12:30"}]}

  - name: a reload raises no standing alert again
    house: |
      switches: {a: {}}
      invariants: {quiet: not a}
    steps:
      - set: {a: on}
      - alert: quiet
      - {at: "12:05", reload: {}}
      - expect: a

  - name: none of more writes than a step can put to a rule that refuses them stands
    other_alerts: ignore
    house: |
      switches: {bank: {count: 120}}
      rules:
        veto: {for_each: bank, as: member, on: {changed: "${{ member }}", to: on}, then: [refuse: no]}
        all: {on: {event: go}, then: [repeat: {for_each: bank, as: member, then: [turn_on: "${{ member }}"]}]}
    steps:
      - emit: go
      - expect: sum(bank) == 0

  - name: disabling a rule during its delay puts its heater back, by hand or by an edit
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater, lamp: hub>lamp}
      rules:
        boost: {enabled: true, on: {event: go}, then: [turn_on: [heater, lamp], delay: 30m, turn_off: heater]}
    given: {heater: off, lamp: off}
    steps:
      - emit: go
      - {at: "12:10", rule: {boost: disable}}
      - sent: [heater: on, lamp: on, heater: off]
      - rule: {boost: enable}
      - emit: go
      - {at: "12:20", reload: {edit: {"enabled: true": "enabled: false"}}}
      - sent: [heater: on, heater: off]

  - name: a rule that is enabled while its hub is away opens no door when the hub is back
    house: |
      adapters: {hub: {type: simulated}}
      devices: {resident: hub>resident, roller: {id: hub>roller, class: garage}}
      rules: {welcome: {enabled: false, when: {test: resident, for: 2s}, then: [turn_on: roller]}}
    given: {resident: on, roller: off}
    steps:
      - {at: "12:05", link: {hub: down}}
      - rule: {welcome: enable}
      - {at: "12:05:10", link: {hub: up}}
      - {at: "12:10", sent: []}
      - alert: held back

  - name: what a call does to a device opens no door if a load led to the call
    house: |
      adapters: {hub: {type: simulated}}
      devices: {resident: hub>resident, guests: hub>guests, roller: {id: hub>roller, class: garage}}
      rules:
        greet: {when: resident, then: [call: {service: switch.turn_on, entity: guests}]}
        follow: {when: guests, then: [turn_on: roller]}
    given: {resident: on, guests: off, roller: off}
    steps:
      - reload: {}
      - report: {guests: on}
      - alert: held back
      - sent: [call: {service: switch.turn_on}]
      - {at: "12:01", report: {guests: off}}
      - report: {guests: on}
      - sent: [roller: on]

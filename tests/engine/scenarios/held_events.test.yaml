# Events that wait for a change to last, thresholds, `becomes`, and going unavailable.
x-door: &door |
  adapters: {hub: {type: simulated}}
  devices: {door: hub>door, window: hub>window}
  rules:
    ajar: {on: {changed: door, to: on, for: 5m}, then: [notify: ajar]}
x-unlock: &unlock |
  adapters: {hub: {type: simulated}}
  devices: {car: hub>car, front: {id: hub>front, class: lock}}
  rules:
    welcome: {on: {changed: car, to: on, for: 5m}, then: [turn_off: front]}
x-heat: &heat |
  adapters: {hub: {type: simulated}}
  devices: {heat: hub>heat}
  rules:
    mild: {on: {changed: heat, above: 20, below: 30}, then: [notify: "${{ trigger.from }} to ${{ trigger.to }}"]}
x-becomes: &becomes |
  adapters: {hub: {type: simulated}}
  devices: {heat: hub>heat, other: hub>other}
  constants: {limit: 20}
  variables: {margin: {initial: 0}, mark: {expr: limit + margin}}
  rules:
    hot: {on: {becomes: heat > mark}, then: [notify: hot]}
x-becomes-unlock: &becomes-unlock |
  adapters: {hub: {type: simulated}}
  devices: {car: hub>car, front: {id: hub>front, class: lock}}
  rules:
    welcome: {on: {becomes: car}, then: [turn_off: front]}
x-lost: &lost |
  adapters: {hub: {type: simulated}}
  devices: {probe: hub>probe}
  rules:
    watch:
      on:
        - {changed: probe, to: unavailable, id: gone}
        - {changed: probe, to: unavailable, for: 10m, id: lost}
        - {changed: probe, from: unavailable, id: back}
      then: [notify: "${{ trigger.id }}"]

scenarios:
  - name: a change fires once when it has held, and a break starts it again
    house: *door
    given: {door: off}
    steps:
      - report: {door: on}
      - {at: "12:04", report: {door: off}}
      - report: {door: on}
      - {at: "12:06", report: {door: on}}
      - {at: "13:00", sent: [{notify: ajar, at: "12:09"}]}

  - name: a state that was there at the load has not changed
    house: *door
    given: {door: on}
    steps:
      - {at: "12:10", reload: {}}
      - {at: "12:20", restart: 1m}
      - {at: "13:00", sent: []}

  - name: a first value and a retained one start no hold
    house: *door
    steps:
      - sync: {door: on}
      - {at: "12:10", report: {door: off}}
      - retained: {door: on}
      - {at: "13:00", sent: []}

  - name: a retained value that contradicts a hold ends it
    house: *door
    given: {door: off}
    steps:
      - report: {door: on}
      - {at: "12:01", retained: {door: off}}
      - {at: "12:04", report: {door: on}}
      - {at: "13:00", sent: [{notify: ajar, at: "12:09"}]}

  - name: a hold goes on through a restart, a reload, a new name and new actions, and fires once
    house: *door
    given: {door: off}
    steps:
      - report: {door: on}
      - restart: 1m
      - {at: "12:02", reload: {}}
      - {at: "12:03", reload: {edit: {"ajar:": "left_open:"}}}
      - {at: "12:04", reload: {edit: {"notify: ajar": "notify: open"}}}
      - {at: "12:06", restart: 1m}
      - {at: "13:00", sent: [{notify: open, at: "12:05"}]}

  - name: a hold that ends in an outage fires at the start, if the change has lasted
    house: *door
    given: {door: off}
    steps:
      - report: {door: on}
      - restart: {down: 1h, given: {door: off}}
      - report: {door: on}
      - restart: 1h
      - {at: "15:00", sent: [{notify: ajar, at: "14:00"}]}

  - name: a dropout does not break a hold, which does not fire until the device is back
    house: *door
    given: {door: off}
    steps:
      - report: {door: on}
      - {at: "12:01", report: {door: unavailable}}
      - {at: "12:02", report: {door: on}}
      - {at: "12:10", report: {door: off}}
      - report: {door: on}
      - link: {hub: down}
      - {at: "12:30", link: {hub: up}}
      - {at: "13:00", sent: [{notify: ajar, at: "12:05"}, {notify: ajar, at: "12:30"}]}

  - name: a device that comes back changed has not held
    house: *door
    given: {door: off}
    steps:
      - report: {door: on}
      - report: {door: unavailable}
      - {at: "12:30", sync: {door: off}}
      - {at: "13:00", sent: []}

  - name: an edit that shortens a hold does not fire it
    house: *door
    given: {door: off}
    steps:
      - report: {door: on}
      - {at: "12:03", reload: {edit: {5m: 1m}}}
      - sent: []

  - name: a hold does not pass to another device that takes the name
    house: *door
    given: {door: off, window: on}
    steps:
      - report: {door: on}
      - {at: "12:03", reload: {edit: {"door: hub>door, window: hub>window": "door: hub>window, window: hub>door"}}}
      - {at: "13:00", sent: []}

  - name: a rule that was disabled has no hold left
    house: *door
    given: {door: off}
    steps:
      - report: {door: on}
      - rule: {ajar: disable}
      - {at: "12:01", report: {door: off}}
      - {at: "12:09", report: {door: on}}
      - {at: "12:10", rule: {ajar: enable}}
      - {at: "13:00", sent: []}

  - name: a rule that was removed has not seen its change hold
    house: *door
    given: {door: off}
    steps:
      - report: {door: on}
      - reload:
          edit:
            "ajar: {on: {changed: door, to: on, for: 5m}, then: [notify: ajar]}": "x: {on: {event: x}, then: [log: x]}"
      - {at: "12:01", report: {door: off}}
      - {at: "12:03", report: {door: on}}
      - reload:
          edit:
            "x: {on: {event: x}, then: [log: x]}": "ajar: {on: {changed: door, to: on, for: 5m}, then: [notify: ajar]}"
      - {at: "12:07", sent: []}

  - name: setting the clock does not stretch a hold, nor does daylight saving
    house: *door
    timezone: Europe/Berlin
    start: 2027-03-28 01:58
    given: {door: off}
    steps:
      - report: {door: on}
      - {at: "03:10", sent: [{notify: ajar, at: "03:03"}]}
      - report: {door: off}
      - report: {door: on}
      - clock: +1h
      - {at: "05:00", sent: [{notify: ajar, at: "04:15"}]}

  - name: an outage that proves longer than it seemed counts towards a hold
    house: *door
    given: {door: off}
    steps:
      - report: {door: on}
      - restart: {down: 5h, clock: "2027-01-13 12:00"}
      - advance: 20s
      - clock: "2027-01-13 17:00:20"
      - sent: [notify: ajar]

  - name: a hold that ends on time may unlock, also after a short restart
    house: *unlock
    given: {car: off, front: on}
    steps:
      - report: {car: on}
      - restart: 1m
      - {at: "13:00", sent: [{front: off, at: "12:05"}]}

  - name: a hold that ends in a power cut does not unlock
    house: *unlock
    given: {car: off, front: on}
    steps:
      - report: {car: on}
      - restart: 9h
      - alert: held back
      - sent: []

  - name: a hold that ends in a dropout does not unlock hours later
    house: *unlock
    given: {car: off, front: on}
    steps:
      - report: {car: on}
      - report: {car: unavailable}
      - {at: "21:00", report: {car: on}}
      - sent: []
      - alert: held back

  - name: a hold of a change that was reported late does not unlock, even after a restart
    house: *unlock
    given: {car: off, front: on}
    steps:
      - restart: {down: 9h, given: {car: on}}
      - restart: 1m
      - advance: 10m
      - alert: held back
      - sent: []

  - name: a hold does not unlock while the length of an outage is not known
    house: *unlock
    given: {car: off, front: on}
    steps:
      - report: {car: on}
      - restart: {down: 5h, clock: "2027-01-13 12:00"}
      - advance: 6m
      - alert: [held back, clock]
      - sent: []

  - name: each member of a group holds by itself, and the trigger names it after a restart
    house: |
      switches: {doors: {count: 3}}
      rules:
        ajar:
          on: {changed: doors, to: on, for: 5m}
          then: [notify: "${{ trigger.index }} ${{ trigger.entity.state }} ${{ trigger.from }} ${{ trigger.kind }}"]
    steps:
      - set: {doors.0: on, doors.2: on}
      - {at: "12:01", set: {doors.1: on}}
      - restart: 1m
      - at: "13:00"
        sent:
          - {notify: 0 true false changed, at: "12:05"}
          - {notify: 2 true false changed, at: "12:05"}
          - {notify: 1 true false changed, at: "12:06"}

  - name: a member that has left its group does not fire
    house: |
      adapters: {hub: {type: simulated}}
      devices: {door: hub>door}
      groups: {hall: {select: entity.area == "Hall"}}
      rules:
        ajar: {on: {changed: hall, to: on, for: 5m}, then: [notify: ajar]}
    given: {door: {state: off, area: Hall}}
    steps:
      - report: {door: on}
      - {at: "12:10", sent: [{notify: ajar, at: "12:05"}]}
      - report: {door: off}
      - report: {door: on}
      - report: {door: {area: Shed}}
      - {at: "13:00", sent: []}

  - name: each instance of a for_each has its own hold
    house: |
      switches: {lamps: {count: 2}}
      rules:
        save: {for_each: lamps, on: {changed: item, to: on, for: 5m}, then: [turn_off: item]}
    steps:
      - set: {lamps.0: on}
      - {at: "12:03", set: {lamps.1: on}}
      - restart: 30s
      - {at: "12:05", expect: {lamps: [off, on]}}
      - {at: "12:08", expect: {lamps: [off, off]}}

  - name: a refused write neither begins a hold nor breaks one, and nothing becomes true by it
    house: |
      variables: {level: {initial: 0}}
      rules:
        a_high: {on: {changed: level, above: 5, for: 5m}, then: [notify: held]}
        a_huge: {on: {becomes: level > 50}, then: [notify: huge]}
        limit: {on: {written: level}, if: level < 0 or level > 99, then: [refuse: out of range]}
    steps:
      - {set: {level: 100}, refused: out of range}
      - {at: "12:10", set: {level: 6}}
      - {at: "12:11", set: {level: -1}, refused: out of range}
      - {at: "12:12", set: {level: 7}}
      - {at: "12:20", set: {level: 60}}
      - {at: "13:00", sent: [{notify: held, at: "12:15"}, {notify: huge, at: "12:20"}]}

  - name: with no `to`, a value must stay; with only `from`, it must stay away
    house: |
      switches: {mode: {kind: select, options: [home, away, night]}}
      rules:
        watch:
          on: [{changed: mode, for: 5m, id: steady}, {changed: mode, from: home, for: 5m, id: left}]
          then: [notify: "${{ trigger.id }}"]
    steps:
      - set: {mode: away}
      - {at: "12:02", set: {mode: night}}
      - {at: "13:00", sent: [{notify: left, at: "12:05"}, {notify: steady, at: "12:07"}]}

  - name: the length of a hold may follow a variable
    house: |
      switches: {door: {}}
      variables: {minutes: {initial: 5}}
      rules:
        ajar: {on: {changed: door, to: on, for: "${{ minutes }}m"}, then: [notify: ajar]}
    steps:
      - set: {door: on}
      - {at: "12:01", set: {minutes: 2}}
      - {at: "13:00", sent: [{notify: ajar, at: "12:02"}]}

  - name: an `if` that fails for one member loses no other, and does not fire it later
    house: |
      switches: {doors: {count: 2}}
      variables: {notes: {initial: ["true", "{"]}}
      rules:
        ajar:
          on: {changed: doors, to: on, for: 5m, if: "parseJSON(notes[trigger.index])"}
          then: [notify: "${{ trigger.index }}"]
    steps:
      - set: {doors.0: on, doors.1: on}
      - {at: "12:06", alert: not valid JSON}
      - set: {notes: ["true", "true"]}
      - restart: 1m
      - {at: "13:00", sent: [{notify: "0", at: "12:05"}]}

  - name: a wait holds only a change that comes after it began, across a restart
    house: |
      switches: {door: {}}
      rules:
        leave:
          on: {event: go}
          then:
            - {wait: {changed: door, to: off, for: 5m}, timeout: 1h, result: shut}
            - notify: "${{ shut.ok }} ${{ shut.value?.name }}"
    given: {door: on}
    steps:
      - set: {door: off}
      - emit: go
      - {at: "12:10", set: {door: on}}
      - set: {door: off}
      - restart: 1m
      - {at: "14:00", sent: [{notify: true door, at: "12:15"}]}

  - name: a threshold fires on entering its range, whose ends are outside it
    house: *heat
    given: {heat: 10}
    steps:
      - report: {heat: 20}
      - report: {heat: 21}
      - report: {heat: 29}
      - report: {heat: 30}
      - report: {heat: 25}
      - report: {heat: 5}
      - report: {heat: 35}
      - sent: [notify: 20 to 21, notify: 30 to 25]

  - name: a threshold is not crossed by a first value, a dropout, a restart, an edit or a retained value
    house: *heat
    steps:
      - report: {heat: 25}
      - report: {heat: unavailable}
      - report: {heat: 26}
      - restart: {down: 1h, given: {heat: 27}}
      - report: {heat: 15}
      - reload: {edit: {"above: 20": "above: 10"}}
      - report: {heat: 5}
      - retained: {heat: 25}
      - sent: []

  - name: a threshold that is crossed in a dropout or an outage fires when that is known
    house: *heat
    given: {heat: 10}
    steps:
      - report: {heat: unavailable}
      - report: {heat: 25}
      - report: {heat: 11}
      - restart: {down: 1h, given: {heat: 26}}
      - sent: [notify: 10 to 25, notify: 11 to 26]

  - name: a held threshold on an attribute lets the number move inside its range
    house: |
      adapters: {hub: {type: simulated}}
      devices: {phone: hub>phone}
      rules:
        flat: {on: {changed: phone.battery, below: 20, for: 5m}, then: [notify: flat]}
    given: {phone: {state: on, battery: 50}}
    steps:
      - report: {phone: {battery: 19}}
      - {at: "12:01", report: {phone: {battery: 20}}}
      - {at: "12:02", report: {phone: {battery: 18}}}
      - {at: "12:04", report: {phone: {battery: 12}}}
      - {at: "13:00", sent: [{notify: flat, at: "12:07"}]}

  - name: becomes fires at each rise from false, whatever brings it about
    house: *becomes
    given: {heat: 25}
    steps:
      - report: {heat: unavailable}
      - report: {heat: 26}
      - restart: 1m
      - sent: []
      - report: {heat: 15}
      - report: {heat: 25}
      - set: {margin: 10}
      - set: {margin: 0}
      - sent: [notify: hot, notify: hot]

  - name: nothing becomes true by a first value or a retained one
    house: *becomes
    steps:
      - report: {heat: 25}
      - report: {heat: 15}
      - retained: {heat: 25}
      - sent: []

  - name: nothing becomes true by an edit of its test
    house: *becomes
    given: {heat: 15, other: 99}
    steps: [reload: {edit: {"heat > mark": "heat + 10 > mark"}}, sent: []]

  - name: nothing becomes true by an edit of a constant
    house: *becomes
    given: {heat: 15, other: 99}
    steps: [reload: {edit: {"limit: 20": "limit: 10"}}, sent: []]

  - name: nothing becomes true by an edit of a derived variable
    house: *becomes
    given: {heat: 15, other: 99}
    steps: [reload: {edit: {"limit + margin": "limit + margin - 10"}}, sent: []]

  - name: nothing becomes true by an edit of an initial value, in an outage
    house: *becomes
    given: {heat: 15, other: 99}
    steps: [restart: {down: 1m, edit: {"initial: 0": "initial: -10"}}, sent: []]

  - name: nothing becomes true by an edit of a device
    house: *becomes
    given: {heat: 15, other: 99}
    steps: [reload: {edit: {"hub>heat, other: hub>other": "hub>other, other: hub>heat"}}, sent: []]

  - name: nothing becomes true by enabling its rule
    house: *becomes
    given: {heat: 15}
    steps:
      - rule: {hot: disable}
      - report: {heat: 25}
      - rule: {hot: enable}
      - sent: []

  - name: what became true in a power cut does not unlock
    house: *becomes-unlock
    given: {car: off, front: on}
    steps:
      - restart: {down: 9h, given: {car: on}}
      - alert: held back
      - report: {car: off}
      - sent: []
      - report: {car: on}
      - sent: [front: off]

  - name: a held becomes outlasts a dropout and a restart, but not a fall
    house: |
      adapters: {hub: {type: simulated}}
      devices: {power: hub>power}
      rules:
        done: {on: {becomes: power < 5, for: 5m}, then: [notify: done]}
    given: {power: 0}
    steps:
      - {at: "12:10", report: {power: 900}}
      - report: {power: 2}
      - {at: "12:14", report: {power: 900}}
      - report: {power: 2}
      - restart: 1m
      - report: {power: unavailable}
      - {at: "12:30", report: {power: 1}}
      - report: {power: 900}
      - report: {power: 2}
      - restart: {down: 10m, given: {power: 900}}
      - {at: "13:00", sent: [{notify: done, at: "12:30"}]}

  - name: a wait for becomes needs a rise of its own, at each pass of a loop
    house: |
      switches: {door: {}}
      rules:
        count:
          on: {event: go}
          then: [repeat: {times: 2, then: [wait: {becomes: door}, notify: rose]}]
    given: {door: on}
    steps:
      - emit: go
      - {at: "12:01", set: {door: off}}
      - restart: 1m
      - set: {door: on}
      - {at: "12:03", set: {door: off}}
      - set: {door: on}
      - sent: [{notify: rose, at: "12:02"}, {notify: rose, at: "12:03"}]

  - name: going unavailable, staying so and coming back are events, each with its id
    house: *lost
    given: {probe: 4}
    steps:
      - report: {probe: unavailable}
      - {at: "12:05", report: {probe: 4}}
      - link: {hub: down}
      - {at: "12:30", link: {hub: up}}
      - sent: [notify: gone, notify: back, notify: gone, {notify: lost, at: "12:15"}, {notify: back, at: "12:30"}]

  - name: a device does not go or come back by a load, a first value or a restart
    house: *lost
    steps:
      - {at: "12:30", report: {probe: 4}}
      - restart: 1h
      - reload: {}
      - restart: {down: 1h, retained: {probe: 4}}
      - {at: "16:00", sent: []}

  - name: a device stays lost through a restart
    house: *lost
    given: {probe: 4}
    steps:
      - report: {probe: unavailable}
      - restart: 1m
      - {at: "12:20", restart: 1m}
      - {at: "12:30", report: {probe: 5}}
      - sent: [{notify: gone, at: "12:00"}, {notify: lost, at: "12:10"}, {notify: back, at: "12:30"}]

  - name: a device that went in an outage is missed at the start
    house: *lost
    given: {probe: 4}
    steps:
      - restart: {down: 1h, given: {probe: unavailable}}
      - {at: "14:00", sent: [notify: gone, {notify: lost, at: "13:10", within: 30s}]}

  - name: a device that comes back as a retained message is not lost
    house: *lost
    given: {probe: 4}
    steps:
      - report: {probe: unavailable}
      - {at: "12:01", retained: {probe: 4}}
      - sent: any
      - {at: "12:09", report: {probe: unavailable}}
      - {at: "13:00", sent: [notify: gone, {notify: lost, at: "12:19"}]}

  - name: a hold may be of a person's change only, and a rule's change ends it
    house: |
      switches: {lamp: {}}
      rules:
        flip: {on: {event: flip}, then: [toggle: lamp]}
        left: {on: {changed: lamp, to: on, by: person, for: 5m}, then: [notify: left]}
    steps:
      - set: {lamp: on}
      - repeat: {times: 2, steps: [emit: flip]}
      - {at: "12:10", set: {lamp: off}}
      - set: {lamp: on}
      - {at: "13:00", sent: [{notify: left, at: "12:15"}]}

  - name: an edit that swaps two held events gives neither the other's hold
    house: |
      switches: {door: {}, window: {initial: on}}
      rules:
        ajar:
          on: [{changed: door, to: on, for: 5m, id: a}, {changed: window, to: on, for: 9m, id: b}]
          then: [notify: "${{ trigger.id }} ${{ trigger.name }}"]
    steps:
      - set: {door: on}
      - reload: {edit: {"door, to: on, for: 5m, id: a": "window, to: on, for: 1m, id: c"}}
      - {at: "12:04", sent: []}

  - name: an edit of a wait does not end it by what the old one had seen
    house: |
      switches: {door: {}, window: {initial: on}}
      rules:
        await: {on: {event: go}, then: [wait: {becomes: door}, notify: rose]}
    steps: [emit: go, reload: {edit: {"becomes: door": "becomes: window"}}, advance: 1h, sent: []]

  - name: a hold that was due when its change is undone has fired
    house: *door
    given: {door: off}
    steps:
      - report: {door: on}
      - {at: "12:05", report: {door: off}}
      - sent: [notify: ajar]

  - name: what became true in a dropout does not unlock, at once or after a hold
    house: |
      adapters: {hub: {type: simulated}}
      devices: {car: hub>car, front: {id: hub>front, class: lock}}
      rules:
        welcome:
          on: [{becomes: car}, {becomes: car, for: 5m}, {changed: car, from: unavailable}]
          then: [turn_off: front]
    given: {car: off, front: on}
    steps:
      - report: {car: unavailable}
      - {at: "21:00", sync: {car: on}}
      - {at: "22:00", sent: []}
      - alert: held back

  - name: a derived variable's first value is not its coming back, and an edit is no change to hold
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heat: hub>heat}
      variables: {felt: {expr: heat + 1}}
      rules:
        watch:
          on: [{changed: felt, from: unknown}, {changed: felt, for: 5m}, {changed: felt, above: 20}]
          then: [notify: fired]
    steps:
      - report: {heat: 15}
      - reload: {edit: {"heat + 1": "heat + 10"}}
      - {at: "13:00", sent: []}

  - name: a test with a default does not become true by a load or a restart
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heat: hub>heat}
      rules:
        hot: {on: {becomes: "(heat ?? 0) > 20"}, then: [notify: hot]}
    given: {heat: 25}
    steps: [restart: 1h, reload: {}, sent: []]

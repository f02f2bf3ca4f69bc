scenarios:
  - name: the off after a delay is sent when the hub is back
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - emit: go
      - {at: "12:29", link: {hub: down}}
      - {at: "12:31", link: {hub: up}}
      - alert: the command is owed
      - {at: "15:00", sent: [heater: on, {heater: off, at: "12:31"}]}

  - name: the off after a linger is sent when the hub is back
    house: |
      adapters: {hub: {type: simulated}}
      devices: {motion: hub>motion, lamp: hub>lamp}
      rules:
        hall: {when: {test: motion, linger: 2m}, then: [turn_on: lamp], reset: [turn_off: lamp]}
    given: {motion: off, lamp: off}
    steps:
      - report: {motion: on}
      - report: {motion: off}
      - {at: "12:01", report: {lamp: unavailable}}
      - {at: "12:03", report: {lamp: on}}
      - alert: the command is owed
      - {at: "15:00", sent: [lamp: on, {lamp: off, at: "12:03"}]}

  - name: the off after a linger is sent when the hub of the sensor and the lamp is back
    other_alerts: ignore
    house: |
      adapters: {hub: {type: simulated}}
      devices: {motion: hub>motion, lamp: hub>lamp}
      rules:
        hall: {when: {test: motion, linger: 2m}, then: [turn_on: lamp], reset: [turn_off: lamp]}
    given: {motion: off, lamp: off}
    steps:
      - report: {motion: on}
      - report: {motion: off}
      - {at: "12:01", link: {hub: down}}
      - {at: "12:03", link: {hub: up}}
      - {at: "15:00", sent: [lamp: on, {lamp: off, at: "12:03"}]}

  - name: what is owed outlasts a restart and a week
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - emit: go
      - report: {heater: unavailable}
      - {at: "13:00", restart: 7d}
      - alert: the command is owed
      - report: {heater: on}
      - sent: [heater: on, heater: off]

  - name: a later write takes the place of what is owed
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - emit: go
      - {at: "12:29", devices: {heater: deaf}}
      - {at: "12:30:20", set: {heater: on}}
      - alert: the command is owed
      - report: {heater: on}
      - sent: [heater: on, heater: off, heater: on]
      - {at: "15:00", sent: []}

  - name: a person who switches it afterwards has decided
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - emit: go
      - {at: "12:29", devices: {heater: deaf}}
      - {at: "12:30:20", report: {heater: off}}
      - alert: the command is owed
      - {at: "12:31", report: {heater: on}}
      - {at: "15:00", sent: [heater: on, heater: off]}

  - name: a write that undoes an off is owed too
    house: |
      adapters: {hub: {type: simulated}}
      devices: {freezer: hub>freezer}
      rules: {cycle: {on: {event: go}, then: [turn_off: freezer, delay: 1m, turn_on: freezer]}}
    given: {freezer: on}
    steps:
      - emit: go
      - link: {hub: down}
      - {at: "14:00", link: {hub: up}}
      - alert: the command is owed
      - sent: [freezer: off, {freezer: on, at: "14:00"}]

  - name: a perishable command is dropped after a minute, unless it says that it is owed
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp, pump: hub>pump}
      rules: {r: {on: {event: go}, then: [turn_on: lamp, {turn_on: pump, delivery: owed}]}}
    given: {lamp: off, pump: off}
    steps:
      - link: {hub: down}
      - emit: go
      - alert: [lamp is unavailable, pump is unavailable]
      - {at: "12:02", link: {hub: up}}
      - sent: [pump: on]

  - name: an off_after tries again when its off is lost
    house: |
      adapters: {hub: {type: simulated}}
      devices: {iron: {id: hub>iron, off_after: 10m}}
    given: {iron: off}
    steps:
      - report: {iron: on}
      - devices: {iron: deaf}
      - {at: "12:10:20", devices: {iron: obedient}}
      - alert: iron did not confirm
      - report: {iron: on}
      - {at: "17:00", sent: [{iron: off, at: "12:10"}, {iron: off, at: "12:10:20"}]}

  - name: a keep tries again when its command is lost
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      switches: {cold: {}}
      keep: {heater: [{when: cold, state: on}, {state: off}]}
    given: {heater: off}
    steps:
      - devices: {heater: deaf}
      - set: {cold: on}
      - {at: "12:00:20", devices: {heater: obedient}}
      - alert: heater did not confirm
      - {at: "13:00", sent: [heater: on, {heater: on, at: "12:00:45"}]}

  - name: a device that never obeys is asked once an hour in the end
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - emit: go
      - devices: {heater: deaf}
      - {at: "18:00", sent: any}
      - alert: heater did not confirm
      - {at: "20:00", sent: [heater: off, heater: off]}

  - name: an unlock that fell due in a power cut is held back
    house: |
      adapters: {hub: {type: simulated}}
      devices: {front: {id: hub>front, class: lock}}
      rules:
        visit: {on: {event: go}, then: [delay: 10m, turn_off: front, delay: 1m, turn_on: front]}
    given: {front: on}
    steps:
      - emit: go
      - restart: 9h
      - alert: "held back: it is guarded, and an outage has made it late"
      - advance: 1h
      - sent: []

  - name: an unlock is not kept for a hub that is down, and a lock is
    house: |
      adapters: {hub: {type: simulated}}
      devices: {front: {id: hub>front, class: lock}}
      rules:
        visit: {on: {event: go}, then: [delay: 10m, turn_off: front, delay: 1m, turn_on: front]}
    given: {front: on}
    steps:
      - emit: go
      - {at: "12:09:50", link: {hub: down}}
      - {at: "12:10:10", link: {hub: up}}
      - alert: front is unavailable
      - {at: "12:20", sent: []}
      - emit: go
      - {at: "12:30:30", link: {hub: down}}
      - {at: "14:00", link: {hub: up}}
      - alert: the command is owed
      - sent: [{front: off, at: "12:30"}, {front: on, at: "14:00"}]

  - name: an arrival that the hub tells of after an outage opens no door
    house: |
      adapters: {hub: {type: simulated}}
      devices: {resident: hub>resident, roller: {id: hub>roller, class: garage}}
      rules:
        welcome: {when: {test: resident, for: 2s}, then: [turn_on: roller]}
    given: {resident: off, roller: off}
    steps:
      - link: {hub: down}
      - report: {resident: on}
      - {at: "13:00", link: {hub: up}}
      - {at: "13:05", sent: []}
      - alert: held back
      - report: {resident: off}
      - report: {resident: on}
      - {at: "13:06", sent: [{roller: on, at: "13:05:02"}]}

  - name: a clock that is not synchronised after a boot fires no schedule until it is set
    house: |
      rules: {lunch: {on: {at: "12:10"}, then: [notify: lunch]}}
    steps:
      - restart: {down: 5h, clock: "2027-01-13 12:00"}
      - advance: 15m
      - sent: []
      - clock: "2027-01-13 17:15"
      - {at: "Thu 12:30", sent: [{notify: lunch, at: "Thu 12:10"}]}

  - name: a clock that never gets network time again is believed after an hour
    house: |
      rules: {lunch: {on: {at: "13:30"}, then: [notify: lunch]}}
    steps:
      - restart: {down: 5h, clock: "2027-01-13 12:00"}
      - alert: clock
      - {at: "14:00", sent: [{notify: lunch, at: "13:30"}]}

  - name: setting the clock after a boot leaves a delay that began since as long as it was
    house: |
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      rules:
        boost: {on: {event: go}, then: [turn_on: heater, delay: 30m, turn_off: heater]}
    given: {heater: off}
    steps:
      - restart: {down: 5h, clock: "2027-01-13 12:00"}
      - emit: go
      - advance: 1m
      - clock: "2027-01-13 17:01"
      - {at: "18:00", sent: [heater: on, {heater: off, at: "17:30"}]}

  - name: a lock is known by its id, and what is named a door may be one
    house: |
      adapters: {hub: {type: simulated}}
      devices: {porch: hub>lock.porch, back_door: hub>b}
      rules: {visit: {on: {event: go}, then: [delay: 1m, turn_off: porch, turn_off: back_door]}}
    given: {porch: on, back_door: on}
    steps:
      - emit: go
      - restart: 9h
      - alert: [porch to off was held back, back_door to off was held back]
      - {at: "23:00", sent: []}

  - name: a run that is long overdue drops what is perishable, and sends the rest
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp, fan: hub>fan}
      rules:
        r:
          on: {event: go}
          then: [delay: 1m, turn_on: lamp, {http: "http://bell/", delivery: perishable}, turn_off: fan, notify: done]
    given: {lamp: off, fan: on}
    steps:
      - emit: go
      - restart: 9h
      - alert: [a command to lamp was dropped, the `http` was dropped]
      - sent: [fan: off, notify: done]

  - name: a lock that became owed follows an unlock that was on its way when the hub dropped out
    house: |
      adapters: {hub: {type: simulated}}
      devices: {front: {id: hub>front, class: lock}}
      rules:
        let_in: {on: {event: go}, then: [turn_off: front, delay: 2s, turn_on: front]}
    given: {front: on}
    steps:
      - devices: {front: 10s}
      - emit: go
      - link: {hub: down}
      - advance: 3s
      - alert: the command is owed
      - link: {hub: up}
      - advance: 1m
      - sent: [front: off, front: on]
      - expect: front

  - name: a bound switch follows a device that comes back as it was told while it was away
    other_alerts: ignore
    house: |
      adapters: {hub: {type: simulated}}
      devices: {valve: hub>valve, motion: hub>motion}
      switches: {pump: {bind: valve}}
      rules:
        water: {when: motion, then: [turn_on: valve], reset: [turn_off: valve]}
    given: {motion: on, valve: off}
    steps:
      - sent: [valve: on]
      - report: {valve: unavailable}
      - report: {motion: off}
      - advance: 1h
      - report: {valve: off}
      - advance: 1m
      - sent: []
      - expect: not pump
      - report: {motion: on}
      - sent: [valve: on]
      - report: {valve: unavailable}
      - report: {motion: off}
      - restart: {down: 16m, given: {valve: off}}
      - advance: 1m
      - sent: []
      - expect: not pump
      - report: {valve: unavailable}
      - report: {motion: on}
      - report: {valve: on}
      - advance: 1m
      - sent: []
      - expect: pump

  - name: a bound switch follows a device that drops out as it obeys
    other_alerts: ignore
    house: |
      adapters: {hub: {type: simulated}}
      devices: {valve: hub>valve, motion: hub>motion}
      switches: {pump: {bind: valve}}
      rules:
        water: {when: motion, then: [turn_on: valve], reset: [turn_off: valve]}
    given: {motion: on, valve: off}
    steps:
      - sent: [valve: on]
      - devices: {valve: deaf}
      - report: {motion: off}
      - sent: [valve: off]
      - report: {valve: unavailable}
      - report: {valve: off}
      - advance: 1m
      - sent: []
      - expect: not pump

  - name: a bound switch follows a device that carried out several commands during a restart
    other_alerts: ignore
    house: |
      adapters: {hub: {type: simulated}}
      devices: {valve: hub>valve, motion: hub>motion}
      switches: {pump: {bind: valve}}
      rules:
        water: {when: motion, then: [turn_on: valve], reset: [turn_off: valve]}
    given: {motion: on, valve: off}
    steps:
      - devices: {valve: 5s}
      - report: {motion: off}
      - report: {motion: on}
      - report: {motion: off}
      - restart: {down: 1h}
      - link: {hub: down}
      - link: {hub: up}
      - advance: 10m
      - expect: not pump and not valve

  - name: a bound switch gives way to a later command that leaves its device as it is
    other_alerts: ignore
    house: |
      adapters: {hub: {type: simulated}}
      devices: {valve: hub>valve}
      switches: {pump: {bind: valve, initial: on}}
      rules:
        both: {on: {event: go}, then: [turn_off: pump, {turn_on: valve, force: true}]}
    given: {valve: on}
    steps:
      - devices: {valve: 5s}
      - emit: go
      - advance: 10m
      - expect: pump and valve

  - name: an owed lock is sent though a lock and an unlock were both on their way at the dropout
    other_alerts: ignore
    house: |
      adapters: {hub: {type: simulated}}
      devices: {front: {id: hub>front, class: lock}}
      rules:
        lock: {on: {event: lock}, then: [turn_on: front]}
        unlock: {on: {event: unlock}, then: [turn_off: front]}
    given: {front: off}
    steps:
      - devices: {front: 5s}
      - emit: lock
      - emit: unlock
      - link: {hub: down}
      - emit: lock
      - link: {hub: up}
      - advance: 10m
      - sent: [front: on, front: off, front: on]
      - expect: front

  - name: a bound switch that was set after its device was told has the last word
    other_alerts: ignore
    house: |
      adapters: {hub: {type: simulated}}
      devices: {valve: hub>valve, motion: hub>motion}
      switches: {pump: {bind: valve}}
      rules:
        water: {when: motion, then: [turn_on: valve], reset: [turn_off: valve]}
    given: {motion: on, valve: off}
    steps:
      - sent: [valve: on]
      - report: {valve: unavailable}
      - report: {motion: off}
      - set: {pump: off}
      - set: {pump: on}
      - report: {valve: off}
      - advance: 1m
      - sent: [valve: on]

  - name: a bound switch does not undo what a rule tells its device at a restart
    house: |
      adapters: {hub: {type: simulated}}
      devices: {valve: hub>valve, motion: hub>motion}
      switches: {pump: {bind: valve}}
      rules:
        water: {when: motion, then: [turn_on: valve], reset: [turn_off: valve]}
    given: {motion: on, valve: off}
    steps:
      - sent: [valve: on]
      - restart: {down: 16m, given: {motion: off}}
      - sent: [valve: off]
      - expect: not pump

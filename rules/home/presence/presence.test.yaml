scenarios:
  - name: the house is empty ten minutes after the last has gone, and occupied as the first comes in
    house: &house |
      adapters: {hub: {type: simulated}}
      devices: {ada: hub>ada, ben: hub>ben, cleo: hub>cleo}
      packs:
        family: {use: home/presence, with: {people: [ada, ben], leave_after: 10m, long_after: 24h}}
      rules:
        arrived: {on: {event: family.arrived}, then: [notify: "${{ trigger.data.name }} arrived"]}
        left: {on: {event: family.left}, then: [notify: "${{ trigger.data.name }} left"]}
        first: {on: {event: family.first_arrived}, then: [notify: occupied]}
        last: {on: {event: family.last_left}, then: [notify: empty]}
        returned: {on: {event: family.returned}, then: [notify: welcome back]}
    given: {ada: on, ben: on}
    steps:
      - report: {ada: off}
      - {at: "13:00", report: {ben: off}}
      - {at: "13:09", expect: {family.at_home: [ben], family.occupied: true}}
      - {at: "14:00", expect: {family.at_home: [], family.away: true}}
      - sent: [{notify: ada left, at: "12:10"}, {notify: ben left, at: "13:10"}, {notify: empty, at: "13:10"}]
        order: any
      - report: {ben: on}
      - {sent: [notify: ben arrived, notify: occupied], order: any}
      - report: {ada: on}
      - sent: [notify: ada arrived]

  - name: two who go and come together empty the house once, and fill it once
    house: *house
    given: {ada: on, ben: on}
    steps:
      - report: {ada: off, ben: off}
      - {at: "13:00", sent: [notify: ada left, notify: ben left, notify: empty], order: any}
      - report: {ada: on, ben: on}
      - {sent: [notify: ada arrived, notify: ben arrived, notify: occupied], order: any}

  - name: a phone that naps has neither left nor arrived
    house: *house
    given: {ada: on, ben: off}
    steps:
      - repeat:
          times: 5
          steps: [report: {ada: off}, advance: 9m, expect: family.occupied, report: {ada: on}]
      - {at: "15:00", sent: []}

  - name: somebody who drives past has not arrived
    with: {people: ada, arrive_after: 2m}
    given: {ada: off}
    steps:
      - report: {ada: on}
      - {at: "12:01", expect: away}
      - report: {ada: off}
      - {at: "13:00", report: {ada: on}}
      - {at: "13:01:59", expect: away}
      - {at: "13:02", expect: occupied}

  - name: an outage of the hub moves nobody
    house: *house
    given: {ada: on, ben: off}
    steps:
      - link: {hub: down}
      - {at: "18:00", expect: {family.at_home: [ada], family.occupied: true}}
      - link: {hub: up}
      - {at: "19:00", sent: []}

  - name: a tracker that drops out in the grace time gets it afresh
    with: {people: ada}
    given: {ada: on}
    steps:
      - report: {ada: off}
      - {at: "12:05", report: {ada: unavailable}}
      - {at: "13:00", expect: occupied}
      - report: {ada: off}
      - {at: "13:09", expect: occupied}
      - {at: "13:10", expect: away}

  - name: a tracker that has never reported does not empty the house, and its first word is no news
    house: *house
    given: {ada: off}
    steps:
      - {at: "14:00", expect: {family.away: unknown}}
      - report: {ben: on}
      - expect: {family.at_home: [ben], family.occupied: true}
      - sent: []

  - name: guests keep the house occupied
    house: *house
    given: {ada: on, ben: off}
    steps:
      - set: {family.guests: on}
      - report: {ada: off}
      - restart: {down: 1m}
      - {at: "18:00", sent: [notify: ada left]}
      - set: {family.guests: off}
      - sent: [notify: empty]

  - name: force_away overrules a forgotten phone until the next arrival
    house: *house
    given: {ada: on, ben: off}
    steps:
      - set: {family.force_away: on}
      - {at: "18:00", sent: [{notify: empty, at: "12:00"}]}
      - report: {ben: on}
      - {sent: [notify: ben arrived, notify: occupied], order: any}
      - expect: not family.force_away

  - name: of guests and force_away, the later wins
    with: {people: ada}
    given: {ada: on}
    steps:
      - set: {guests: on}
      - set: {force_away: on}
      - expect: away and not guests
      - set: {guests: on}
      - expect: occupied and not force_away

  - name: a long absence is counted through restarts and dropouts, and its end is announced
    house: *house
    given: {ada: on, ben: off}
    steps:
      - report: {ada: off}
      - {at: "18:00", restart: {down: 2h}}
      - {at: "22:00", report: {ada: unavailable}}
      - {at: "Thu 12:09", expect: not family.long_away}
      - {at: "Thu 12:10", expect: family.long_away}
      - {sent: [notify: ada left, notify: empty], order: any}
      - {at: "Sat 12:00", report: {ada: on}}
      - {sent: [notify: ada arrived, notify: occupied, notify: welcome back], order: any}

  - name: the grace time outlasts a restart
    with: {people: ada}
    given: {ada: on}
    steps:
      - report: {ada: off}
      - {at: "12:03", restart: {down: 2m}}
      - {at: "12:09", expect: occupied}
      - {at: "12:10", expect: away}

  - name: somebody who is back by the end of an outage has never left
    house: *house
    given: {ada: on, ben: off}
    steps:
      - report: {ada: off}
      - {at: "12:03", restart: {down: 2h, given: {ada: on}}}
      - {at: "18:00", sent: []}

  - name: loading, restarting and renaming announce nothing
    house: *house
    given: {ada: off, ben: off}
    steps:
      - expect: family.away
      - restart: {down: 1h}
      - reload: {edit: {"leave_after: 10m": "leave_after: 1m"}}
      - reload: {edit: {family: folk}}
      - {at: "18:00", expect: folk.away}
      - sent: []

  - name: adding and removing people announces nothing
    house: *house
    given: {ada: off, ben: off, cleo: on}
    steps:
      - reload: {edit: {"[ada, ben]": "[ada, cleo]"}}
      - expect: {family.at_home: [cleo], family.occupied: true}
      - reload: {edit: {"[ada, cleo]": "[ada]"}}
      - {at: "18:00", expect: family.away}
      - sent: []

  - name: somebody who came in while off the list has not just arrived
    house: *house
    given: {ada: on, ben: off}
    steps:
      - reload: {edit: {"[ada, ben]": "[ada]"}}
      - report: {ben: on}
      - {at: "13:00", reload: {edit: {"[ada]": "[ada, ben]"}}}
      - expect: {family.at_home: [ada, ben]}
      - sent: []

  - name: an arrival unlocks the door, but not one that is learnt of after an outage
    house: |
      adapters: {hub: {type: simulated}}
      devices: {ada: hub>ada, front: {id: hub>front, class: lock}}
      packs:
        family: {use: home/presence, with: {people: ada}}
      rules:
        let_in: {on: {event: family.first_arrived}, then: [turn_off: front]}
    given: {ada: off, front: on}
    steps:
      - {at: "12:30", report: {ada: on}}
      - sent: [front: off]
      - report: {ada: off, front: on}
      - {at: "13:00", restart: {down: 5h, given: {ada: on}}}
      - alert: held back
      - sent: []

  - name: a tracker may speak in words
    with: {people: ada}
    given: {ada: home}
    steps:
      - expect: occupied
      - report: {ada: not_home}
      - {at: "12:10", expect: away}

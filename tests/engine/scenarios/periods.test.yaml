# `cheapest` and `during` in a running house.
x-boiler: &boiler |
  adapters: {hub: {type: simulated}}
  devices: {tariff: hub>tariff, boiler: hub>boiler}
  variables: {plan: {expr: 'cheapest(tariff.prices, "2h")'}}
  rules:
    heat: {when: during(plan), then: [turn_on: boiler], reset: [turn_off: boiler]}
x-prices: &prices
  boiler: off
  tariff:
    state: 1
    prices:
      - {start: "2027-01-13T12:00Z", price: 30}
      - {start: "2027-01-13T13:00Z", price: 10}
      - {start: "2027-01-13T14:00Z", price: 25}
      - {start: "2027-01-13T15:00Z", price: -2}
      - {start: "2027-01-13T16:00Z", price: 20}
x-visit: &visit |
  adapters: {hub: {type: simulated}}
  devices: {front: {id: hub>front, class: lock}}
  constants: {visit: {start: "2027-01-13 13:00", end: "2027-01-13 18:00"}}
  rules:
    admit: {when: during(visit), then: [turn_off: front]}

scenarios:
  - name: a load runs in the cheapest hours, across restarts and reloads
    house: *boiler
    given: *prices
    steps:
      - {at: "12:30", restart: 1m}
      - {at: "13:30", restart: 1m}
      - {at: "14:30", reload: {}}
      - at: "23:00"
        sent:
          [{boiler: on, at: "13:00"}, {boiler: off, at: "14:00"}, {boiler: on, at: "15:00"}, {boiler: off, at: "16:00"}]

  - name: in one piece, it takes the best stretch
    house: *boiler
    given: *prices
    steps:
      - reload: {edit: {'"2h"': '"90m", {together: true}'}}
      - {at: "23:00", sent: [{boiler: on, at: "15:00"}, {boiler: off, at: "16:30"}]}

  - name: a period that passes in an outage is not made up for, and one that ends in it is ended
    house: *boiler
    given: *prices
    steps:
      - restart: {until: "14:30"}
      - {at: "15:30", restart: 2h}
      - {at: "23:00", sent: [{boiler: on, at: "15:00"}, {boiler: off, at: "17:30"}]}

  - name: new prices move the plan at once
    house: *boiler
    given: *prices
    steps:
      - at: "13:30"
        report:
          {tariff: {prices: [{start: "2027-01-13T13:00Z", end: "2027-01-13T20:00Z", price: 9}, {start: "2027-01-13T20:00Z", price: 1}]}}
      - at: "23:00"
        sent: [boiler: on, {boiler: off, at: "13:30"}, {boiler: on, at: "20:00"}, {boiler: off, at: "22:00"}]

  - name: without prices, nothing is known and nothing runs
    house: *boiler
    given: {boiler: off, tariff: 1}
    steps:
      - expect: {plan: unknown, during(plan): unknown}
      - report: {tariff: {prices: []}}
      - expect: {plan: unknown}
      - {at: "23:00", sent: []}

  - name: periods follow the wall clock when it is set
    house: *boiler
    given: *prices
    steps:
      - clock: +90m
      - {at: "14:30", clock: -20m}
      - at: "23:00"
        sent:
          [{boiler: on, at: "13:30"}, {boiler: off, at: "14:00"}, {boiler: on, at: "15:00"}, {boiler: off, at: "16:00"}]

  - name: nothing runs by a clock that is not set
    house: *boiler
    given: *prices
    steps:
      - restart: {down: 90m, clock: "1970-01-01 00:00"}
      - advance: 30s
      - expect: {during(plan): unknown}
      - sent: []
      - clock: "2027-01-13 13:30:30"
      - alert: the clock has not been set
      - sent: [boiler: on]
      - {at: "14:30", sent: [{boiler: off, at: "14:00"}]}

  - name: the hour that occurs twice has two prices
    house: *boiler
    timezone: Europe/Berlin
    start: 2027-10-31 00:00
    given:
      boiler: off
      tariff:
        state: 1
        prices:
          - {start: "2027-10-31T01:00+02:00", price: 9}
          - {start: "2027-10-31T02:00+02:00", price: 8}
          - {start: "2027-10-31T02:00+01:00", price: 1}
          - {start: "2027-10-31T03:00+01:00", price: 2}
    steps:
      - {at: "12:00", sent: [{boiler: on, at: "2027-10-31 02:00 +01:00"}, {boiler: off, at: "04:00"}]}

  - name: a period that begins on time may unlock
    house: *visit
    given: {front: on}
    steps:
      - {at: "14:00", sent: [{front: off, at: "13:00"}]}

  - name: a period that began in a power cut does not unlock
    house: *visit
    given: {front: on}
    steps:
      - restart: 4h
      - sent: []
      - alert: held back

  - name: a period into which the clock is set does not unlock
    house: *visit
    given: {front: on}
    steps:
      - clock: +4h
      - sent: []
      - alert: held back

  - name: during wakes a wait, a keep, an event and a total
    house: |
      switches: {pump: {}}
      constants: {slot: [{start: "2027-01-13 13:00", end: "2027-01-13 13:20"}]}
      variables: {minutes: {time_in: during(slot), over: 1d, per: 1m}}
      keep: {pump: [{when: during(slot), state: on}, {state: off}]}
      rules:
        await: {on: {event: go}, then: [wait: during(slot), notify: begun]}
        over: {on: {becomes: not during(slot)}, then: [notify: over]}
    steps:
      - emit: go
      - restart: 1m
      - {at: "13:00", expect: pump}
      - {at: "13:20", expect: not pump}
      - {at: "14:00", expect: {minutes: 20}}
      - sent: [{notify: begun, at: "13:00"}, {notify: over, at: "13:20"}]

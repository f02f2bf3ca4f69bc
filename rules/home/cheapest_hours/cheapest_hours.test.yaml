# In most of these the window is the night from Wednesday to Thursday, and the cheapest hours begin at 23:00 and 02:00.
scenarios:
  - name: it runs in the two cheapest hours, though the prices are replaced at midnight
    with: &night {run_for: 2h, from: "22:00", to: "06:00"}
    given: &priced
      load: off
      prices:
        state: 30
        raw:
          today: &wednesday
            - {start: "2027-01-13 00:00", end: "2027-01-13 22:00", price: 1}
            - {start: "2027-01-13 22:00", end: "2027-01-13 23:00", price: 30}
            - {start: "2027-01-13 23:00", end: "2027-01-14 00:00", price: 10}
          tomorrow: &thursday
            - {start: "2027-01-14 00:00", end: "2027-01-14 02:00", price: 25}
            - {start: "2027-01-14 02:00", end: "2027-01-14 03:00", price: 12}
            - {start: "2027-01-14 03:00", end: "2027-01-14 04:00", price: 14}
            - {start: "2027-01-14 04:00", end: "2027-01-15 00:00", price: 40}
    steps:
      - expect: [priced, len(plan) == 2, "plan[0].price == 10"]
      - {at: "Thu 00:00", report: {prices: {raw: {today: *wednesday, tomorrow: []}}}}
      - {at: "Thu 00:01", report: {prices: {raw: {today: *thursday, tomorrow: []}}}}
      - at: Thu 12:00
        sent: &as_planned
          - {load: on, at: "2027-01-13 23:00"}
          - {load: off, at: "2027-01-14 00:00"}
          - {load: on, at: "2027-01-14 02:00"}
          - {load: off, at: "2027-01-14 03:00"}

  - name: together, it runs in one stretch that new prices do not break
    with: {run_for: 2h, from: "22:00", to: "06:00", together: true}
    given: *priced
    steps:
      - at: Thu 02:30
        report:
          prices:
            raw:
              today: &corrected
                - {start: "2027-01-14 00:00", end: "2027-01-14 04:00", price: 50}
                - {start: "2027-01-14 04:00", end: "2027-01-15 00:00", price: -5}
              tomorrow: []
      - {at: "Thu 12:00", sent: [{load: on, at: "02:00"}, {load: off, at: "04:00"}]}

  - name: corrected prices move only the time that is left
    with: *night
    given: *priced
    steps:
      - {at: "Thu 01:00", sent: [load: on, load: off]}
      - {at: "Thu 02:30", report: {prices: {raw: {today: *corrected, tomorrow: []}}}}
      - at: Thu 12:00
        sent: [{load: on, at: "02:00"}, {load: off, at: "02:30"}, {load: on, at: "04:00"}, {load: off, at: "04:30"}]

  - name: cheaper prices after the run add no second one
    with: *night
    given: *priced
    steps:
      - {at: "Thu 03:30", report: {prices: {raw: {today: *corrected, tomorrow: []}}}}
      - {at: "Thu 12:00", sent: *as_planned}

  - name: the plan outlasts the sensor and a restart
    with: *night
    given: *priced
    steps:
      - {at: "20:00", report: {prices: unavailable}}
      - {at: "23:30", restart: {down: 5m}}
      - {at: "Thu 12:00", sent: *as_planned}

  - name: prices that come late are waited for
    with: *night
    given: {load: off, prices: {state: 30, raw: {today: *wednesday, tomorrow: []}}}
    steps:
      - {at: "Thu 01:00", expect: not priced}
      - report: {prices: {raw: {today: *thursday, tomorrow: []}}}
      - {at: "Thu 12:00", sent: [{load: on, at: "02:00"}, {load: off, at: "04:00"}]}

  - name: with no prices it runs at the end of each window, and says so
    with: *night
    given: {load: off}
    steps:
      - at: Thu 12:00
        sent: &last_hours
          - {load: on, at: "04:00"}
          - {notify: "There are no prices, so load runs until 06:00.", at: "04:00"}
          - {load: off, at: "06:00"}
      - {at: "Fri 12:00", sent: *last_hours}

  - name: old prices are no prices
    with: *night
    given: *priced
    steps:
      - {at: "Thu 12:00", sent: *as_planned}
      - {at: "Fri 12:00", sent: *last_hours}

  - name: neither a list of bare numbers nor an hour with no price counts as free
    with: *night
    given:
      load: off
      prices:
        state: 30
        raw:
          today: [1, 2, 3]
          raw_today: *wednesday
          raw_tomorrow: [{start: "2027-01-14 00:00", end: "2027-01-15 00:00", value: null}]
    steps:
      - {at: "Thu 12:00", sent: *last_hours}

  - name: with stay_off, it does not run without prices
    with: {run_for: 2h, from: "22:00", to: "06:00", without_prices: stay_off}
    given: {load: off}
    steps:
      - {at: "Fri 12:00", sent: []}

  - name: hours that were missed in an outage are made up in the cheapest that are left
    with: *night
    given: *priced
    steps:
      - {at: "22:30", restart: {until: "Thu 01:00"}}
      - {at: "Thu 12:00", sent: [{load: on, at: "02:00"}, {load: off, at: "04:00"}]}

  - name: a load that ran on through an outage goes off at once, and has had its time
    with: *night
    given: *priced
    steps:
      - {at: "23:30", sent: [load: on]}
      - restart: {until: "Thu 02:15"}
      - {at: "Thu 12:00", sent: [{load: off, at: "02:15"}]}

  - name: a plug that is off after a power cut goes on again
    with: *night
    given: *priced
    steps:
      - {at: "23:10", restart: {down: 10m, given: {load: off}}}
      - {at: "23:30", report: {load: unavailable}}
      - {at: "23:40", report: {load: off}}
      - {at: "23:50", sent: [{load: on, at: "23:00"}, {load: on, at: "23:20"}, {load: on, at: "23:40"}]}
      - expect: not skip

  - name: a load that is out of reach at its time starts when it is back
    with: *night
    given: *priced
    steps:
      - {at: "22:00", report: {load: unavailable}}
      - {at: "23:30", report: {load: off}}
      - {at: "Thu 00:30", sent: [{load: on, at: "2027-01-13 23:30"}, {load: off, at: "00:00"}]}
      - {at: "Thu 12:00", sent: [{load: on, at: "02:00"}, {load: off, at: "03:30"}]}

  - name: a load that is out of reach at the end goes off when it is back, and that time counts
    with: *night
    given: *priced
    steps:
      - {at: "23:30", report: {load: unavailable}}
      - {at: "Thu 00:30", alert: the command is owed}
      - report: {load: on}
      - sent: [load: on, load: off]
      - {at: "Thu 12:00", sent: [{load: on, at: "02:00"}, {load: off, at: "02:30"}]}

  - name: a slow relay gets no extra runs
    with: *night
    given: *priced
    steps:
      - devices: {load: 3s}
      - {at: "Thu 01:00", sent: [load: on, load: off]}
      - {at: "Thu 12:00", sent: [{load: on, at: "02:00"}, {load: off, at: "02:59:57"}]}

  - name: switching the load off by hand skips the rest of that window only
    with: *night
    given: *priced
    steps:
      - {at: "23:10", report: {load: off}}
      - sent: [load: on]
      - {at: "Thu 01:00", restart: {down: 1m}}
      - {at: "Thu 12:00", sent: []}
      - {at: "Fri 12:00", sent: *last_hours}

  - name: skip ends a run, and without it the rest is made up
    with: *night
    given: *priced
    steps:
      - {at: "23:30", set: {skip: on}}
      - sent: [load: on, load: off]
      - {at: "Thu 01:00", set: {skip: off}}
      - {at: "Thu 12:00", sent: [{load: on, at: "02:00"}, {load: off, at: "03:30"}]}

  - name: a load that a person has turned on is left on, and its time counts
    with: *night
    given: *priced
    steps:
      - {at: "22:45", report: {load: on}}
      - {at: "Thu 00:15", report: {load: off}}
      - {at: "Thu 12:00", sent: [{load: on, at: "02:00"}, {load: off, at: "02:30"}]}

  - name: only_if pauses the load, and the run still ends with the window
    with: {run_for: 2h, from: "22:00", to: "06:00", only_if: plugged_in}
    given: {load: off, plugged_in: off, prices: {state: 30, raw: {today: *wednesday, tomorrow: *thursday}}}
    steps:
      - {at: "Thu 05:00", report: {plugged_in: on}}
      - {at: "Thu 12:00", sent: [{load: on, at: "05:00"}, {load: off, at: "06:00"}]}

  - name: a window that is open when the pack is first loaded is left out
    start: 2027-01-13 23:15
    with: *night
    given: *priced
    steps:
      - {at: "Thu 12:00", sent: []}
      - {at: "Fri 12:00", sent: *last_hours}

  - name: edits count the time that has been run
    house: &house |
      adapters: {hub: {type: simulated}}
      devices: {load: hub>load, other: hub>other, prices: hub>prices}
      packs:
        water: {use: home/cheapest_hours, with: {load: load, prices: prices, run_for: 2h, from: "22:00", to: "06:00"}}
    given: *priced
    steps:
      - {at: "23:10", reload: {edit: {"water:": "boiler:"}}}
      - {at: "23:20", reload: {edit: {'"06:00"': '"07:00"'}}}
      - {at: "23:30", reload: {edit: {"2h": "20m"}}}
      - sent: [{load: on, at: "23:00"}, {load: off, at: "23:30"}]
      - {at: "Thu 01:00", reload: {edit: {"20m": "1h"}}}
      - {at: "Thu 12:00", sent: [{load: on, at: "02:00"}, {load: off, at: "02:30"}]}
      - {reload: {edit: {"1h": "10h"}}, refused: run_for must fit}
      - {reload: {edit: {'"22:00"': '"21:00 + 5m"'}}, refused: must be clock times}

  - name: removing the pack during a run turns the load off
    house: *house
    given: *priced
    steps:
      - {at: "23:30", reload: {edit: {"  water:": "  # water:", "packs:": "packs: {}"}}}
      - alert: a run of water.run was cancelled
      - {at: "Thu 12:00", sent: [load: on, {load: off, at: "2027-01-13 23:30"}]}

  - name: naming another load during a run leaves neither on
    house: *house
    given: {load: off, other: off, prices: {state: 30, raw: {today: *wednesday, tomorrow: *thursday}}}
    steps:
      - {at: "23:30", reload: {edit: {"load: load": "load: other"}}}
      - {at: "Thu 00:30", expect: {load: off, other: off}}

  - name: disabling the rule during a run turns the load off
    with: *night
    given: *priced
    steps:
      - {at: "23:30", rule: {run: disable}}
      - {at: "Thu 12:00", sent: [load: on, load: off]}

  - name: each whole day has its own hours, from two sensors
    start: 2027-01-12 18:00
    with: {run_for: 1h, more_prices: next_day}
    given:
      load: off
      prices: {state: 1, raw: {rates: []}}
      next_day: {state: 1, raw: {rates: *wednesday}}
    steps:
      - {at: "Wed 12:00", sent: [{load: on, at: "00:00"}, {load: off, at: "01:00"}]}
      - report: {prices: {raw: {rates: *wednesday}}, next_day: {raw: {rates: *thursday}}}
      - {at: "Thu 12:00", sent: [{load: on, at: "02:00"}, {load: off, at: "03:00"}]}

  - name: a variable can hold the prices, by the quarter of an hour
    house: |
      adapters: {hub: {type: simulated}}
      devices: {load: hub>load}
      variables: {tariff: {initial: []}}
      packs:
        pump: {use: home/cheapest_hours, with: {load: load, prices: tariff, run_for: 20m, from: "13:00", to: "14:00"}}
    given: {load: off}
    steps:
      - set:
          tariff:
            - {startsAt: "2027-01-13T13:00:00Z", total: 0.31}
            - {startsAt: "2027-01-13T13:15:00Z", total: 0.12}
            - {startsAt: "2027-01-13T13:30:00Z", total: 0.18}
            - {startsAt: "2027-01-13T13:45:00Z", total: 0.29}
      - {at: "15:00", sent: [{load: on, at: "13:15"}, {load: off, at: "13:35"}]}

  - name: on the night that the clocks go forward, two hours are two hours
    start: 2027-03-27 12:00
    timezone: Europe/Berlin
    with: {run_for: 2h, from: "22:00", to: "04:00"}
    given: {load: off}
    steps:
      - at: 2027-03-28 12:00
        sent:
          - {load: on, at: "01:00"}
          - notify: There are no prices, so load runs until 04:00.
          - {load: off, at: "04:00"}

  - name: an outage over several windows adds no runs
    with: *night
    given: *priced
    steps:
      - {at: "23:30", restart: {until: "Sat 12:00"}}
      - {at: "Sat 13:00", sent: [load: on, {load: off, at: "2027-01-16 12:00"}]}
      - {at: "Sun 12:00", sent: *last_hours}

  - name: a clock that is set forward past the window ends the run
    with: *night
    given: *priced
    steps:
      - {at: "23:30", clock: +12h}
      - {at: "Thu 13:00", sent: [load: on, {load: off, at: "11:30"}]}

  - name: prices that cannot be read raise an alert, and the plan stands
    with: *night
    given: *priced
    steps:
      - {at: "20:00", report: {prices: {raw: {today: [{start: soon, price: 1}]}}}}
      - alert: needs a date and time
      - {at: "Thu 12:00", sent: *as_planned}

  - name: a load that has never said how it is, is run
    with: *night
    given: {load: unknown}
    steps:
      - {at: "Thu 12:00", sent: *last_hours}

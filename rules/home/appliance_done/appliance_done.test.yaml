scenarios:
  - name: one message for one wash, despite a soak, a dropout and a restart
    start: 2027-01-13 08:00
    with: {power: washer}
    given: {washer: 1}
    steps:
      - {at: "09:00", report: {washer: 40}}
      - {at: "09:01", report: {washer: 1}}
      - {at: "10:00", report: {washer: 2000}}
      - {at: "10:02", expect: running}
      - {at: "10:30", report: {washer: 3}}
      - {at: "10:34", report: {washer: 400}}
      - {at: "10:40", report: {washer: unavailable}}
      - {at: "10:50", report: {washer: 350}}
      - {at: "11:00", report: {washer: 2}}
      - {at: "11:01", restart: {until: "11:02"}}
      - {at: "11:03", report: {washer: 3}}
      - {at: "11:20", report: {washer: unavailable}}
      - {at: "11:21", report: {washer: 3}}
      - {at: "11:30", sent: [{notify: washer is done., at: "11:05"}]}
      - expect: not running

  - name: an unavailable meter voids either count
    given: {power: 100}
    steps:
      - {at: "12:01", report: {power: unavailable}}
      - {at: "12:05", report: {power: 100}}
      - {at: "12:06", expect: not running}
      - {at: "12:10", report: {power: 1}}
      - {at: "12:14", report: {power: unavailable}}
      - {at: "12:20", report: {power: 1}}
      - {at: "13:00", sent: [{notify: power is done., at: "12:25"}]}

  - name: a run that ended in an outage is still announced
    given: {power: 500}
    steps:
      - {at: "12:10", restart: {until: "14:00", given: {power: 0}}}
      - {at: "15:00", sent: [{notify: power is done., at: "14:05"}]}

  - name: other limits and another message, twice in a row
    with: {message: Empty the dryer., running_above: 100, running_for: 10s, idle_below: 50, idle_for: 1m}
    given: {power: 100}
    steps:
      - {at: "12:10", expect: not running}
      - repeat:
          times: 2
          steps:
            - report: {power: 101}
            - advance: 10s
            - report: {power: 50}
            - advance: 10m
            - sent: []
            - report: {power: 49}
            - advance: 1m
            - sent: [notify: Empty the dryer.]

  - name: the message goes to the chosen notifier, and the house hears of it
    house: |
      adapters: {hub: {type: simulated}}
      devices: {meter: hub>meter}
      variables: {washes: {initial: 0}}
      packs:
        washer: {use: home/appliance_done, with: {power: meter, notify: hub>phone}}
      rules:
        tally: {on: {event: washer.done}, then: [script: washes += 1]}
    given: {meter: 500}
    steps:
      - {at: "12:10", report: {meter: 0}}
      - {at: "12:15", sent: [notify: {message: meter is done., to: [hub>phone]}]}
      - expect: {washes: 1}

scenarios:
  - name: zones take turns through an outage, until rain or a stuck valve ends the run
    start: 2027-07-14 04:00
    with: {valves: [lawn, beds, hedge], durations: [10m, 15m, 5m], rain: rain}
    given: {lawn: off, beds: off, hedge: off, rain: off}
    steps:
      - {at: "05:04", press: start}
      - {at: "05:08", restart: {until: "05:13"}}
      - {at: "05:31", report: {rain: on}}
      - {at: "12:00", report: {rain: off}}
      - sent:
          - {lawn: on, at: "05:00:00"}
          - {lawn: off, at: "05:13:00"}
          - {beds: on, at: "05:13:30"}
          - {beds: off, at: "05:28:30"}
          - {hedge: on, at: "05:29:00"}
          - {hedge: off, at: "05:31:00"}
      - {at: Thu 05:05, devices: {lawn: deaf}}
      - {at: "05:20", report: {lawn: off}}
      - at: "06:00"
        sent:
          - {lawn: on, at: "05:00"}
          - {lawn: off, at: "05:10"}
          - {lawn: off, at: "05:10:45"}
          - {notify: "lawn has not closed, and water may be running.", at: "05:11"}
          - {lawn: off, at: "05:12"}
          - {lawn: off, at: "05:14:15"}
          - {lawn: off, at: "05:18:30"}
      - alert: lawn did not confirm
      - expect: {running: false, unclosed: []}

  - name: the gap is counted from a slow valve's report
    with: {valves: [lawn, beds], durations: 2m, gap: 5s, buttons: remote}
    given: {lawn: off, beds: off, remote: idle}
    steps:
      - devices: {lawn: 10s}
      - press: remote
      - at: "13:00"
        sent:
          - {lawn: on, at: "12:00:00"}
          - {lawn: off, at: "12:02:00"}
          - {beds: on, at: "12:02:15"}
          - {beds: off, at: "12:04:15"}

  - name: a valve that drops out while open is closed when it is back, even after a restart
    with: {valves: [lawn, beds]}
    given: {lawn: off, beds: off}
    steps:
      - press: start
      - {at: "12:05", report: {lawn: unavailable}}
      - {at: "12:20", restart: {down: 1m}}
      - {at: "12:30", press: start}
      - {at: "12:40", report: {lawn: on}}
      - at: "13:00"
        sent:
          - lawn: on
          - {notify: "lawn has not closed, and water may be running.", at: "12:11"}
          - {notify: "Watering has stopped, since lawn is not closed.", at: "12:30"}
          - {lawn: off, at: "12:40"}

  - name: a stuck valve is told again
    with: {valves: lawn}
    given: {lawn: off}
    steps:
      - press: start
      - devices: {lawn: deaf}
      - {at: "12:20", devices: {lawn: obedient}}
      - at: "13:00"
        sent:
          - lawn: on
          - {lawn: off, at: "12:10"}
          - {lawn: off, at: "12:10:45"}
          - notify: "lawn has not closed, and water may be running."
          - {lawn: off, at: "12:12"}
          - {lawn: off, at: "12:14:15"}
          - {lawn: off, at: "12:18:30"}
          - {lawn: off, at: "12:25"}
      - alert: lawn did not confirm

  - name: a valve that is out of reach is skipped
    with: {valves: [lawn, beds]}
    given: {beds: off}
    steps:
      - press: start
      - {at: "13:00", sent: [notify: "lawn is out of reach, and was skipped.", beds: on, {beds: off, at: "12:10"}]}

  - name: closing a valve by hand moves on, and `stop` ends the run
    with: {valves: [lawn, beds, hedge]}
    given: {lawn: off, beds: off, hedge: off}
    steps:
      - press: start
      - {at: "12:02", report: {lawn: off}}
      - {at: "12:04", press: stop}
      - {at: "13:00", sent: [lawn: on, {beds: on, at: "12:02:30"}, {beds: off, at: "12:04"}]}

  - name: a valve opened by hand blocks a run, and is closed in the end
    with: {valves: [lawn, beds], max_open: 1h}
    given: {lawn: off, beds: off}
    steps:
      - report: {beds: on}
      - press: start
      - at: "14:00"
        sent:
          - notify: Watering has stopped, since beds is not closed.
          - {notify: "beds has been open for 1h, and is being closed.", at: "13:00"}
          - {beds: off, at: "13:00"}

  - name: the schedule heeds days, rain and only_if, but not a lost rain sensor
    start: 2027-07-12 00:00
    with: {valves: lawn, at: "21:00", days: [mon, wed, fri], rain: rain, only_if: summer}
    given: {lawn: off, rain: on, summer: on}
    steps:
      - {at: Tue 12:00, report: {rain: unavailable}}
      - {at: Thu 12:00, report: {summer: off}}
      - {at: Sat 12:00, sent: [{lawn: on, at: Wed 21:00}, {lawn: off, at: Wed 21:10}]}
      - press: start
      - sent: [lawn: on]

  - name: editing the pack's parameters in a run lets it end as it would have
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lawn: hub>lawn}
      packs:
        garden: {use: home/irrigation, with: {valves: lawn, durations: 20m}}
    given: {lawn: off}
    steps:
      - press: garden.start
      - {at: "12:05", reload: {edit: {"durations: 20m": "durations: 30m"}}}
      - {at: "12:40", sent: [lawn: on, {lawn: off, at: "12:20"}]}
      - expect: {lawn: off, garden.running: false, garden.unclosed: []}
      - {reload: {edit: {"durations: 30m": "durations: [5m, 5m]"}}, refused: one duration for each valve}
      - {reload: {edit: {"durations: 30m": "durations: 3h"}}, refused: shorter than max_open}

  - name: rain that began in an outage ends the run
    with: {valves: [lawn, beds], rain: rain}
    given: {lawn: off, beds: off, rain: off}
    steps:
      - press: start
      - restart: {down: 5m, given: {rain: on}}
      - {at: "13:00", sent: [lawn: on, {lawn: off, at: "12:05"}]}

  - name: rain that is known only from a retained message ends the run too
    with: {valves: [lawn, beds], rain: rain}
    given: {lawn: off, beds: off, rain: off}
    steps:
      - press: start
      - {at: "12:05", retained: {rain: on}}
      - {at: "13:00", sent: [lawn: on, {lawn: off, at: "12:05"}]}

scenarios:
  - name: presses under 0.4 s apart pair up, and each belongs to one pair at most
    start: 2027-01-13 17:00
    given: {lamp: off, fan: off}
    steps:
      - {at: 20:00:00.0, press: button}
      - {at: 20:00:05.0, sent: [{at: 20:00:00.4, lamp: on}]}

      - {at: 20:00:05.0, press: button}
      - {at: 20:00:05.3, press: button}
      - {at: 20:00:10.0, sent: [{at: 20:00:05.3, fan: on}]}

      # Three are a double and a single.
      - {at: 20:00:10.0, press: button}
      - {at: 20:00:10.2, press: button}
      - {at: 20:00:10.5, press: button}
      - {at: 20:00:20.0, sent: [{at: 20:00:10.2, fan: off}, {at: 20:00:10.9, lamp: off}]}

      # Exactly 0.4 s apart, they are two singles.
      - {at: 20:00:20.0, press: button}
      - {at: 20:00:20.4, press: button}
      - {at: 20:00:30.0, sent: [{at: 20:00:20.4, lamp: on}, {at: 20:00:20.8, lamp: off}]}

      # Four are two doubles.
      - {at: 20:00:30.0, press: button}
      - {at: 20:00:30.1, press: button}
      - {at: 20:00:30.2, press: button}
      - {at: 20:00:30.3, press: button}
      - {at: 20:01:00.0, sent: [{at: 20:00:30.1, fan: on}, {at: 20:00:30.3, fan: off}]}

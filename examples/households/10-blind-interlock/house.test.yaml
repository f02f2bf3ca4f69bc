scenarios:
  - name: one relay goes on only a second after the other has reported off
    start: 2027-01-13 05:00
    given: {up: off, down: off}
    steps:
      - {at: 08:00:00.0, set: {blind: down}}
      - sent: [{at: 08:00:00.0, down: on}]

      # The down relay takes two seconds, this once.
      - devices: {down: deaf}
      - {at: 08:00:10.0, set: {blind: up}}
      - {at: 08:00:12.0, report: {down: off}}
      - devices: {down: obedient}
      - {at: 08:00:20.0, set: {blind: up}}
      - at: 08:00:43.0
        sent:
          - {at: 08:00:10.0, down: off}
          - {at: 08:00:13.0, up: on}
          - {at: 08:00:43.0, up: off}

      # Stopped during the pause.
      - {at: 08:00:43.4, set: {blind: down}}
      - {at: 08:00:43.8, set: {blind: stop}}
      - {at: 08:05:00.0, sent: []}

      - report: {down: unavailable}
      - {at: 08:05:10.0, set: {blind: up}}
      - {at: 08:06:00.0, report: {down: off}}
      - {at: 08:07:00.0, set: {blind: up}}
      - sent:
          - {at: 08:05:10.0, notify: The blind refused to move.}
          - {at: 08:07:00.0, up: on}

  - name: stop works although the other relay is out of reach
    start: 2027-01-13 08:00
    given: {up: off, down: off}
    steps:
      - set: {blind: up}
      - {at: 08:00:05, report: {down: unavailable}}
      - {at: 08:00:10, set: {blind: stop}}
      - alert: down is unavailable
      - {at: 08:01:00, sent: [{at: 08:00:00, up: on}, {at: 08:00:10, up: off}]}

scenarios:
  - name: a night belongs to the day on which it begins
    start: 2027-01-15 00:00
    given: {lights: off}
    steps:
      # Still Thursday's night.
      - {at: Fri 00:30, restart: {until: 00:31}}
      - sent: []

      - {at: Sat 00:40, restart: {until: 01:00, given: {lights: off}}}
      - at: Sun 01:50
        sent:
          - {at: Fri 16:22, within: 2m, lights: on}
          - {at: Sat 01:00, lights: on}
          - {at: Sat 02:00, lights: off}
          - {at: Sat 16:23, within: 2m, lights: on}

      - restart: {until: 02:20, given: {lights: on}}
      - {at: Mon 00:00, sent: [{at: Sun 02:20, lights: off}]}

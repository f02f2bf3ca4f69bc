scenarios:
  - name: in spring, the missing 02:30 becomes 03:00
    start: 2027-03-27 00:00
    given: {valve: off}
    steps:
      - at: 2027-03-29 12:00
        sent:
          - {at: 2027-03-27 02:30 +01:00, valve: on}
          - {at: 2027-03-27 03:15 +01:00, valve: off}
          - {at: 2027-03-28 03:00 +02:00, valve: on}
          - {at: 2027-03-28 03:45 +02:00, valve: off}
          - {at: 2027-03-29 02:30 +02:00, valve: on}
          - {at: 2027-03-29 03:15 +02:00, valve: off}

  - name: in autumn, the second 02:30 is passed over, even after a restart
    start: 2027-10-31 00:00
    given: {valve: off}
    steps:
      - {at: 2027-10-31 02:20 +01:00, restart: {until: 2027-10-31 02:25 +01:00}}
      - at: 2027-11-01 12:00
        sent:
          - {at: 2027-10-31 02:30 +02:00, valve: on}
          - {at: 2027-10-31 02:15 +01:00, valve: off}
          - {at: 2027-11-01 02:30 +01:00, valve: on}
          - {at: 2027-11-01 03:15 +01:00, valve: off}

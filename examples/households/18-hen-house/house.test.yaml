scenarios:
  - name: the sun never rises
    start: 2027-01-05 00:00
    given: {lamp: off}
    steps:
      - advance: 24h
      - sent: [{at: 06:00, lamp: on}, {at: 22:00, lamp: off}]

  - name: a short day is lit at both ends
    start: 2027-02-15 00:00
    given: {lamp: off}
    steps:
      - advance: 24h
      - sent:
          - {at: 06:00, lamp: on}
          - {at: 08:16, within: 2m, lamp: off}
          - {at: 15:42, within: 2m, lamp: on}
          - {at: 22:00, lamp: off}

  - name: the sun is up before 06:00
    start: 2027-04-10 00:00
    given: {lamp: off}
    steps:
      - advance: 24h
      - sent: [{at: 20:26, within: 2m, lamp: on}, {at: 22:00, lamp: off}]

  - name: the sun is up before 06:00 and after 22:00
    start: 2027-05-10 00:00
    given: {lamp: off}
    steps:
      - advance: 24h
      - sent: []

  - name: the sun never sets
    start: 2027-06-21 00:00
    given: {lamp: off}
    steps:
      - advance: 24h
      - sent: []

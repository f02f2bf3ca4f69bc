scenarios:
  - name: one message for a wash with a soak, a dropout and a restart in it
    start: 2027-01-13 06:00
    given: {power: 1}
    steps:
      # Too short for a wash.
      - {at: 09:00, report: {power: 40}}
      - {at: 09:01, report: {power: 1}}

      - {at: 10:00, report: {power: 2000}}
      - {at: 10:30, report: {power: 3}}
      - {at: 10:34, report: {power: 400}}
      - {at: 10:40, report: {power: unavailable}}
      - {at: 10:50, report: {power: 350}}
      - sent: []

      # The five minutes run from 11:00, through the restart and the next low reading.
      - {at: 11:00, report: {power: 2}}
      - {at: 11:01, restart: {until: 11:02}}
      - {at: 11:03, report: {power: 3}}
      - {at: 11:20, sent: [{at: 11:05, notify: The washer is done.}]}

      - report: {power: unavailable}
      - {at: 11:21, report: {power: 3}}
      - {at: 11:30, sent: []}

  - name: a dropout voids the count of quiet minutes
    start: 2027-01-13 10:00
    given: {power: 2000}
    steps:
      - {at: 11:00, report: {power: 2}}
      - {at: 11:04, report: {power: unavailable}}
      - {at: 11:10, report: {power: 2}}
      - {at: 11:30, sent: [{at: 11:15, notify: The washer is done.}]}

scenarios:
  - name: a run survives an outage, and ends for rain or a stuck valve
    start: 2027-07-14 00:00
    given: {lawn: off, beds: off, hedge: off, rain: off}
    steps:
      - {at: Wed 05:04:00, press: water_now}
      - {at: Wed 05:08:00, restart: {until: 05:13:00}}
      - {at: Wed 05:31:00, report: {rain: on}}
      - {at: Wed 12:00:00, report: {rain: off}}
      - sent:
          - {at: Wed 05:00:00, lawn: on}
          - {at: Wed 05:13:00, lawn: off}
          - {at: Wed 05:13:30, beds: on}
          - {at: Wed 05:28:30, beds: off}
          - {at: Wed 05:29:00, hedge: on}
          - {at: Wed 05:31:00, hedge: off}

      - {at: Thu 05:09:59, devices: {lawn: deaf}}
      - {at: Thu 05:10:00, report: {lawn: on}}
      - {at: Thu 05:20:00, report: {lawn: off}}
      - at: Thu 06:00:00
        sent:
          - {at: Thu 05:00:00, lawn: on}
          - {at: Thu 05:10:00, lawn: off}
          - {at: Thu 05:11:00, notify: The lawn valve did not close.}
          - {at: Thu 05:11:30, lawn: off}
          - {at: Thu 05:13:30, lawn: off}
          - {at: Thu 05:16:30, lawn: off}
      - alert: the command is owed

  - name: the button starts a run, and rain between two zones keeps the next one shut
    start: 2027-07-14 18:00
    given: {lawn: off, beds: off, hedge: off, rain: off}
    steps:
      - press: water_now
      - {at: 18:10:15, report: {rain: on}}
      - {at: 19:00:00, sent: [{at: 18:00:00, lawn: on}, {at: 18:10:00, lawn: off}]}

  - name: no valve opens while another is out of reach, since that one might be open
    start: 2027-07-14 18:00
    given: {lawn: off, beds: off, hedge: unavailable, rain: off}
    steps:
      - press: water_now
      - {at: 19:00:00, sent: [{at: 18:00:00, notify: The lawn valve did not open.}]}

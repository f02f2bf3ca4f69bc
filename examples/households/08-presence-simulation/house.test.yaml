scenarios:
  - name: the evening's times survive restarts, and coming home drops them
    start: 2027-01-13 09:00
    given: {away: on, lamp: off}
    steps:
      # For three days, known times replace those drawn at noon.
      - {at: Wed 12:01, set: {lamp_on: "18:12", lamp_off: "22:47"}}
      - {at: Wed 18:05, restart: {until: 18:06}}
      - {at: Wed 22:40, restart: {until: 23:10}}
      - sent: [{at: Wed 18:12, lamp: on}, {at: Wed 23:10, lamp: off}]

      - {at: Thu 12:01, set: {lamp_on: "18:03", lamp_off: "22:31"}}
      - {at: Thu 20:00, set: {away: off}}
      - {at: Thu 23:30, report: {lamp: off}}
      - sent: [{at: Thu 18:03, lamp: on}]

      - {at: Fri 12:01, set: {lamp_on: "18:25", lamp_off: "22:55"}}
      - {at: Fri 19:00, set: {away: on}}
      - {at: Sat 00:00, sent: [{at: Fri 19:00, lamp: on}, {at: Fri 22:55, lamp: off}]}

      # Real draws: from 18:00 to 18:29, and from 22:30 to 22:59.
      - repeat:
          times: 30
          steps:
            - advance: 24h
            - sent:
                - {at: 18:14:30, within: 14m30s, lamp: on}
                - {at: 22:44:30, within: 14m30s, lamp: off}

  - name: the times differ from day to day
    start: 2027-01-13 09:00
    seed: 1
    given: {away: on, lamp: off}
    steps:
      - at: Sat 00:00
        sent:
          - {at: Wed 18:22, lamp: on}
          - {at: Wed 22:46, lamp: off}
          - {at: Thu 18:13, lamp: on}
          - {at: Thu 22:59, lamp: off}
          - {at: Fri 18:22, lamp: on}
          - {at: Fri 22:43, lamp: off}

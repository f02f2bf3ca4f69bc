scenarios:
  - name: the fade follows the alarm, rejoins after an outage and ends at a touch
    start: 2027-01-14 00:00
    given: {lamp: off}
    steps:
      - {at: Thu 06:00, set: {alarm_time: 06:40}}
      - at: Thu 06:27
        sent:
          - {at: Thu 06:22, lamp: {brightness: 10}}
          - {at: Thu 06:24, lamp: {brightness: 20}}
          - {at: Thu 06:26, lamp: {brightness: 30}}

      - restart: {until: Thu 06:33}
      - at: Thu 06:37
        sent:
          - {at: Thu 06:33, lamp: {brightness: 60}}
          - {at: Thu 06:34, lamp: {brightness: 70}}
          - {at: Thu 06:36, lamp: {brightness: 80}}

      - report: {lamp: off}
      - {at: Fri 06:00, sent: []}

      - at: Fri 07:00
        sent:
          - {at: Fri 06:22, lamp: {brightness: 10}}
          - {at: Fri 06:24, lamp: {brightness: 20}}
          - {at: Fri 06:26, lamp: {brightness: 30}}
          - {at: Fri 06:28, lamp: {brightness: 40}}
          - {at: Fri 06:30, lamp: {brightness: 50}}
          - {at: Fri 06:32, lamp: {brightness: 60}}
          - {at: Fri 06:34, lamp: {brightness: 70}}
          - {at: Fri 06:36, lamp: {brightness: 80}}
          - {at: Fri 06:38, lamp: {brightness: 90}}
          - {at: Fri 06:40, lamp: {brightness: 100}}

      - report: {lamp: off}
      - {at: Sat 07:00, sent: []}

  - name: a fade whose beginning fell in an outage is joined part way
    start: 2027-01-14 06:00
    given: {lamp: off}
    steps:
      - restart: {until: 06:57}
      - at: 08:00
        sent:
          - {at: 06:57, lamp: {brightness: 80}}
          - {at: 06:58, lamp: {brightness: 90}}
          - {at: 07:00, lamp: {brightness: 100}}

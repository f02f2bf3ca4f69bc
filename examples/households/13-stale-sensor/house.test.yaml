scenarios:
  - name: only live reports count, changed or not, and restarts lose no time
    start: 2027-01-13 09:50
    given: {freezer: -18.0}
    steps:
      - {at: 09:50, report: {freezer: -18.0}}
      - {at: 10:00, report: {freezer: -18.0}}
      - {at: 10:10, report: {freezer: -18.0}}
      - {at: 10:20, report: {freezer: -18.0}}
      - {at: 10:30, report: {freezer: -18.0}}
      - {at: 10:40, report: {freezer: -18.0}}
      - sent: []

      - {at: 10:50, restart: {until: 10:55, retained: {freezer: -18.0}}}
      - {at: 11:20, sent: [{at: 11:10, notify: The freezer has been silent since 10:40:00.}]}

      - restart: {until: 11:21, retained: {freezer: -18.0}}
      - {at: 12:00, report: {freezer: -18.0}}
      - sent: [{at: 12:00, notify: The freezer is reporting again.}]

      - {at: 12:29:59, report: {freezer: -17.5}}
      - {at: 13:00, sent: [{at: 12:59:59, notify: The freezer has been silent since 12:29:59.}]}

scenarios:
  - name: the list is sent once a week, late if need be, and only if there is something on it
    start: 2027-01-16 06:00
    given:
      lock: {battery: 100}
      remote: {battery: "9"}
      smoke: {battery: 20}
      valve: {battery: 19}
    steps:
      - at: 2027-01-18 12:00
        sent:
          - {at: 2027-01-16 09:00, notify: "Low: remote 9, valve 19. No reading: none."}

      - report: {hub>attic: {name: attic, battery: 19}}
      - {at: 12:01, report: {lock: unavailable}}
      - {at: 12:02, report: {smoke: {battery: 0}}}
      - {at: 2027-01-23 08:50, restart: {until: 09:40}}
      - sent:
          - at: 2027-01-23 09:40
            notify: "Low: smoke 0, remote 9, attic 19, valve 19. No reading: lock."

      # Sent already; then too late.
      - {at: 10:00, restart: {until: 10:01}}
      - {at: 2027-01-30 08:00, restart: {until: 13:00}}
      - sent: []

      - at: 2027-01-31 12:00
        report:
          lock: {battery: 100}
          remote: {battery: 100}
          smoke: {battery: 100}
          valve: {battery: 100}
          hub>attic: {battery: 100}
      - {at: 2027-02-06 09:00, sent: []}

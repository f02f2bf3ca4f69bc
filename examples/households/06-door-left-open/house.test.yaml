scenarios:
  - name: each door keeps its own rhythm through a reload, a dropout and an outage
    start: 2027-01-13 09:00
    given: {front: off, back: off}
    steps:
      - {at: 12:00, report: {front: on}}
      - {at: 12:03, report: {back: on}}
      - at: 12:04
        reload:
          edit: {"rules:\n": "rules:\n  another: {on: {at: 23:00}, then: [notify: Good night.]}\n"}
      - {at: 12:07, report: {back: off}}
      - {at: 12:09, report: {back: on}}
      - {at: 12:16, report: {back: off}}
      - sent:
          - {at: 12:05, notify: The front door has been open for 5 min.}
          - {at: 12:14, notify: The back door has been open for 5 min.}
          - {at: 12:15, notify: The front door has been open for 15 min.}
          - {at: 12:16, notify: The back door is closed.}

      # The reminders of 12:25 and 12:35 become one.
      - {at: 12:17, report: {front: unavailable}}
      - {at: 12:18, report: {front: on}}
      - {at: 12:20, restart: {until: 12:38}}
      - {at: 12:46, report: {front: off}}
      - at: 13:00
        sent:
          - {at: 12:38, notify: The front door has been open for 38 min.}
          - {at: 12:45, notify: The front door has been open for 45 min.}
          - {at: 12:46, notify: The front door is closed.}

scenarios:
  - name: each door keeps its own rhythm through a reload, a dropout and an outage
    with: {doors: [front, back]}
    given: {front: off, back: off}
    steps:
      - report: {front: on}
      - {at: "12:03", report: {back: on}}
      - {at: "12:04", reload: {}}
      - {at: "12:07", report: {back: off}}
      - {at: "12:09", report: {back: on}}
      - {at: "12:16", report: {back: off}}
      - {at: "12:17", report: {front: unavailable}}
      - {at: "12:18", report: {front: on}}
      - {at: "12:20", restart: {until: "12:38"}}
      - {at: "12:46", report: {front: off}}
      - at: "13:00"
        sent:
          - {notify: front has been open for 5 min., at: "12:05"}
          - {notify: back has been open for 5 min., at: "12:14"}
          - {notify: front has been open for 15 min., at: "12:15"}
          - {notify: back is closed., at: "12:16"}
          - {notify: front has been open for 38 min., at: "12:38"}
          - {notify: front has been open for 45 min., at: "12:45"}
          - {notify: front is closed., at: "12:46"}

  - name: an outage over the first reminder does not shift the rest
    with: {doors: front}
    given: {front: on}
    steps:
      - restart: {until: "12:19"}
      - at: "12:30"
        sent:
          - {notify: front has been open for 19 min., at: "12:19"}
          - {notify: front has been open for 25 min., at: "12:25"}

  - name: a door that closed in an outage is not said to be open
    with: {doors: front}
    given: {front: on}
    steps:
      - restart: {down: 1h, given: {front: off}}
      - {at: "14:00", sent: []}

  - name: a sensor that dies while open is given up on
    with: {doors: fridge, remind_after: 30s, repeat_every: 1m, max_reminders: 2, tell_closed: false}
    given: {fridge: on}
    steps:
      - report: {fridge: unavailable}
      - {at: "18:00", report: {fridge: off}}
      - sent:
          - {notify: fridge has been open for 30 s., at: "12:00:30"}
          - {notify: fridge has been open for 1 min., at: "12:01:30"}

  - name: only_if ends the reminders without calling the door closed
    with: {doors: patio, only_if: cold}
    given: {patio: on, cold: on}
    steps:
      - {at: "12:06", report: {cold: off}}
      - {at: "13:00", report: {patio: off}}
      - sent: [notify: patio has been open for 5 min.]

scenarios:
  - name: both rules judge the house as it was at the press, in either order
    start: 2027-01-13 07:00
    steps:
      - {at: 10:00:00, press: button}
      - expect: guests
      - {at: 10:00:05, press: button}
      - expect: not guests

      # The first rule moves to the end of the file.
      - at: 10:01:00
        reload:
          edit:
            "  guests_leave:\n    on: {reported: button}\n    if: guests\n    then: [turn_off: guests]\n": ""
            "[turn_on: guests]\n": |
              [turn_on: guests]
                guests_leave:
                  on: {reported: button}
                  if: guests
                  then: [turn_off: guests]
      - {at: 10:01:05, press: button}
      - expect: guests
      - {at: 10:01:10, press: button}
      - expect: not guests

      - {at: 10:02:00, set: {child_lock: on}}
      - {at: 10:03:00, press: button}
      - expect: not guests
      - at: 11:00:00
        repeat:
          times: 60
          steps: [press: button, expect: not guests, advance: 1m]

      - {at: 12:00:00, restart: {until: 12:01:00}}
      - {at: 12:06:00, expect: {guests: off, child_lock: on, guests.changed_at == time("10:01:10"): true}}
      - sent: []

scenarios:
  - name: late echoes are not people, and each touch buys half an hour
    start: 2027-01-13 15:00
    given: {lamp: off, motion: off, lux: 10}
    steps:
      - devices: {lamp: deaf}
      - {at: 18:00:00, report: {motion: on}}
      - sent: [{at: 18:00:00, lamp: on}]

      # The echo is late, and the lamp itself makes the hall bright.
      - {at: 18:00:08, report: {lamp: on}}
      - {at: 18:00:09, report: {lux: 120}}
      - {at: 18:00:30, report: {motion: off}}
      - {at: 18:02:00, report: {motion: on}}
      - {at: 18:02:20, report: {motion: off}}
      - {at: 18:04:22, report: {lamp: off}}
      - {at: 18:04:23, report: {lux: 10}}
      - sent: [{at: 18:04:20, lamp: off}]

      - {at: 18:10:00, report: {motion: on}}
      - sent: [{at: 18:10:00, lamp: on}]

      # An echo, then a person.
      - {at: 18:10:01, report: {lamp: on}}
      - {at: 18:10:03, report: {lamp: off}}
      - {at: 18:10:30, report: {motion: off}}
      - {at: 18:20:00, report: {motion: on}}
      - {at: 18:20:30, report: {motion: off}}
      - sent: []

      # A second touch starts the half hour again.
      - {at: 18:30:00, report: {lamp: on}}
      - {at: 19:00:00, sent: [{at: 19:00:00, lamp: off}]}

scenarios:
  - name: touches are passed on, and echoes never are
    start: 2027-01-13 16:00
    given: {downstairs: off, upstairs: off}
    steps:
      - devices: {upstairs: deaf}
      - {at: 19:00:00, report: {downstairs: on}}
      - {at: 19:00:02, report: {upstairs: on}}
      - sent: [{at: 19:00:00, upstairs: on}]

      - {at: 19:01:00, report: {upstairs: off}}
      - sent: [{at: 19:01:00, downstairs: off}]

      # On and off again before the first echo is back.
      - {at: 19:02:00, report: {downstairs: on}}
      - {at: 19:02:01, report: {downstairs: off}}
      - {at: 19:02:02, report: {upstairs: on}}
      - {at: 19:02:03, report: {upstairs: off}}
      - sent: [{at: 19:02:00, upstairs: on}, {at: 19:02:01, upstairs: off}]

      - {at: 19:05:00, report: {upstairs: unavailable}}
      - {at: 19:06:00, report: {downstairs: on}}
      - {at: 19:07:00, report: {upstairs: off}}
      - sent: [{at: 19:07:00, upstairs: on}]

      # The echo, and a person right behind it.
      - {at: 19:07:02, report: {upstairs: on}}
      - {at: 19:07:03, report: {upstairs: off}}
      - sent: [{at: 19:07:03, downstairs: off}]

scenarios:
  - name: the heater rests between switchings, but not when safety says off
    start: 2027-01-13 03:00
    given: {temperature: 20.0, heater: off, window: off}
    steps:
      - {at: 06:00, report: {temperature: 19.4}}
      - sent: [{at: 06:00, heater: on}]

      # Too warm, but too soon. The relay's dropout does not restart the rest.
      - {at: 06:04, report: {temperature: 20.6}}
      - {at: 06:06, report: {heater: unavailable}}
      - {at: 06:07, report: {heater: on}}
      - {at: 06:21, sent: [{at: 06:10, heater: off}]}

      - report: {temperature: 20.0}
      - {at: 06:22, report: {temperature: 19.5}}
      - {at: 06:25, report: {temperature: 19.0}}
      - sent: [{at: 06:25, heater: on}]

      - {at: 06:26:00, report: {window: on}}
      - {at: 06:26:30, report: {window: off}}
      - {at: 06:28, report: {window: on}}
      - {at: 06:32, report: {window: off}}
      - {at: 07:00, sent: [{at: 06:29, heater: off}, {at: 06:39, heater: on}]}

      - report: {temperature: unavailable}
      - {at: 07:30, report: {temperature: 19.0}}
      - sent: [{at: 07:05, heater: off}, {at: 07:30, heater: on}]

scenarios:
  - name: the fan rides out the band and a restart, and is cut off after 45 minutes
    start: 2027-01-13 03:00
    given: {bathroom: 48, hall: 45, fan: off}
    steps:
      - {at: 06:50, report: {hall: unavailable}}
      - {at: 06:55, report: {hall: 45}}
      - {at: 07:00, report: {bathroom: 60}}
      - {at: 07:01, report: {bathroom: 61}}
      - sent: [{at: 07:01, fan: on}]

      - {at: 07:02, report: {bathroom: 59}}
      - {at: 07:03, report: {bathroom: 61}}
      - {at: 07:04, report: {bathroom: 55}}
      - {at: 07:10, restart: {until: 07:12}}
      - {at: 07:15, report: {bathroom: 50}}
      - {at: 07:20, report: {bathroom: 49}}
      - sent: [{at: 07:20, fan: off}]

      - {at: 19:00, report: {bathroom: 80}}
      - {at: 19:50, report: {bathroom: 82}}
      - {at: 20:30, report: {bathroom: 49}}
      - sent: [{at: 19:00, fan: on}, {at: 19:45, fan: off}]

      - {at: 21:00, report: {bathroom: 70}}
      - sent: [{at: 21:00, fan: on}]

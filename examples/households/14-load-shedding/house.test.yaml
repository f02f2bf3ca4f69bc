scenarios:
  - name: loads go one at a time, and return only when they fit
    start: 2027-01-13 15:00
    given: {charger: on, water_heater: on, meter: 6200}
    steps:
      - {at: 18:00:00, report: {meter: 8200}}
      - {at: 18:00:05, report: {meter: 6200}}
      - sent: []

      - {at: 18:01:00, report: {meter: 11200}}
      - {at: 18:01:11, report: {meter: 7500}}
      - {at: 18:01:21, report: {meter: 5500}}
      - sent: [{at: 18:01:10, charger: off}, {at: 18:01:20, water_heater: off}]

      # A meter with no reading is not one that reads zero.
      - {at: 18:05:00, report: {meter: unavailable}}
      - {at: 18:08:00, report: {meter: 5500}}
      - {at: 18:10:00, report: {meter: 4500}}
      - {at: 18:11:01, report: {meter: 6500}}
      - sent: [{at: 18:11:00, water_heater: on}]

      - {at: 18:20:00, report: {meter: 2500}}
      - {at: 18:20:30, report: {meter: 3000}}
      - {at: 18:20:40, report: {meter: 2500}}
      - {at: 18:30:00, sent: [{at: 18:21:40, charger: on}]}

  - name: a load that somebody switches back on does not hold up the next
    start: 2027-01-13 18:00
    given: {charger: on, water_heater: on, meter: 12000}
    steps:
      - {at: 18:00:25, report: {meter: 6000}}
      - {at: 18:01:00, report: {water_heater: on}}
      - {at: 18:02:00, report: {meter: 1000}}
      - at: 18:10:00
        sent:
          - {at: 18:00:10, charger: off}
          - {at: 18:00:20, water_heater: off}
          - {at: 18:04:00, charger: on}

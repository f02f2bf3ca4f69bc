scenarios:
  - name: late echoes are no person, and a person is left in charge for half an hour
    start: 2027-01-13 17:00
    with: {lights: lamp, lux: lux}
    given: {motion: off, lamp: off, lux: 10}
    steps:
      - devices: {lamp: deaf}
      - {at: "18:00:00", report: {motion: on}}
      - {at: "18:00:08", report: {lamp: on}}
      - {at: "18:00:09", report: {lux: 120}}
      - {at: "18:00:30", report: {motion: off}}
      - {at: "18:02:00", report: {motion: on}}
      - {at: "18:02:20", report: {motion: off}}
      - {at: "18:04:22", report: {lamp: off}}
      - {at: "18:04:23", report: {lux: 10}}
      - sent: [{lamp: on, at: "18:00:00"}, {lamp: off, at: "18:04:20"}]
      - {at: "18:10:00", report: {motion: on}}
      - {at: "18:10:01", report: {lamp: on}}
      - {at: "18:10:03", report: {lamp: off}}
      - {at: "18:10:30", report: {motion: off}}
      - {at: "18:20:00", report: {motion: on}}
      - {at: "18:20:30", report: {motion: off}}
      - {at: "18:30:00", report: {lamp: on}}
      - {at: "19:00:01", sent: [{lamp: on, at: "18:10:00"}, {lamp: off, at: "19:00:00"}]}

  - name: daylight keeps the lamp off, but a lost light sensor does not
    with: {lights: lamp, lux: lux}
    given: {motion: off, lamp: off, lux: 30}
    steps:
      - report: {motion: on}
      - report: {motion: off, lux: unavailable}
      - sent: []
      - report: {motion: on}
      - sent: [lamp: on]

  - name: the count and a person's choice both outlast a restart
    with: {lights: lamp}
    given: {motion: off, lamp: off}
    steps:
      - report: {motion: on}
      - report: {motion: off}
      - restart: {down: 1m}
      - {at: "12:10", report: {lamp: on}}
      - restart: {down: 10m}
      - {at: "13:00", sent: [{lamp: on, at: "12:00"}, {lamp: off, at: "12:02"}, {lamp: off, at: "12:40"}]}

  - name: a sensor that dies while it sees motion does not keep the lamp on
    with: {lights: lamp}
    given: {motion: off, lamp: off}
    steps:
      - report: {motion: on}
      - {at: "12:05", report: {motion: unavailable}}
      - {at: "13:00", sent: [lamp: on, {lamp: off, at: "12:07"}]}

  - name: a lamp that was out of reach goes off when it is back
    with: {lights: lamp}
    given: {motion: off, lamp: off}
    steps:
      - report: {motion: on}
      - report: {motion: off}
      - {at: "12:01", report: {lamp: unavailable}}
      - {at: "12:10", report: {lamp: on}}
      - sent: [lamp: on, {lamp: off, at: "12:10"}]

  - name: two sensors and two lights, dimmed, with other times
    with: {motion: [top, bottom], lights: [upper, lower], brightness: 40, off_after: 30s, manual_for: 5m}
    given: {top: off, bottom: off, upper: off, lower: off}
    steps:
      - report: {top: on}
      - sent: [lower: {brightness: 40}, upper: {brightness: 40}]
      - report: {bottom: on, top: off}
      - {at: "12:01", report: {bottom: off}}
      - {at: "12:02", sent: [{lower: off, at: "12:01:30"}, {upper: off, at: "12:01:30"}]}
      - report: {top: on}
      - sent: [lower: {brightness: 40}, upper: {brightness: 40}]
      - report: {top: off, upper: {brightness: 90}}
      - {at: "12:10", sent: [{lower: off, at: "12:07"}, {upper: off, at: "12:07"}]}

  - name: only_if holds back the switching on, never the switching off
    with: {lights: lamp, only_if: awake}
    given: {motion: off, lamp: off, awake: on}
    steps:
      - report: {motion: on}
      - report: {motion: off, awake: off}
      - {at: "12:05", report: {motion: on}}
      - sent: [lamp: on, {lamp: off, at: "12:02"}]

  - name: neither the lamp's own ramp nor an automation that dims it is a person
    start: 2027-01-13 17:00
    with: {lights: lamp, brightness: 80}
    given: {motion: off, lamp: {state: off, brightness: 10}}
    steps:
      - devices: {lamp: {ramp: 4s, optimistic: true}}
      - {at: "18:00:00", report: {motion: on}}
      - {at: "18:00:30", report: {motion: off}}
      - {at: "18:01:00", report: {lamp: {brightness: 30, by: automation}}}
      - {at: "18:10:00", sent: [{lamp: {brightness: 80}, at: "18:00:00"}, {lamp: off, at: "18:02:30"}]}

  - name: a lamp that has never said how it is, is lit
    with: {lights: lamp}
    given: {motion: off, lamp: unknown}
    steps:
      - report: {motion: on}
      - sent: [lamp: on]

scenarios:
  - name: it follows the alarm, joins in after an outage, yields to a touch and rests at weekends
    start: 2027-01-14 05:00
    with: {lights: lamp, alarm: alarm}
    given: {lamp: off, alarm: "07:00"}
    steps:
      - {at: "06:00", report: {alarm: "06:40"}}
      - {at: "06:27", restart: {until: "06:33"}}
      - {at: "06:37", report: {lamp: off}}
      - at: "12:00"
        sent:
          - {lamp: {brightness: 10}, at: "06:22"}
          - {lamp: {brightness: 20}, at: "06:24"}
          - {lamp: {brightness: 30}, at: "06:26"}
          - {lamp: {brightness: 60}, at: "06:33"}
          - {lamp: {brightness: 70}, at: "06:34"}
          - {lamp: {brightness: 80}, at: "06:36"}
      - {at: Fri 07:00, report: {lamp: off}}
      - sent:
          - {lamp: {brightness: 10}, at: Fri 06:22}
          - lamp: {brightness: 20}
          - lamp: {brightness: 30}
          - lamp: {brightness: 40}
          - lamp: {brightness: 50}
          - lamp: {brightness: 60}
          - lamp: {brightness: 70}
          - lamp: {brightness: 80}
          - lamp: {brightness: 90}
          - {lamp: {brightness: 100}, at: Fri 06:40}
      - {at: Mon 06:00, sent: []}

  - name: a start that fell in an outage joins at the step now due
    start: 2027-01-14 06:00
    with: {lights: lamp}
    given: {lamp: off}
    steps:
      - restart: {until: "06:57"}
      - sent: [lamp: {brightness: 80}]

  - name: an outage that lasts into the day does not light an empty room
    start: 2027-01-14 06:00
    with: {lights: lamp}
    given: {lamp: off}
    steps:
      - {at: "06:43", restart: {until: "11:00"}}
      - {at: "12:00", sent: [{lamp: {brightness: 10}, at: "06:42"}]}

  - name: an alarm that drops out or holds no time keeps its last time
    start: 2027-01-14 05:00
    with: {lights: lamp, alarm: alarm}
    given: {lamp: off, alarm: "06:00"}
    steps:
      - report: {alarm: "25:00"}
      - report: {alarm: unavailable}
      - {at: "05:43", sent: [{lamp: {brightness: 10}, at: "05:42"}]}

  - name: an alarm that has never given a time leaves it to `at`
    start: 2027-01-14 05:00
    with: {lights: lamp, alarm: alarm, at: "06:30"}
    given: {lamp: off}
    steps:
      - {at: "06:13", sent: [{lamp: {brightness: 10}, at: "06:12"}]}

  - name: a lamp that is bright already is not dimmed
    start: 2027-01-14 06:00
    with: {lights: [left, right]}
    given: {left: {brightness: 80}, right: off}
    steps:
      - {at: "06:43", sent: [right: {brightness: 10}]}

  - name: other days, levels and times, and a day off
    start: 2027-01-15 05:00
    with:
      lights: lamp
      at: "09:00"
      days: [sat, sun]
      fade_for: 10m
      step_every: 5m
      start_brightness: 20
      end_brightness: 60
      only_if: home
    given: {lamp: off, home: on}
    steps:
      - {at: Sat 10:00, report: {lamp: off, home: off}}
      - at: Mon 10:00
        sent:
          - {lamp: {brightness: 20}, at: Sat 08:50}
          - {lamp: {brightness: 40}, at: Sat 08:55}
          - {lamp: {brightness: 60}, at: Sat 09:00}

  - name: a fade that begins before midnight belongs to the day of its alarm
    with: {lights: lamp, at: "00:10", days: fri, step_every: 18m}
    given: {lamp: off}
    steps:
      - at: Sun 12:00
        sent: [{lamp: {brightness: 10}, at: Thu 23:52}, {lamp: {brightness: 100}, at: Fri 00:10}]

  - name: taking `alarm` away goes back to `at`
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      switches: {alarm: {kind: text, initial: "06:00"}}
      packs:
        wake: {use: home/wake_up, with: {lights: lamp, alarm: alarm}}
    steps:
      - expect: {wake.wake_time: "06:00"}
      - reload: {edit: {"alarm: alarm": 'at: "08:00"'}}
      - expect: {wake.wake_time: "08:00"}
      - {reload: {edit: {'at: "08:00"': "end_brightness: 5"}}, refused: must be below end_brightness}

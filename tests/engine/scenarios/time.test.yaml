scenarios:
  - name: at fires on its days only, once each
    house: |
      rules: {r: {on: {at: ["07:00", "19:30"], days: [thu, sat]}, then: [notify: now]}}
    steps:
      - advance: 6d
      - sent:
          - {notify: now, at: Thu 07:00}
          - {notify: now, at: Thu 19:30}
          - {notify: now, at: Sat 07:00}
          - {notify: now, at: Sat 19:30}

  - name: days and dates take ordinals, ranges over the new year, and leap days
    house: |
      rules:
        last_friday: {on: {at: "09:00", days: last fri, dates: 12-15..01-31}, then: [notify: friday]}
        leap: {on: {at: "09:00", dates: 02-29}, then: [notify: leap]}
    steps:
      - at: 2028-03-02 00:00
      - sent:
          - {notify: friday, at: 2027-01-29 09:00}
          - {notify: friday, at: 2027-12-31 09:00}
          - {notify: friday, at: 2028-01-28 09:00}
          - {notify: leap, at: 2028-02-29 09:00}

  - name: a window belongs to the day on which it begins
    house: |
      rules:
        night: {when: {between: ["22:00", "06:00"], days: fri}, then: [notify: night], reset: [notify: morning]}
        sunday: {when: {days: sun}, then: [notify: sunday], reset: [notify: monday]}
    steps:
      - advance: 6d
      - sent:
          - {notify: night, at: Fri 22:00}
          - {notify: morning, at: Sat 06:00}
          - {notify: sunday, at: Sun 00:00}
          - {notify: monday, at: Mon 00:00}

  - name: a time in the daylight-saving gap fires at its end, and a delay is elapsed time
    timezone: Europe/Berlin
    start: 2027-03-28 01:00
    house: |
      rules:
        clock: {on: {at: "02:30"}, then: [notify: at]}
        cron: {on: {cron: "15,45 2 * * *"}, then: [notify: cron]}
        timer: {on: start, then: [delay: 2h, notify: delay]}
    steps:
      - advance: 6h
      - sent: [{notify: at, at: "03:00"}, {notify: cron, at: "03:00"}, {notify: delay, at: "04:00"}]

  - name: a time in the repeated hour fires at the first, even with a restart between the two
    timezone: Europe/Berlin
    start: 2027-10-31 01:00
    house: |
      rules:
        clock: {on: {at: "02:30", late: 2h}, then: [notify: at]}
        window: {when: {between: ["02:15", "02:45"]}, then: [notify: open]}
    steps:
      - {at: "2027-10-31 02:10 +01:00", restart: 1m}
      - advance: 6h
      - sent: [{notify: open, at: "2027-10-31 02:15 +02:00"}, {notify: at, at: "2027-10-31 02:30 +02:00"}]

  - name: every counts from midnight, or from a beat that is given
    start: 2027-01-13 12:07
    house: |
      rules:
        plain: {on: {every: 6h}, then: [notify: plain]}
        shifted: {on: {every: 6h, from: "01:30"}, then: [notify: shifted]}
    steps:
      - at: "00:00"
      - sent: [{notify: shifted, at: "13:30"}, {notify: plain, at: "18:00"}, {notify: shifted, at: "19:30"}, notify: plain]

  - name: a period that does not divide the day keeps its spacing
    start: 2027-01-13 23:00
    house: |
      variables: {last: {}, gaps: {initial: []}}
      rules:
        r: {on: {every: 7h}, then: [script: "if last != null then push(gaps, (trigger.due - last) / 3600000) endif; last = trigger.due"]}
    steps:
      - advance: 42h
      - expect: {gaps: [7, 7, 7, 7, 7]}

  - name: cron takes steps, ranges and names
    house: |
      rules: {r: {on: {cron: "*/30 8-8 * jan mon"}, then: [notify: now]}}
    steps:
      - advance: 7d
      - sent: [{notify: now, at: Mon 08:00}, {notify: now, at: Mon 08:30}]

  - name: missed times run once if within late, and otherwise not at all
    house: |
      rules:
        beat: {on: {every: 10m}, then: [notify: beat]}
        patient: {on: {at: ["12:10", "12:20"], late: 1h}, then: [notify: "${{ (trigger.at - trigger.due) / 60000 }}"]}
        prompt: {on: {at: "12:30"}, then: [notify: unreachable]}
    steps:
      - restart: 45m
      - restart: 1m
      - sent: [notify: 25, notify: beat]   # they fell due at 12:20 and 12:40

  - name: a new house owes nothing for the past
    house: |
      rules: {r: {on: {at: "11:30", late: 2h}, then: [notify: now]}}
    steps:
      - advance: 1d
      - sent: [{notify: now, at: Thu 11:30}]

  - name: a substituted time follows its value, and moving it into the past does not fire it
    house: |
      switches: {wake: {kind: text, initial: "14:00"}}
      rules: {r: {on: {at: "${{ wake }}", late: 1h}, then: [notify: now]}}
    steps:
      - {at: "13:00", set: {wake: "12:45"}}
      - {at: "13:10", set: {wake: "13:20"}}
      - advance: 6h
      - sent: [{notify: now, at: "13:20"}]

  - name: sun times follow the place, with an offset
    start: 2027-06-21 00:00
    house: |
      home: {timezone: Europe/Berlin, latitude: 52.52, longitude: 13.40}
      rules:
        rise: {on: {at: sunrise}, then: [notify: rise]}
        before_set: {on: {at: sunset, offset: -30m}, then: [notify: set]}
    steps:
      - advance: 1d
      - sent: [{notify: rise, at: "04:43", within: 2m}, {notify: set, at: "21:03", within: 2m}]

  - name: in the polar day the sun never sets
    start: 2027-06-15 00:30
    house: |
      home: {timezone: Europe/Oslo, latitude: 69.65, longitude: 18.96}
      conditions: {day: {between: [sunrise, sunset]}, night: {between: [sunset, sunrise]}}
      rules: {r: {on: [{at: sunset}, {changed: day}, {changed: night}], then: [notify: changed]}}
    steps:
      - advance: 10d
      - expect: day and not night
      - sent: []

  - name: in the polar night the sun never rises
    start: 2027-12-15 12:00
    house: |
      home: {timezone: Europe/Oslo, latitude: 69.65, longitude: 18.96}
      conditions: {day: {between: [sunrise, sunset]}, night: {between: [sunset, sunrise]}}
      rules: {r: {on: [{at: sunrise}, {changed: day}, {changed: night}], then: [notify: changed]}}
    steps:
      - advance: 10d
      - expect: night and not day
      - sent: []

  - name: a clock that is stepped moves schedules, and leaves durations alone
    house: |
      rules:
        timer: {on: start, then: [delay: 30m, notify: delay]}
        clock: {on: {at: "13:10"}, then: [notify: at]}
    steps:
      - clock: +1h
      - advance: 1h
      - sent: [{notify: at, at: "13:10"}, {notify: delay, at: "13:30"}]

  - name: a clock that is set back does not repeat an occurrence
    house: |
      rules: {r: {on: {at: "12:10"}, then: [notify: now]}}
    steps:
      - {at: "12:20", clock: -30m}
      - advance: 2h
      - sent: [notify: now]

  - name: a delay keeps its length through a stepped clock and a restart
    house: |
      rules: {r: {on: {event: go}, then: [delay: 30m, notify: now]}}
    steps:
      - emit: go
      - clock: +2h
      - restart: 10m
      - advance: 1h
      - sent: [{notify: now, at: "14:30"}]

  - name: a clock that is not yet set runs no schedule, and the outage is made up when it is
    house: |
      rules:
        clock: {on: {at: "12:30", late: 1h}, then: [notify: at]}
        night: {when: {between: ["23:00", "05:00"]}, then: [notify: unreachable]}
        timer: {on: {event: go}, then: [delay: 40m, notify: delay]}
    steps:
      - emit: go
      - restart: {down: 50m, clock: 1970-01-01 00:00}
      - advance: 2m
      - sent: []
      - clock: 2027-01-13 12:52
      - sent: [notify: at, notify: delay]

  - name: a window may end at midnight, and is empty between equal times
    house: |
      conditions: {w: {between: ["06:00", "06:00"]}, late: {between: ["11:00", "24:00"]}}
    steps:
      - expect: {w: false, late: true}

  - name: an hourly period beats on through the repeated hour
    timezone: Europe/Berlin
    start: 2027-10-31 01:30
    house: |
      rules: {r: {on: {every: 1h}, then: [notify: beat]}}
    steps:
      - advance: 3h
      - sent: [notify: beat, notify: beat, notify: beat]

  - name: a window includes its start and not its end
    house: |
      rules: {r: {on: {event: go}, if: {between: ["12:30", "13:00"]}, then: [notify: in]}}
    steps:
      - emit: go
      - {at: "12:30", emit: go}
      - {at: "13:00", emit: go}
      - sent: [{notify: in, at: "12:30"}]

  - name: a schedule and a window agree at the instant that they share
    house: |
      conditions: {evening: {between: ["18:00", "22:00"]}}
      rules: {a: {on: {at: ["18:00", "22:00"]}, if: evening, then: [notify: in]}}
    steps:
      - advance: 12h
      - sent: [{notify: in, at: "18:00"}]

  - name: a window from the sun may run over midnight, or be empty in summer
    start: 2027-06-21 00:00
    house: |
      home: {timezone: Europe/Berlin, latitude: 52.52, longitude: 13.40}
      conditions: {evening: {between: [sunset, "01:00"]}, morning: {between: ["06:00", sunrise]}}
    steps:
      - expect: evening
      - {at: "01:00", expect: not evening}
      - {at: "07:00", expect: not morning}
      - {at: "22:00", expect: evening}

  - name: a window that begins in the daylight-saving gap opens at its end
    timezone: Europe/Berlin
    start: 2027-03-28 01:00
    house: |
      rules: {r: {when: {between: ["02:30", "03:30"]}, then: [notify: open], reset: [notify: shut]}}
    steps:
      - advance: 6h
      - sent: [{notify: open, at: "03:00"}, {notify: shut, at: "03:30"}]

  - name: a daily period keeps its time of day over daylight saving
    timezone: Europe/Berlin
    start: 2027-03-27 12:00
    house: |
      rules: {r: {on: {every: 1d, from: "07:00"}, then: [notify: beat]}}
    steps:
      - advance: 2d
      - sent: [{notify: beat, at: Sun 07:00}, {notify: beat, at: Mon 07:00}]

  - name: a clock that was years ahead does not silence a schedule once it is put right
    house: |
      rules: {r: {on: {at: "13:00"}, then: [notify: now]}}
    steps:
      - clock: 2037-01-13 12:00
      - clock: 2027-01-13 12:00
      - advance: 2h
      - sent: [notify: now]

  - name: a change of time zone moves schedules
    house: |
      home: {timezone: UTC}
      rules: {r: {on: {at: "14:00"}, then: [notify: now]}}
    steps:
      - reload: {edit: {UTC: Europe/Berlin}}
      - advance: 3h
      - sent: [{notify: now, at: "14:00"}]

  - name: a delay begun under an unset clock keeps its length when the clock is set
    house: |
      rules: {r: {on: {event: go}, then: [delay: 10m, notify: done]}}
    steps:
      - restart: {down: 5h, clock: 1970-01-01 00:00}
      - emit: go
      - advance: 1m
      - clock: 2027-01-13 17:01
      - advance: 1h
      - sent: [{notify: done, at: "17:10"}]

  - name: a time read from a device that was away just then fires if within late
    house: |
      adapters: {hub: {type: simulated}}
      devices: {wake: {id: hub>wake, kind: text}}
      rules: {r: {on: {at: "${{ wake }}", late: 1h}, then: [notify: now]}}
    given: {wake: "13:00"}
    steps:
      - {at: "12:59", report: {wake: unavailable}}
      - {at: "13:01", report: {wake: "13:00"}}
      - sent: [notify: now]

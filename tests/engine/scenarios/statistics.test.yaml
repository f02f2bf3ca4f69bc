# Values over time. Each expected number is worked out from the reports, by the sum beside it where that is not plain.
x-hour: &hour |
  adapters: {hub: {type: simulated}}
  devices: {power: hub>power, spare: hub>spare}
  variables:
    average: {mean: power, over: 1h}
    low: {min: power, over: 1h}
    high: {max: power, over: 1h}
    rise: {change: power, over: 1h}
    slope: {rate: power, over: 1h, per: 1m}
    energy: {integral: power, over: 1h}
    busy: {time_in: power > 100, over: 1h, per: 1m}
x-day: &day |
  home: {timezone: Europe/Berlin}
  adapters: {hub: {type: simulated}}
  devices: {power: hub>power}
  variables:
    average: {mean: power, since: "00:00"}
    high: {max: power, since: "00:00"}
    rise: {change: power, since: "00:00"}
    energy: {integral: power, since: "00:00"}
x-chatter: &chatter
  repeat: {times: 100, steps: [advance: 1s, report: {power: 20}, advance: 1s, report: {power: 10}]}

scenarios:
  - name: each is weighted by time, and forgets what leaves its window
    house: *hour
    given: {power: 60}
    steps:
      - expect: {average: 60, low: 60, high: 60, rise: 0, slope: 0, energy: 0, busy: 0}
      - {at: "13:00", report: {power: 600}}
      - {at: "13:15", report: {power: 120}}
      # 60 / 2 + 600 / 4 + 120 / 4
      - {at: "13:30", expect: {average: 210, low: 60, high: 600, rise: 60, slope: 1, energy: 210, busy: 30}}
      # 600 / 12 + 120 * 11 / 12
      - {at: "14:10", expect: {average: 160, low: 120, high: 600, rise: -480, slope: -8, energy: 160, busy: 60}}
      - {at: "14:14:59", expect: {high: 600}}
      - {at: "14:15", expect: {average: 120, low: 120, high: 120, rise: 0, slope: 0, energy: 120, busy: 60}}

  - name: short restarts, reloads and dropouts change none of them
    house: *hour
    given: {power: 60}
    steps:
      - {at: "13:00", report: {power: 600}}
      - {at: "13:05", restart: 3m}
      - {at: "13:15", report: {power: 120}}
      - restart: 0s
      - {at: "13:20", report: {power: unavailable}}
      - expect: {average: unknown, low: unknown, high: unknown, rise: unknown, energy: unknown, busy: unknown}
      - {at: "13:25", report: {power: 120}}
      - reload: {}
      - {at: "13:30", expect: {average: 210, low: 60, high: 600, rise: 60, slope: 1, energy: 210, busy: 30}}

  - name: a restart of just under five minutes is bridged, whenever it begins
    house: *hour
    given: {power: 60}
    steps:
      - {at: "12:10:50", restart: 4m}
      - {at: "12:30", expect: {energy: 30}}

  - name: a mean leaves out a long dropout, and totals are unknown until it has left the window
    house: *hour
    given: {power: 60}
    steps:
      - {at: "13:00", report: {power: unavailable}}
      - {at: "13:20", report: {power: 180}}
      - {at: "13:40", expect: {average: 120, low: 60, high: 180, energy: unknown, busy: unknown}}
      - restart: 1m
      - {at: "14:19", expect: {energy: unknown}}
      - {at: "14:20", expect: {average: 180, energy: 180, busy: 60}}

  - name: a long outage while a total grows is a gap
    house: *hour
    given: {power: 60}
    steps:
      - {at: "12:20", restart: {down: 20m, given: {power: 180}}}
      - {at: "13:00", expect: {energy: unknown}}

  - name: a value that was steady before a long outage, and is another after it, did not last through it
    house: *hour
    given: {power: 600}
    steps:
      - {at: "14:00", restart: {down: 9h, given: {power: 0}}}
      - expect: {average: 0, high: 0, rise: 0, energy: unknown, busy: unknown}

  - name: a long dropout is not forgotten by a restart in it
    house: *hour
    given: {power: 60}
    steps:
      - {at: "13:00", report: {power: unavailable}}
      - {at: "13:18", restart: {down: 2m, given: {power: 180}}}
      - {at: "13:40", expect: {average: 120, energy: unknown}}

  - name: an outage that proves longer than it seemed leaves nothing old in the window
    house: *hour
    given: {power: 600}
    steps:
      - {at: "12:10", report: {power: 60}}
      - {at: "12:20", restart: {down: 5h, clock: "2027-01-13 12:20"}}
      - advance: 20s
      - clock: "2027-01-13 17:20:20"
      - expect: {average: 60, high: 60, rise: 0}

  - name: setting the clock does not move a sliding window
    house: *hour
    given: {power: 60}
    steps:
      - {at: "13:00", report: {power: 180}}
      - clock: +3h
      - advance: 15m
      - clock: -1h
      - advance: 15m
      - expect: {average: 120, low: 60, energy: 120}

  - name: a new window or name keeps what was gathered, and a new source does not
    house: *hour
    given: {power: 60, spare: 7}
    steps:
      - {at: "13:00", report: {power: 180}}
      - at: "13:10"
        reload:
          {edit: {"mean: power, over: 1h": "mean: power, over: 20m", "low:": "least:", "max: power": "max: spare"}}
      - expect: {average: 120, least: 60, high: 7}

  - name: the past of one device does not pass to another that takes its name
    house: *hour
    given: {power: 600, spare: 7}
    steps:
      - {at: "12:30", reload: {edit: {"power: hub>power, spare: hub>spare": "power: hub>spare, spare: hub>power"}}}
      - expect: {high: 7, rise: 0}

  - name: the mean and total of a chatty sensor stay exact while its changes are in the window
    house: *hour
    given: {power: 10}
    steps:
      - {at: "13:00", report: {power: 10}}
      - *chatter
      - restart: 1m
      # 10, and 10 more for 100 s
      - {at: "13:30", expect: ["abs(average - 10 - 1000 / 3600) < 1e-6", "abs(energy - average) < 1e-6", high == 20]}

  - name: a spike among many changes leaves the window on time, though a long calm follows it
    house: *hour
    given: {power: 10}
    steps:
      - *chatter
      - report: {power: 3000}
      - advance: 1s
      - report: {power: 50}
      - {at: "12:55", report: {power: 51}}
      - {at: "13:10", expect: {high: 51, low: 50, rise: 1, average: 50.25}}

  - name: a daily one starts afresh from the value at its time
    house: *day
    start: 2027-01-13 22:00
    given: {power: 900}
    steps:
      - {at: "23:00", report: {power: 100}}
      - {at: "23:30", expect: {high: 900, rise: -800, energy: 950}}
      - {at: "00:00", expect: {average: 100, high: 100, rise: 0, energy: 0}}
      - {at: "01:00", report: {power: 400}}
      - restart: 2m
      - {at: "03:00", expect: {average: 300, high: 400, rise: 300, energy: 900}}

  - name: a restart over midnight starts the new day
    house: *day
    start: 2027-01-13 22:00
    given: {power: 900}
    steps:
      - {at: "23:00", report: {power: 100}}
      - {at: "23:58", restart: 3m}
      - {at: "02:00", expect: {average: 100, high: 100, rise: 0, energy: 200}}

  - name: a daily total with a gap is unknown until the next day
    house: *day
    given: {power: 100}
    steps:
      - {at: "13:00", restart: 1h}
      - {at: "23:59", expect: {energy: unknown}}
      - {at: "01:00", expect: {energy: 100}}

  - name: a daily total is unknown if its load came on at some time in a long outage
    house: *day
    given: {power: 0}
    steps:
      - {at: "13:00", restart: {down: 5h, given: {power: 2000}}}
      - {at: "19:00", expect: {energy: unknown}}

  - name: the day on which the clocks go back has 25 hours
    house: *day
    start: 2027-10-30 23:00
    given: {power: 60}
    steps:
      - {at: "2027-10-31 23:59", expect: {energy: 1499}}
      - {at: "00:01", expect: {energy: 1}}

  - name: when a fast clock is corrected, a daily total counts from the true midnight
    house: *day
    start: 2027-01-13 23:00
    given: {power: 600}
    steps:
      - {at: "01:00", report: {power: 0}}
      - {at: "02:00", clock: -10m}
      - {at: "03:00", expect: {energy: 500}}

  - name: a daily total is right after a boot with the wrong time
    house: *day
    given: {power: 60}
    steps:
      - {at: "13:00", restart: {down: 2m, clock: "1970-01-01 01:00"}}
      - advance: 1m
      - expect: {energy: unknown}
      - clock: "2027-01-13 13:03"
      - {at: "14:00", expect: {energy: 120}}

  - name: a day may begin at a time that daylight saving skips, or at sunrise
    house: |
      home: {timezone: Europe/Berlin, latitude: 52.52, longitude: 13.40}
      switches: {pump: {initial: on}}
      variables:
        since_night: {time_in: pump, since: "02:30", per: 1m}
        since_sunrise: {time_in: pump, since: sunrise, per: 1m}
    start: 2027-03-27 12:00
    steps:
      - {at: "Sun 04:00", expect: {since_night: 60}}
      # The sun rises at 06:51.
      - {at: "08:00", expect: abs(since_sunrise - 69) < 2}

  - name: a refused write leaves no trace
    house: |
      variables: {level: {initial: 1}, high: {max: level, over: 1h}, low: {min: level, over: 1h}}
      rules:
        limit: {on: {written: level}, if: level > 99, then: [refuse: too much]}
    steps:
      - {at: "12:10", set: {level: 100}, refused: too much}
      - {at: "12:20", set: {level: 2}}
      - expect: {high: 2, low: 1}

  - name: rules follow a result as it drifts, and a restart fires none
    house: |
      switches: {pump: {}}
      variables: {minutes: {time_in: pump, over: 1h, per: 1m}}
      rules:
        tired: {on: {changed: minutes, above: 19.5}, then: [notify: tired]}
        rest: {when: minutes >= 30, then: [turn_off: pump], reset: [notify: rested]}
    steps:
      - set: {pump: on}
      - {at: "12:25", restart: 1m}
      - {at: "12:40", reload: {}}
      - {at: "14:00", sent: [{notify: tired, at: "12:20"}, {notify: rested, at: "13:01"}]}

  - name: a result that crossed its mark in a power cut does not unlock
    house: |
      adapters: {hub: {type: simulated}}
      devices: {smoke: hub>smoke, front: {id: hub>front, class: lock}}
      variables: {least: {min: smoke, over: 10m}}
      rules:
        escape: {when: least > 5, then: [turn_off: front]}
    given: {smoke: 0, front: on}
    steps:
      - {at: "12:10", report: {smoke: 9}}
      - restart: 9h
      - alert: held back
      - sent: []

  - name: one may be of another, of a group, or of a hub's word
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      devices: {tv: hass>media_player.tv}
      switches: {lamps: {count: 2}}
      variables:
        lamp_hours: {integral: sum(lamps), over: 1h}
        peak: {max: lamp_hours, over: 1d}
        watched: {time_in: tv == "playing", over: 1h, per: 1m}
    given: {tv: {state: on, playback: playing}}
    steps:
      - set: {lamps.0: on, lamps.1: on}
      - {at: "12:15", report: {tv: {playback: paused}}}
      - {at: "12:30", set: {lamps.0: off, lamps.1: off}}
      - {at: "13:00", expect: {watched: 15}}
      - {at: "15:00", expect: {lamp_hours: 0, peak: 1, watched: 0}}

  - name: a source that is missing or is no number gives no result
    house: |
      adapters: {hub: {type: simulated}}
      devices: {probe: hub>probe}
      variables:
        reading: {initial: "5"}
        high: {max: reading, over: 1h}
        low: {min: probe.battery, over: 1h}
    given: {probe: 1}
    steps:
      - expect: {high: 5, low: unknown}
      - set: {reading: error}
      - alert: is not a number
      - expect: {high: unknown}
      - set: {reading: ""}
      - expect: {high: unknown}
      - alert: is not a number

  - name: an outage longer than a day leaves nothing of an earlier day
    house: *day
    given: {power: 900}
    steps:
      - {at: "13:00", report: {power: 100}}
      - restart: {down: 2d, given: {power: 5}}
      - expect: {high: 5, rise: 0, energy: unknown}

  - name: a result does not cross a mark by an edit of its window
    house: |
      switches: {pump: {}}
      variables: {share: {mean: pump, over: 1h}}
      rules:
        busy: {on: {changed: share, above: 0.5}, then: [notify: busy]}
    steps:
      - {at: "13:00", set: {pump: on}}
      - {at: "13:10:30", reload: {edit: {"over: 1h": "over: 12m"}}}
      - expect: share > 0.8
      - {at: "14:00", sent: []}

  - name: a total of a switch does not count the time for which it was not in the house
    house: |
      switches: {pump: {initial: on}}
      variables: {minutes: {time_in: pump, over: 1h, per: 1m}}
    steps:
      - {at: "13:30", reload: {edit: {"time_in: pump, over: 1h, per: 1m": "expr: 0 + 0"}}}
      - set: {pump: off}
      - {at: "14:00", reload: {edit: {"expr: 0 + 0": "time_in: pump, over: 1h, per: 1m"}}}
      - expect: (minutes ?? 0) <= 30

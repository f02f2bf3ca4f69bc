# Most of these are on the equator at the equinox, where the sun is up from 06:04 to 18:11.
scenarios:
  - name: a day and a night take one command for each step
    start: 2027-03-21 00:00
    latitude: 0
    longitude: 0
    with: {lights: lamp, steps: 2}
    given: {lamp: {state: on, brightness: 30, color_temp: 2200}}
    steps:
      - at: 2027-03-22 00:00
        sent:
          - {lamp: {brightness: 65, color_temp: 2200}, at: "03:49", within: 2m}
          - {lamp: {brightness: 100, color_temp: 2200}, at: "05:19", within: 2m}
          - {lamp: {brightness: 100, color_temp: 3600}, at: "06:53", within: 2m}
          - {lamp: {brightness: 100, color_temp: 5000}, at: "09:06", within: 2m}
          - {lamp: {brightness: 100, color_temp: 3600}, at: "15:09", within: 2m}
          - {lamp: {brightness: 100, color_temp: 2200}, at: "17:22", within: 2m}
          - {lamp: {brightness: 65, color_temp: 2200}, at: "18:56", within: 2m}
          - {lamp: {brightness: 30, color_temp: 2200}, at: "20:26", within: 2m}

  - name: a lamp that is off, unknown or out of reach is sent nothing
    latitude: 0
    longitude: 0
    with: {lights: [dark, silent, gone]}
    given: {dark: {state: off, brightness: 50, color_temp: 3000}, silent: unknown}
    steps:
      - {at: "20:00", restart: {down: 1h}}
      - press: resume
      - {at: "Thu 12:00", sent: []}

  - name: a lamp is adapted a second after it comes on, and what it reports meanwhile is no person
    start: 2027-03-21 23:00
    latitude: 0
    longitude: 0
    with: {lights: lamp}
    given: {lamp: {state: off, brightness: 50, color_temp: 3000}}
    steps:
      - report: {lamp: on}
      - advance: 300ms
      - report: {lamp: {brightness: 100, color_temp: 4000}}
      - {at: "23:30", sent: [{lamp: {brightness: 30, color_temp: 2200}, at: "23:00:01"}]}

  - name: a person's level stands until the lamp has been off, even across a restart and a dropout
    start: 2027-03-21 18:03
    latitude: 0
    longitude: 0
    with: {lights: lamp}
    given: &evening {lamp: {state: on, brightness: 100, color_temp: 2200}}
    steps:
      - {at: "18:05", report: {lamp: {brightness: 80}}}
      - {at: "19:00", restart: {down: 10m}}
      - {at: "20:00", report: {lamp: unavailable}}
      - {at: "20:05", report: {lamp: on}}
      - {at: "21:30", sent: []}
      - report: {lamp: off}
      - {at: "21:40", report: {lamp: on}}
      - {at: "21:41", sent: [lamp: {brightness: 30, color_temp: 2200}]}

  - name: a person's colour stands for manual_for from the latest change, and only for that lamp
    start: 2027-03-21 20:00
    latitude: 0
    longitude: 0
    with: {lights: [lamp, other], steps: 2, manual_for: 1h}
    given:
      lamp: {state: on, brightness: 65, color_temp: 2200, color: "#ff9227"}
      other: {state: on, brightness: 65, color_temp: 2200}
    steps:
      - {at: "20:05", report: {lamp: {color_temp: 4000}}}
      - {at: "20:30", report: {lamp: {color: "#ff0000"}}}
      - at: "23:00"
        sent:
          - {other: {brightness: 30, color_temp: 2200}, at: "20:26", within: 2m}
          - {lamp: {brightness: 30, color_temp: 2200}, at: "21:30"}

  - name: a hub's scene is respected, until resume is pressed
    start: 2027-03-21 18:03
    latitude: 0
    longitude: 0
    with: {lights: lamp}
    given: *evening
    steps:
      - {at: "18:05", report: {lamp: {brightness: 10, by: automation}}}
      - {at: "21:30", sent: []}
      - press: resume
      - sent: [lamp: {brightness: 30, color_temp: 2200}]

  - name: another rule's level is respected, and its plain on is adapted
    start: 2027-03-21 23:00
    house: &house |
      home: {latitude: 0, longitude: 0}
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      switches: {asleep: {}}
      packs:
        glow: {use: home/adaptive_lighting, with: {lights: lamp, night: asleep, min_brightness: 30}}
      rules:
        read: {on: {event: read}, then: [set: {lamp: {brightness: 90}}]}
        light: {on: {event: light}, then: [turn_on: lamp]}
        dark: {on: {event: dark}, then: [turn_off: lamp]}
    given: {lamp: {state: off, brightness: 50, color_temp: 3000}}
    steps:
      - emit: read
      - {at: "23:10", emit: dark}
      - {at: "23:15", emit: dark}
      - {at: "23:20", emit: light}
      - {at: "23:30", sent: [lamp: {brightness: 90}, lamp: off, lamp: on, lamp: {brightness: 30, color_temp: 2200}]}

  - name: a slow lamp that has been told to go off is not brought back by a step
    start: 2027-03-21 18:03
    house: *house
    given: *evening
    steps:
      - devices: {lamp: 5s}
      - {at: "18:05", emit: dark}
      - set: {asleep: on}
      - {at: "18:10", sent: [lamp: off]}
      - expect: not lamp

  - name: an edit adapts a lamp, but not one that a person has set; and a senseless one is refused
    start: 2027-03-21 22:00
    house: *house
    given: {lamp: {state: on, brightness: 30, color_temp: 2200}}
    steps:
      - {at: "22:05", reload: {edit: {"min_brightness: 30": "min_brightness: 20"}}}
      - {at: "22:06", sent: [lamp: {brightness: 20, color_temp: 2200}]}
      - {at: "22:10", report: {lamp: {brightness: 80}}}
      - reload: {edit: {"min_brightness: 20": "min_brightness: 10"}}
      - reload: {edit: {"glow:": "sunlike:"}}
      - {reload: {edit: {"min_brightness: 10": "warmest: 6000"}}, refused: warmest must not be above coolest}
      - {at: "23:30", sent: []}

  - name: a wake-up fade is not disturbed
    start: 2027-03-22 06:00
    house: |
      home: {latitude: 0, longitude: 0}
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      packs:
        glow: {use: home/adaptive_lighting, with: {lights: lamp}}
        wake: {use: home/wake_up, with: {lights: lamp, fade_for: 20m, step_every: 10m}}
    given: {lamp: {state: off, brightness: 50, color_temp: 3000}}
    steps:
      - {at: "08:00", sent: [lamp: {brightness: 10}, lamp: {brightness: 55}, lamp: {brightness: 100}]}

  - name: the lamp's own ramp and rounding are no person
    start: 2027-03-21 18:03
    latitude: 0
    longitude: 0
    with: {lights: lamp, steps: 2, adapt: brightness}
    given: *evening
    steps:
      - devices: {lamp: {ramp: 4s, optimistic: true, rounds_to: 2}}
      - {at: "23:00", sent: [lamp: {brightness: 65}, lamp: {brightness: 30}]}

  - name: a lamp that does not obey is told once for each step, with no alert
    start: 2027-03-21 18:03
    latitude: 0
    longitude: 0
    with: {lights: lamp, steps: 2, adapt: brightness}
    given: *evening
    steps:
      - devices: {lamp: deaf}
      - {at: "23:00", sent: [lamp: {brightness: 65}, lamp: {brightness: 30}]}

  - name: a bulb that is back on the mains is adapted, and one that is back off stays off
    start: 2027-03-21 22:00
    latitude: 0
    longitude: 0
    with: {lights: lamp}
    given: {lamp: {state: on, brightness: 30, color_temp: 2200}}
    steps:
      - {at: "22:10", report: {lamp: unavailable}}
      - {at: "22:20", report: {lamp: {state: on, brightness: 100, color_temp: 2700}}}
      - {at: "22:30", sent: [lamp: {brightness: 30, color_temp: 2200}]}
      - report: {lamp: unavailable}
      - {at: "Mon 08:00", report: {lamp: off}}
      - {at: "Mon 12:00", sent: []}

  - name: after an outage a lamp gets one command, and none if it went off meanwhile
    start: 2027-03-21 18:03
    latitude: 0
    longitude: 0
    with: {lights: [lamp, other]}
    given:
      lamp: {state: on, brightness: 100, color_temp: 2200}
      other: {state: on, brightness: 100, color_temp: 2200}
    steps:
      - {at: "18:05", restart: {until: "22:00", given: {other: off}}}
      - {at: "23:00", sent: [{lamp: {brightness: 30, color_temp: 2200}, at: "22:00"}]}

  - name: each light gets only what it has, and a hub's group nothing
    start: 2027-03-21 23:00
    latitude: 0
    longitude: 0
    with: {lights: [dimmer, plug, room], transition: 5s}
    given: {dimmer: {state: on, brightness: 100}, plug: on, room: {state: on, brightness: 100, inexact: true}}
    steps:
      - {at: "23:30", sent: [dimmer: {brightness: 30, transition: 5}]}

  - name: night takes the lights down by day, and only_if holds everything back
    start: 2027-03-21 12:00
    latitude: 0
    longitude: 0
    with: {lights: lamp, night: nap, only_if: allowed, adapt: color_temp}
    given: {lamp: {state: on, brightness: 70, color_temp: 5000}, nap: off, allowed: on}
    steps:
      - {at: "12:05", report: {nap: on}}
      - sent: [lamp: {color_temp: 2200}]
      - {at: "12:10", report: {allowed: off}}
      - report: {nap: unavailable}
      - {at: "12:20", sent: []}
      - report: {allowed: on}
      - sent: [lamp: {color_temp: 5000}]

  - name: a remote's on is adapted, and its dimming is respected
    start: 2027-03-21 23:00
    house: |
      home: {latitude: 0, longitude: 0}
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp, remote: hub>remote}
      packs:
        glow: {use: home/adaptive_lighting, with: {lights: lamp}}
        sofa: {use: home/remote, with: {lights: lamp, remote: remote}}
    given: {lamp: {state: off, brightness: 50}}
    steps:
      - report: {remote: on_press}
      - {at: "23:01", report: {remote: up_press}}
      - {at: "23:30", sent: [lamp: on, lamp: {brightness: 30}, lamp: {brightness: 40}]}

  - name: the polar night still has a day
    start: 2027-12-21 11:45
    house: |
      home: {timezone: Europe/Oslo, latitude: 69.65, longitude: 18.96}
      switches: {lamp: {kind: dimmer}}
      packs:
        glow: {use: home/adaptive_lighting, with: {lights: lamp}}
    steps:
      - expect: {glow.target.brightness: 100, glow.target.color_temp: 5000}
      - {at: "17:00", expect: {glow.target.brightness: 100}}
      - {at: "23:00", expect: {glow.target.brightness: 30, glow.target.color_temp: 2200}}

  - name: a summer's twilight goes on past midnight
    start: 2027-06-21 23:59
    house: |
      home: {timezone: Europe/Madrid, latitude: 42.88, longitude: -8.54}
      switches: {lamp: {kind: dimmer}}
      packs:
        glow: {use: home/adaptive_lighting, with: {lights: lamp}}
    steps:
      - expect: {glow.target.brightness: 58}
      - {at: "Tue 00:01", expect: {glow.target.brightness: 58}}
      - {at: "Tue 01:30", expect: {glow.target.brightness: 30}}

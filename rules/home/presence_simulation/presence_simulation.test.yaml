scenarios:
  - name: the day's times outlast restarts, and coming home leaves the lamp alone
    with: {lights: lamp}
    given: {away: on, lamp: off}
    steps:
      - {at: "17:59:30", set: {on_delay: 12, off_delay: 17}}
      - {at: "18:05", restart: {until: "18:06"}}
      - {at: "22:40", restart: {until: "23:10"}}
      - sent: [{lamp: on, at: "18:12"}, {lamp: off, at: "23:10"}]
      - {at: Thu 17:59:30, set: {on_delay: 3, off_delay: 1}}
      - {at: "20:00", report: {away: off}}
      - {at: "23:30", report: {lamp: off}}
      - sent: [{lamp: on, at: Thu 18:03}]
      - {at: Fri 17:59:30, set: {on_delay: 25, off_delay: 25}}
      - {at: "19:00", report: {away: on}}
      - {at: "23:30", sent: [{lamp: on, at: Fri 19:00}, {lamp: off, at: Fri 22:55}]}

  - name: for a month, each day has one stretch within its ranges, and the times vary
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      switches: {away: {initial: on}}
      variables: {seen: {initial: []}}
      packs:
        lounge: {use: home/presence_simulation, with: {away: away, lights: lamp}}
      rules:
        note:
          on: {changed: lamp}
          then: [script: 'seen = arrayUnion(seen, [strftime("%H:%M", trigger.at)])']
    given: {lamp: off}
    steps:
      - repeat:
          times: 30
          steps:
            - at: "23:30"
              sent:
                - {lamp: on, at: "18:14:30", within: 14m30s}
                - {lamp: off, at: "22:44:30", within: 14m30s}
            - at: "12:00"
      - expect: len(seen) > 25

  - name: a lamp that is out of reach is caught up with
    with: {lights: lamp, spread: 0s}
    given: {away: on, lamp: unavailable}
    steps:
      - {at: "19:00", report: {lamp: off}}
      - {at: "22:00", report: {lamp: unavailable}}
      - {at: "23:30", report: {lamp: on}}
      - sent: [{lamp: on, at: "19:00"}, {lamp: off, at: "23:30"}]

  - name: a dropout of `away` does not leave the lamp on, and a person's off stands
    with: {lights: [lamp, spot], spread: 0s}
    given: {away: on, lamp: off, spot: off}
    steps:
      - {at: "19:00", report: {away: unavailable, spot: off}}
      - {at: "23:30", sent: [lamp: on, spot: on, {lamp: off, at: "22:30"}]}

  - name: from before sunset until past midnight
    house: |
      home: {timezone: Europe/Berlin, latitude: 52.52, longitude: 13.40}
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      switches: {away: {initial: on}}
      packs:
        porch:
          use: home/presence_simulation
          with: {away: away, lights: lamp, on_at: sunset - 20m, off_at: "23:50"}
    start: 2027-01-15 12:00
    given: {lamp: off}
    steps:
      # The sun sets at 16:22.
      - {at: "16:01:45", set: {porch.on_delay: 10, porch.off_delay: 25}}
      - {at: "06:00", sent: [{lamp: on, at: "16:12", within: 2m}, {lamp: off, at: "00:15"}]}
      - {reload: {edit: {"sunset - 20m": "00:10"}}, refused: further apart than spread}

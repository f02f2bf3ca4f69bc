scenarios:
  - name: else waits for the device, and runs only if it failed
    house: |
      adapters: {hub: {type: simulated}}
      devices: {valve: {confirm_within: 20s}}
      rules:
        open:
          on: {event: go}
          then:
            - toggle: valve
              else: [notify: stuck, stop]
            - notify: done
    given: {valve: off}
    steps:
      - devices: {valve: 5s}
      - emit: go
      - {at: "12:01", sent: [valve: on, {notify: done, at: "12:00:05"}]}
      - devices: {valve: deaf}
      - emit: go
      - {at: "12:02", sent: [valve: off, {notify: stuck, at: "12:01:20"}, {valve: off, at: "12:01:50"}]}
      - report: {valve: unavailable}
      - emit: go
      - sent: [notify: stuck]

  - name: restart_on begins the count again, and lets the rule fire again
    house: |
      switches: {high: {}, poke: {kind: button}}
      rules:
        shed:
          when: {test: high, for: {at_least: 10s, restart_on: {reported: poke}}}
          then: [notify: shed]
    steps:
      - set: {high: on}
      - {at: "12:00:06", press: poke}
      - {at: "12:00:20", press: poke}
      - {at: "12:01", sent: [{notify: shed, at: "12:00:16"}, {notify: shed, at: "12:00:30"}]}

  - name: a clock time takes an offset, and wraps round midnight
    house: |
      rules:
        chime: {on: {at: [18:00 + 12m, 00:10 - 20m]}, then: [notify: chime]}
    steps:
      - {at: "06:00", sent: [{notify: chime, at: "18:12"}, {notify: chime, at: "23:50"}]}

  - name: a fade leaves out a last step that is later than it allows
    house: |
      switches: {lamp: {kind: dimmer}}
      rules:
        wake: {on: {event: go}, then: [fade: {entity: lamp, from: 10, to: 100, over: 9m, every: 1m, late: 5m}]}
    steps:
      - emit: go
      - restart: 14m
      - expect: {lamp.brightness: 100}
      - emit: go
      - restart: 14m1s
      - expect: {lamp.brightness: 10}

  - name: stop can end just one of a rule's reactions
    house: |
      switches: {door: {}}
      rules:
        watch: {when: door, then: [delay: 1m, notify: opened], reset: [delay: 1m, notify: closed]}
        hush: {on: {event: hush}, then: [stop: {name: watch, part: reset}]}
    steps:
      - set: {door: on}
      - emit: hush
      - {at: "12:05", set: {door: off}}
      - emit: hush
      - {at: "12:10", sent: [notify: opened]}

# Events on just what the hub says, and the other keys that imported rules use.
scenarios:
  - name: a return from a dropout is a change of the hub's text, but a lost link is none
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      devices: {door: hass>binary_sensor.door}
      rules:
        text: {on: {changed: door.hub_state, to: "on"}, then: [notify: "text from ${{ trigger.before.state }}"]}
        state: {on: {changed: door, to: on}, then: [notify: state]}
    given: {door: on}
    steps:
      - report: {door: unavailable}
      - report: {door: on}
      - sent: [notify: text from unavailable]
      - link: {hass: down}
      - link: {hass: up}
      - restart: 1m
      - sent: []

  - name: a dropout ends the count of a held change of the hub's text
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      devices: {door: hass>binary_sensor.door}
      rules:
        open: {on: {changed: door.hub_state, to: "on", for: 2m}, then: [notify: open]}
    start: 2027-01-13 12:00
    given: {door: off}
    steps:
      - report: {door: on}
      - advance: 1m
      - report: {door: unavailable}
      - report: {door: on}
      - advance: 5m
      - sent: [{notify: open, at: 12:03}]

  - name: a rule's let is taken at the firing, and a queue has a limit
    house: |
      variables: {level: {initial: 0}}
      rules:
        tell:
          mode: queue
          max_runs: 2
          on: {changed: level}
          let: {seen: level}
          if: seen != 2
          then: [delay: 1m, notify: "${{ seen }}"]
    steps:
      - set: {level: 1}
      - set: {level: 2}
      - set: {level: 3}
      - set: {level: 4}
      - restart: 1s
      - advance: 5m
      - sent: [notify: "1", notify: "3"]

  - name: a failure ends the run only with on_failure stop, and only if it is not handled
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      rules:
        stops:
          on_failure: stop
          on: {event: first}
          then: [{call: a.b, else: [notify: handled]}, call: a.b, notify: after]
        goes_on: {on: {event: second}, then: [call: a.b, notify: after]}
    steps:
      - answer: {call: {error: broken}}
      - emit: first
      - alert: broken
      - sent: [call: {}, notify: handled, call: {}]
      - emit: second
      - alert: broken
      - sent: [call: {}, notify: after]

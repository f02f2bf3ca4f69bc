# Rules in shadow, and passing a job between an automation and its rule.
x-every-route: &every_route |
  adapters:
    hass: {type: home_assistant, url: "http://x", token: t}
    broker: {type: mqtt, url: "mqtt://x"}
  devices: {lamp: hass>light.lamp, door: hass>binary_sensor.door}
  switches: {flag: {}}
  variables: {count: {initial: 0}}
  programs: {beep: /bin/true}
  routines:
    helper: {then: [turn_on: lamp]}
  rules:
    trial:
      shadow: true
      on: {changed: door, to: on}
      then:
        - snapshot: lamp
        - turn_on: [lamp, flag]
        - set: {count: 1}
        - script: 'performAction(lamp, "power_switch.on", {})'
        - script: count = 2
        - call: {service: light.turn_on, entity: lamp}
        - turn_off: {area: Hall}
        - hub_action: {scene: scene.evening}
        - emit: hass>rang
        - emit: rang
        - publish: {topic: a, payload: b}
        - http: http://x
        - exec: beep
        - notify: hello
        - run: helper
        - run: {name: helper, background: true}
        - run: live
        - disable: live
        - fade: {entity: lamp, to: 90, over: 1m}
        - restore: lamp
      finally: [turn_on: lamp]
    live:
      on: [{event: rang}, {changed: flag}, {changed: count}]
      then: [notify: live]
x-replacement: &replacement |
  adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
  devices: {lamp: hass>light.lamp, door: hass>binary_sensor.door, original: hass>automation.hall}
  rules:
    hall:
      replaces: original
      on: {changed: door, to: on}
      then: [notify: first, delay: 1m, notify: second]
x-quiet: &quiet {lamp: {state: off, brightness: 10, area: Hall}, door: off}
x-idle: &idle {door: off, original: on}

scenarios:
  - name: a rule in shadow sends nothing by any route, and sets nothing off
    house: *every_route
    shadow: true
    given: *quiet
    steps:
      - report: {door: on}
      - advance: 30s
      - restart: 10s
      - advance: 5m
      - expect: {flag: off, count: 0}
      - sent: []
      - emit: rang
      - sent: [notify: live]

  - name: a house in shadow keeps its own state, and sends nothing
    shadow: true
    house: |
      home: {shadow: true}
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp, fan: {id: hub>fan, off_after: 1m}, heater: hub>heater}
      switches: {flag: {}, twin: {bind: lamp}}
      keep:
        heater: [{when: flag, state: on}, {state: off}]
      rules:
        go: {on: {event: go}, then: [turn_on: [flag, twin], notify: hello]}
    given: {lamp: off, fan: off, heater: off}
    steps:
      - emit: go
      - report: {fan: on}
      - advance: 1h
      - expect: flag
      - sent: []

  - name: a file in shadow may write what only it reads
    shadow: true
    house: |
      shadow: true
      adapters: {hub: {type: simulated}}
      devices: {heater: hub>heater}
      variables: {count: {initial: 0}}
      keep:
        heater: [{when: count > 0, state: on}, {state: off}]
      rules:
        go: {on: {event: go}, then: [set: {count: 1}]}
    given: {heater: off}
    steps:
      - emit: go
      - expect: count == 1
      - sent: []

  - name: a rule goes live only when its automation is reported off
    house: *replacement
    shadow: true
    given: *idle
    steps:
      - rule: {hall: take_over}
      - sent: [call: {service: automation.turn_off}]
      - report: {door: on}
      - advance: 2m
      - sent: []
      - report: {original: off, door: off}
      - report: {door: on}
      - sent: [notify: first]

  - name: turning the automation off by hand does not take over
    house: *replacement
    shadow: true
    given: *idle
    steps:
      - report: {original: off}
      - report: {door: on}
      - advance: 2m
      - sent: []

  - name: an order that a crash has interrupted is given again
    house: *replacement
    shadow: true
    given: *idle
    steps:
      - rule: {hall: take_over}
      - sent: [call: {service: automation.turn_off}]
      - restart: 1m
      - sent: [call: {service: automation.turn_off}]
      - report: {original: off}
      - rule: {hall: hand_back}
      - sent: [call: {service: automation.turn_on}]
      - restart: 1m
      - report: {door: on}
      - sent: [call: {service: automation.turn_on}]

  - name: an automation that is turned on again puts its rule in shadow, even in a run
    house: *replacement
    shadow: true
    given: *idle
    steps:
      - rule: {hall: take_over}
      - report: {original: off}
      - sent: any
      - report: {door: on}
      - report: {original: on}
      - alert: is on again
      - advance: 2m
      - sent: [notify: first]

  - name: an automation that is unavailable cannot be taken over
    house: *replacement
    shadow: true
    given: {door: off}
    steps:
      - rule: {hall: take_over}
        refused: is unavailable

  - name: a rule stays live while its automation is unavailable, and when that is deleted
    house: *replacement
    shadow: true
    given: *idle
    steps:
      - rule: {hall: take_over}
      - report: {original: off}
      - sent: any
      - report: {original: unavailable}
      - report: {door: on}
      - report: {original: removed, door: off}
      - alert: original
      - restart: 1s
      - report: {door: on}
      - sent: [notify: first, notify: first]

  - name: a rule that is renamed and edited at once still does the job
    house: *replacement
    shadow: true
    given: *idle
    steps:
      - rule: {hall: take_over}
      - report: {original: off}
      - sent: any
      - reload: {edit: {"  hall:": "  landing:", "notify: first": "notify: new", "to: on": "to: [on]"}}
      - restart: 1m
      - report: {door: on}
      - sent: [notify: new]
      - advance: 2m
      - rule: {landing: hand_back}
      - report: {original: on}
      - sent: any
      - reload: {}
      - restart: 1m
      - report: {original: off, door: off}
      - report: {door: on}
      - sent: []

  - name: a rule that is pointed at another automation has not taken over from that
    house: *replacement
    shadow: true
    given: *idle
    steps:
      - rule: {hall: take_over}
      - report: {original: off}
      - sent: any
      - reload: {edit: {automation.hall: automation.porch}}
      - alert: hass>automation.hall was turned off for the rule hall
      - report: {original: off}
      - report: {door: on}
      - sent: []

  - name: deleting a rule that has taken over raises an alert
    house: *replacement
    shadow: true
    given: *idle
    steps:
      - rule: {hall: take_over}
      - report: {original: off}
      - reload: {edit: {"  hall:": "  other:", "replaces: original": "mode: ignore", first: new, "to: on": "to: off"}}
      - alert: no rule does its job now

  - name: a rule that gives up its replaces goes on like any other
    house: *replacement
    shadow: true
    given: *idle
    steps:
      - rule: {hall: take_over}
      - report: {original: off}
      - sent: any
      - reload: {edit: {"replaces: original": "mode: restart"}}
      - report: {door: on}
      - sent: [notify: first]

# What the engine does for every adapter with a real hub. In a scenario, none of them connects.
x-house: &house |
  adapters: {vera: {type: vera, url: "http://127.0.0.1:3480"}}
  devices: {lamp: {id: vera>14, kind: dimmer}, link: vera>system}
  rules:
    lost: {when: {test: not link, for: 1m}, then: [notify: lost], reset: [notify: back]}

scenarios:
  - name: a hub's health is an entity, which stays known while the hub's devices are not
    house: *house
    given: {lamp: on}
    steps:
      - expect: {link: on, link.class: connection}
      - link: {vera: down}
      - expect: {link: off, link.available: true, lamp.available: false}
      - {at: "12:05", link: {vera: up}}
      - sent: [{notify: lost, at: "12:01"}, {notify: back, at: "12:05"}]
      - {set: {link: off}, refused: can only be read}

  - name: of the commands that a hub may have lost, the latest goes again when it is back
    house: *house
    given: {lamp: off}
    steps:
      - devices: {lamp: deaf}
      - set: {lamp: {brightness: 20}}
      - set: {lamp: {brightness: 70}}
      - link: {vera: down}
      - devices: {lamp: obedient}
      - advance: 5s
      - sent: [lamp: {brightness: 20}, lamp: {brightness: 70}]
      - link: {vera: up}
      - advance: 1m
      - sent: [lamp: {brightness: 70}]
      - expect: {lamp.brightness: 70}

  - name: a command that did arrive is not sent again
    house: *house
    given: {lamp: off}
    steps:
      - devices: {lamp: 2s}
      - set: {lamp: on}
      - link: {vera: down}
      - advance: 5s
      - link: {vera: up}
      - advance: 1m
      - sent: [lamp: on]
      - expect: lamp

  - name: nor is one that has expired
    house: *house
    given: {lamp: off}
    steps:
      - devices: {lamp: deaf}
      - set: {lamp: on}
      - link: {vera: down}
      - advance: 30s
      - alert: lamp did not confirm
      - link: {vera: up}
      - advance: 1m
      - sent: [lamp: on]

  - name: a routine that an adapter lists can be started from outside, as a rule
    house: |
      adapters: {phone: {type: imperihome, routines: "good_*"}}
      switches: {lamp: {}}
      routines: {good_night: [turn_off: lamp]}
    given: {lamp: on}
    steps:
      - rule: {good_night(): run}
      - expect: not lamp

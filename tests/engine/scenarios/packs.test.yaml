scenarios:
  - name: a pack that is used twice keeps its names apart, and each takes its own parameters
    house: |
      adapters: {hub: {type: simulated}}
      devices: {hall_lamp: hub>hall, porch_lamp: hub>porch}
      packs:
        hall: {use: ./stair_timer, with: {lamp: hall_lamp, variable: HallPresses}}
        porch: {use: ./stair_timer, with: {lamp: porch_lamp, stay: 5m, variable: PorchPresses}}
    given: {hall_lamp: off, porch_lamp: off}
    steps:
      - press: [hall.button, porch.button, porch.button]
      - restart: 10s
      - advance: 1h
      - sent: [hall_lamp: on, porch_lamp: on, {hall_lamp: off, at: "12:01"}, {porch_lamp: off, at: "12:05"}]
      - expect: {hall.presses: 1, porch.presses: 2}

  - name: an offered variable is one variable under two names
    house: |
      switches: {light: {}}
      packs: {hall: {use: ./stair_timer, with: {lamp: light}}}
      rules: {tell: {on: {changed: Presses}, then: [notify: "${{ hall.presses }}"]}}
    steps:
      - set: {Presses: 5}
      - press: hall.button
      - sent: [notify: 5, notify: 6]

  - name: a pack's names hide the house's, and its rules are known by their own
    house: |
      switches: {light: {}, button: {kind: button}}
      packs: {hall: {use: ./stair_timer, with: {lamp: light}}}
    steps:
      - press: button
      - expect: {light: off, hall.enabled: true}
      - rule: {hall.light_up: disable}
      - expect: {hall.enabled: false}

  - name: a run follows an edit of its instance's parameters, and the other's is left alone
    house: |
      switches: {a: {}, b: {}}
      packs:
        hall: {use: ./stair_timer, with: {lamp: a, stay: 2m, variable: A}}
        porch: {use: ./stair_timer, with: {lamp: b, stay: 5m, variable: B}}
    steps:
      - press: [hall.button, porch.button]
      - reload: {edit: {"stay: 2m": "stay: 3m"}}
      - {at: "12:01:59", expect: a}
      - {at: "12:03", expect: {a: off, b: on, hall.presses: 1}}
      - {at: "12:05", expect: not b}

scenarios:
  - name: it keeps the band and the cycle, and stops for a window or a lost thermometer
    start: 2027-01-13 05:00
    with: {windows: window}
    given: {thermometer: 20, heater: off, window: off}
    steps:
      - {at: "06:00", report: {thermometer: 19.4}}
      - {at: "06:04", report: {thermometer: 20.6}}
      - {at: "06:06", report: {heater: unavailable}}
      - {at: "06:07", report: {heater: on}}
      - {at: "06:21", report: {thermometer: 20}}
      - {at: "06:22", report: {thermometer: 19.5}}
      - {at: "06:25", report: {thermometer: 19}}
      - {at: "06:26:00", report: {window: on}}
      - {at: "06:26:30", report: {window: off}}
      - {at: "06:28", report: {window: on}}
      - {at: "06:32", expect: {status: paused}}
      - report: {window: off}
      - {at: "07:00", report: {thermometer: unavailable}}
      - {at: "07:30", expect: {status: no reading}}
      - report: {thermometer: 19}
      - sent:
          - {heater: on, at: "06:00"}
          - {heater: off, at: "06:10"}
          - {heater: on, at: "06:25"}
          - {heater: off, at: "06:29"}
          - {heater: on, at: "06:39"}
          - {heater: off, at: "07:05"}
          - {heater: on, at: "07:30"}

  - name: a restart forgets neither the heating nor the cycle
    given: {thermometer: 19, heater: off}
    steps:
      - report: {thermometer: 20}
      - restart: {down: 2m}
      - restart: {down: 2m, given: {thermometer: 21}}
      - {at: "12:30", sent: [{heater: on, at: "12:00"}, {heater: off, at: "12:10"}]}

  - name: a heater that is on with no thermometer at the first start goes off
    given: {heater: on}
    steps:
      - {at: "12:30", sent: [{heater: off, at: "12:05"}]}

  - name: a thermometer that falls silent does not heat for ever, and is reported
    given: {thermometer: 18, heater: off}
    steps:
      - {at: "13:00", report: {thermometer: 18}}
      - {at: "18:00", report: {thermometer: 18}}
      - sent:
          - heater: on
          - {heater: off, at: "16:05"}
          - {notify: "thermometer gives no valid reading, so heater cannot heat.", at: "17:00"}
          - {heater: on, at: "18:00"}
          - notify: thermometer gives readings again.

  - name: nonsense from a broken probe is no reading
    given: {thermometer: 20, heater: off}
    steps:
      - report: {thermometer: -127}
      - {at: "12:10", report: {thermometer: error}}
      - {at: "12:20", sent: []}
      - expect: {status: no reading}

  - name: a heater that misses the command to stop is told again
    given: {thermometer: 19, heater: on}
    steps:
      - devices: {heater: deaf}
      - report: {thermometer: 21}
      - {at: "12:01:30", devices: {heater: obedient}}
      - at: "12:30"
        sent:
          - {heater: off, at: "12:00"}
          - {heater: off, at: "12:00:45"}
          - {heater: off, at: "12:01"}
          - {heater: off, at: "12:01:45"}
      - alert: heater did not confirm

  - name: a heater that is out of reach is reported, and put right when it is back
    given: {thermometer: 19, heater: on}
    steps:
      - report: {heater: unavailable}
      - report: {thermometer: 23}
      - {at: "13:30", report: {heater: on}}
      - sent:
          - {notify: "heater is out of reach, and may be on or off.", at: "13:00"}
          - {heater: off, at: "13:30"}
          - notify: heater is back.

  - name: a switching by hand stands for one cycle, but not with a window open
    with: {windows: window}
    given: {thermometer: 22, heater: off, window: off}
    steps:
      - report: {heater: on}
      - {at: "12:20", report: {window: on}}
      - {at: "12:30", report: {heater: on}}
      - sent: [{heater: off, at: "12:10"}, {heater: off, at: "12:30"}]

  - name: a window sensor that dies while open does not leave the room cold
    with: {windows: [left, right]}
    given: {thermometer: 20, heater: off, left: on, right: off}
    steps:
      - {at: "12:05", report: {thermometer: 17}}
      - {at: "12:20", report: {left: unavailable}}
      - sent: [{heater: on, at: "12:20"}]

  - name: a hub that drops out does not heat a room whose window is still open
    with: {windows: window}
    given: {thermometer: 21, heater: off, window: on}
    steps:
      - {at: "12:05", report: {thermometer: 15}}
      - {at: "13:00", link: {simulated: down}}
      - {at: "13:00:01", link: {simulated: up}}
      - {at: "13:30", expect: {status: paused}}
      - sent: []

  - name: a pause still keeps the frost out
    with: {only_if: winter}
    given: {thermometer: 10, heater: off, winter: off}
    steps:
      - {at: "12:10", report: {thermometer: 4.4}}
      - {at: "12:30", report: {thermometer: 5.6}}
      - sent: [{heater: on, at: "12:10"}, {heater: off, at: "12:30"}]

  - name: a setpoint moves the band within limits, and `target` stands in for it
    with: {setpoint: dial, target: 18, tolerance: 0.3, max_target: 24, min_cycle: 1m}
    given: {thermometer: 19.8, heater: off, dial: 20.1}
    steps:
      - {at: "12:05", report: {dial: 200}}
      - expect: {goal: 24}
      - {at: "12:07", report: {dial: unavailable}}
      - expect: {goal: 18}
      - sent: [{heater: on, at: "12:05"}, {heater: off, at: "12:07"}]

  - name: an edit takes effect at once, and a senseless one is refused
    house: |
      adapters: {hub: {type: simulated}}
      devices: {relay: hub>relay, probe: hub>probe}
      packs:
        room: {use: home/thermostat, with: {heater: relay, thermometer: probe, target: 18}}
    given: {probe: 18, relay: off}
    steps:
      - {reload: {edit: {"target: 18": "target: 68"}}, refused: between min_target and max_target}
      - sent: []
      - reload: {edit: {"target: 18": "target: 21"}}
      - sent: [relay: on]

  - name: a thermometer that is gone after a restart turns the heater off
    given: {thermometer: 19, heater: on}
    steps:
      - restart: {down: 10m, given: {thermometer: unavailable}}
      - {at: "12:30", sent: [{heater: off, at: "12:15"}]}

  - name: a heater that has never said how it is, is started in the cold
    given: {thermometer: 18, heater: unknown}
    steps:
      - advance: 5m
      - sent: [heater: on]
      - expect: {status: heating}

  - name: a heater that has never said how it is, is stopped in the warm
    given: {thermometer: 23, heater: unknown}
    steps:
      - advance: 5m
      - sent: [heater: off]
      - expect: {status: idle}

description: |
  Switches a heater to hold a temperature. It pauses for an open window, guards against frost,
  and turns the heater off when there is no reading to trust.

parameters:
  heater:
    type: entity
    description: The relay or valve that heats while it is on.
  thermometer:
    type: entity
    description: The device that measures the room's temperature.
  target:
    type: number
    default: 20
    description: The temperature to hold, unless `setpoint` gives one.
  setpoint:
    type: entity
    default: null
    description: A number switch, sensor or variable that replaces `target` while it has a number.
  tolerance:
    type: number
    default: 0.5
    min: 0.05
    description: The heater goes on this far below the target, and off this far above it.
  min_target:
    type: number
    default: 5
    description: Frost protection. It is held even during a pause, and `setpoint` cannot go below it.
  max_target:
    type: number
    default: 30
    description: "`setpoint` cannot go above this."
  min_cycle:
    type: duration
    default: 10m
    description: The least time between two switchings. Only a pause or a lost reading cuts it short.
  windows:
    type: entities
    default: []
    description: Windows and doors that pause the heating. One that is unavailable counts as closed.
  window_delay:
    type: duration
    default: 1m
    description: How long a window is open before the pause begins.
  sensor_timeout:
    type: duration
    default: 5m
    description: The heater goes off when there has been no valid reading for this long.
  stale_after:
    type: duration
    default: 3h
    description: A reading is no longer valid when the thermometer has been silent for this long.
  warn_after:
    type: duration
    default: 1h
    description: A message is sent when there has been no valid reading, or no heater, for this long.
  only_if:
    type: entity
    default: null
    description: A switch, variable or condition. The heating pauses while it is false.
  notify:
    type: list
    default: null
    description: The notifiers that get its messages. By default all.

requires:
  - test: min_target <= target and target <= max_target
    message: target must lie between min_target and max_target.
  - test: duration(stale_after) > 0
    message: stale_after must be longer than 0s.

variables:
  # Broken probes send numbers too, such as -127. The range is wide enough for Fahrenheit.
  reading:
    expr: 'not silent and float(thermometer) > -50 and float(thermometer) < 150 ? float(thermometer) : unknown'
    description: The temperature, or unknown if it cannot be trusted.
  goal:
    expr: |
      local asked = float(setpoint ?? target);
      paused ? min_target : isNaN(asked) ? target : constrain(asked, min_target, max_target)
    description: The temperature that is being held.
  status:
    expr: |
      not heater.reachable ? "no heater" : blind ? "no reading" : (heater ?? false) ? "heating" : paused ? "paused" : "idle"
    description: heating, idle, paused, no reading or no heater

conditions:
  silent:
    not:
      any:
        - {reported: thermometer, linger: "${{ stale_after }}"}
        - {changed: thermometer, linger: "${{ stale_after }}"}
    unknown: false
  blind: {test: isnull(reading), for: "${{ sensor_timeout }}"}
  paused:
    any:
      # Apart, so that a window that drops out and comes back open does not begin its delay again.
      - all: [{test: any(windows), for: "${{ window_delay }}"}, {test: any(windows), unknown: false}]
      - not (only_if ?? true)
  # A switching by hand counts too, so it stands for one cycle.
  resting:
    test: {changed: heater, linger: "${{ min_cycle }}"}
    unknown: false

  # Rounded, so that 19.8 is not below 20.1 - 0.3.
  cold: {test: "round(goal - reading, 3) > tolerance", unknown: false}
  warm: {test: "round(reading - goal, 3) > tolerance", unknown: false}

  # A heater that has never said how it is gets whichever command is due.
  should_start:
    test: heater.reachable and not (heater ?? false) and cold and not resting
    unknown: false
  should_stop:
    test: heater.reachable and (heater ?? true) and (blind or (paused and (warm or isnull(reading))) or (warm and not resting))
    unknown: false

rules:
  # Both commands are repeated until the heater reports that it has obeyed.
  start:
    when: should_start
    then:
      - repeat: {while: should_start, every: 1m, then: [turn_on: heater]}

  stop:
    when: should_stop
    then:
      - repeat: {while: should_stop, every: 1m, then: [turn_off: heater]}

  warn_of_thermometer:
    when: {test: isnull(reading), for: "${{ warn_after }}"}
    then:
      - notify:
          message: ${{ thermometer.name }} gives no valid reading, so ${{ heater.name }} cannot heat.
          to: ${{ notify }}
    reset:
      - notify: {message: "${{ thermometer.name }} gives readings again.", to: "${{ notify }}"}

  warn_of_heater:
    when: {not: heater.reachable, for: "${{ warn_after }}"}
    then:
      - notify: {message: "${{ heater.name }} is out of reach, and may be on or off.", to: "${{ notify }}"}
    reset:
      - notify: {message: "${{ heater.name }} is back.", to: "${{ notify }}"}

description: |
  Fades lights up, so that they are brightest at the time to get up.
  Touching a light ends its fade for that day.

parameters:
  lights:
    type: entities
    description: Dimmable lights. One that is brighter than `start_brightness` already is left alone.
  at:
    type: time
    default: "07:00"
    description: When the fade ends, unless `alarm` gives a time.
  alarm:
    type: entity
    default: null
    description: A text switch, sensor or variable with a time like 06:40. Its last valid time counts.
  days:
    type: list
    default: [weekdays]
    description: The days to get up on.
  fade_for:
    type: duration
    default: 18m
    description: How long the fade takes.
  step_every:
    type: duration
    default: 2m
    description: The time between two levels.
  start_brightness:
    type: integer
    default: 10
    min: 1
    max: 100
    description: The first level, in percent.
  end_brightness:
    type: integer
    default: 100
    min: 1
    max: 100
    description: The last level, in percent.
  only_if:
    type: entity
    default: null
    description: A switch, variable or condition. No fade begins while it is false.

requires:
  - test: start_brightness < end_brightness
    message: start_brightness must be below end_brightness.
  - test: duration(step_every) >= 1000 and duration(step_every) <= duration(fade_for)
    message: step_every must be at least 1s, and no longer than fade_for.

variables:
  last_alarm: {description: "The last valid time of `alarm`, which outlasts a dropout."}
  wake_time:
    expr: 'typeof(alarm) == "null" ? at : last_alarm ?? at'
    description: When the next fade ends.

rules:
  follow_alarm:
    when:
      test: match(str(alarm), "^([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?$") != null and alarm != last_alarm
      unknown: false
    then:
      - set: {last_alarm: "${{ alarm }}"}

  sunrise:
    for_each: lights
    as: light
    on: {at: "${{ wake_time }}", offset: "-${{ fade_for }}", days: "${{ days }}", late: "${{ fade_for }}"}
    if: (light.brightness ?? 0) <= start_brightness and (only_if ?? true)
    then:
      - fade:
          entity: ${{ light }}
          from: ${{ start_brightness }}
          to: ${{ end_brightness }}
          over: ${{ fade_for }}
          every: ${{ step_every }}
          since: ${{ trigger.due }}
          late: 15m   # after a longer outage, the last step is no longer wanted

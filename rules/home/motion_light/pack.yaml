description: |
  Turns lights on for motion in the dark, and off when the motion has ended.
  Whoever switches or dims one by hand is left in charge for a while.

parameters:
  motion:
    type: entities
    description: Motion sensors. One that is unavailable counts as seeing nothing.
  lights:
    type: entities
    description: The lights to switch.
  lux:
    type: entity
    default: null
    description: A light sensor. Without one, or while it is unavailable, it counts as dark.
  dark_below:
    type: number
    default: 30
    min: 0
    description: It is dark when `lux` is below this.
  brightness:
    type: integer
    default: null
    min: 1
    max: 100
    description: In percent. Without it, the lights are just turned on.
  off_after:
    type: duration
    default: 2m
    description: How long a light stays on without motion.
  manual_for:
    type: duration
    default: 30m
    description: How long the lights are left alone after the latest change by hand.
  only_if:
    type: entity
    default: null
    description: A switch, variable or condition. Motion turns no light on while it is false.

requires:
  - test: duration(off_after) > 0
    message: off_after must be longer than 0s.

conditions:
  moving: {test: any(motion), unknown: false}
  dark: isnull(lux) or lux < dark_below
  manual:
    description: A person has switched or dimmed a light lately.
    test: {changed: [lights, lights.brightness], by: person, linger: "${{ manual_for }}"}
    unknown: false

rules:
  # Darkness is judged only here. Once the lights are on, the sensor sees their light.
  light_up:
    for_each: lights
    as: light
    on: {changed: motion, to: on}
    if: [dark, not manual, light.reachable, "only_if ?? true"]
    then:
      - if: brightness == null
        then: [turn_on: "${{ light }}"]
        else: [set: {"${{ light }}": {brightness: "${{ brightness }}"}}]

  # A state, not a delay: it also catches a light that was out of reach when its time came.
  go_dark:
    for_each: lights
    as: light
    when:
      - {test: light and not moving, for: "${{ off_after }}"}
      - light.available and not manual
    then:
      - turn_off: ${{ light }}

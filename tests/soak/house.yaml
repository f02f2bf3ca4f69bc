# The part of the soak's house that never changes. house.py adds the broker, the sensors, and a file that is edited.

journal: {megabytes: 4}

devices:
  receipt: {adapter: broker, kind: text, command_topic: soak/receipt}
  # These hear their own commands from the broker, as the echo.
  valve_a: {adapter: broker, topic: soak/valve/a, command_topic: soak/valve/a, initial: off}
  valve_b: {adapter: broker, topic: soak/valve/b, command_topic: soak/valve/b, initial: off}
  heater: {adapter: broker, topic: soak/heater, command_topic: soak/heater, initial: off}
  hall_lamp: {adapter: broker, topic: soak/hall_lamp, command_topic: soak/hall_lamp, initial: off}

switches:
  zones: {count: 4}
  up: {}
  down: {}
  left: {}
  right: {}
  pump: {off_after: 300ms}
  level: {kind: dimmer}
  guard: {}

variables:
  seen: {initial: 0}
  breaches: {initial: 0}
  rings: {initial: []}
  target: {initial: 20, type: number}
  note_0: {initial: 0}
  note_1: {initial: 0}
  warmest: {expr: "max(t0, t1, t2, t3)"}

conditions:
  in_order: sum(zones) <= 1 and not (up and down) and left == right and target <= 25 and not (valve_a and valve_b)

groups:
  watering: {members: zones, at_most: 1, conflict: replace, gap: 20ms}
  valves: {members: [valve_a, valve_b], at_most: 1, conflict: replace}
  blind: {members: [up, down], at_most: 1}
  pair: {members: [left, right], same: true}

keep:
  heater:
    - {when: {test: t4 > 25, unknown: true}, state: off}
    - {manual: 200ms}
    - {state: on}
  guard:
    - {state: on}

packs:
  game: {use: lights_out}
  hall: {use: home/motion_light, with: {motion: [m0, m1], lights: [hall_lamp], off_after: 100ms, manual_for: 1s}}

rules:
  # The feeder sends a mark after each batch, and learns from the receipt how many readings have been handled.
  count:
    on: {reported: sensors}
    then: [script: seen = seen + 1]
  give_receipt:
    on: {mqtt: soak/mark}
    then: [set: {receipt: "${{ trigger.payload }} saw ${{ seen }}"}]

  note_breach:
    when: not in_order
    then: [script: breaches = breaches + 1]
  check_target:
    on: {written: target}
    if: trigger.value > 25
    then: [refuse: 25 degrees at most]

  water:
    on: {changed: m2}
    then: [turn_on: "${{ zones[seen % 4] }}"]
  swap_valves:
    on: {changed: m3, to: on}
    mode: ignore
    then:
      - {turn_on: valve_a, result: outcome}
      - delay: 20ms
      - {turn_on: valve_b, result: outcome}
  follow:
    on: {changed: m4}
    then: [toggle: left]
  prime_pump:
    when: {test: m5, count: {times: 3, within: 1s}}
    then: [turn_on: pump]
  dim:
    when: {test: warmest > 25, linger: 50ms}
    then: [set: {level: {brightness: 80}}]
    reset: [set: {level: {brightness: 20}}]
  watch_motion:
    for_each: motions
    as: sensor
    when: {test: sensor, for: 10ms}
    then:
      - wait: not sensor
        timeout: 100ms
        result: outcome
  ring:
    on: {mqtt: soak/bell/+}
    mode: parallel
    then:
      - delay: 30ms
      - script: push(rings, trigger.topic, 20)
      - publish: {topic: soak/chime, payload: "${{ trigger.payload }}"}
        result: outcome
  beat:
    on: {every: 250ms}
    then: [emit: beat]
  linger_over_reply:
    on: {request: /slow}
    then:
      - delay: 200ms
      - respond: done

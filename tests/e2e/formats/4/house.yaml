# The house that wrote state.db beside it. Neither file may ever change.
# The hub had said that it is in Asia/Tokyo, the heater is owed an off, and this rule had just been taken out as it ran:
#   drain: {on: {event: drain}, then: [turn_on: pump, delay: 3s, turn_off: pump]}
journal: {days: 3650}
adapters:
  hub: {type: simulated}
  hass: {type: home_assistant, url: !secret url, token: !secret token}
devices:
  valve: {adapter: hub, initial: off}
  heater: hass>switch.heater
switches:
  lamp: {kind: dimmer}
  level: {kind: number}
  mode: {kind: select, options: [day, night]}
  released: {}
  pump: {}
  zones: {count: 2}
  dials: {kind: number, initial: 1, count: 210}
constants:
  word: !secret word
variables:
  note: {}
  zero: {initial: 5}
  trail: {initial: []}
conditions:
  latched: {test: zones.1, until: zones.0}
routines:
  hold:
    parameters: [word]
    then:
      - parallel:
          - [wait: released, script: "push(trail, word)"]
          - [wait: {test: released, for: 1ms}]
rules:
  spare: {when: lamp, then: [script: "push(trail, 'lit')"]}
  turn: {on: {event: turn}, then: [set: {dials: "${{ trigger.data }}"}]}
  rest: {on: {event: rest}, then: [turn_off: heater]}
  water:
    on: {request: /water}
    if: level < 30 and trigger.query.word == word
    then: [emit: {event: begin, data: {word: "go "}}]
  waiter:
    on: {event: begin}
    variables: {runs: {initial: 0}}
    then:
      - script: runs += 1
      - snapshot: lamp
      - turn_on: [lamp, valve]
      - repeat:
          for_each: ["one", "two"]
          then: [run: {name: hold, with: {word: "${{ trigger.data.word + item + runs }}"}}]
      - restore: lamp
    finally: [turn_off: valve]
  zone:
    for_each: zones
    when: item
    reset: [script: "push(trail, item.name)"]

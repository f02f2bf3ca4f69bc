# The house that wrote state.db beside it, which has rows in `recent`. Neither file may ever change.
home: {timezone: Europe/Berlin}
journal: {days: 3650}
adapters: {hub: {type: simulated}}
devices:
  valve: {initial: off}
switches:
  lamp: {kind: dimmer}
  level: {kind: number}
  mode: {kind: select, options: [day, night]}
  released: {}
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

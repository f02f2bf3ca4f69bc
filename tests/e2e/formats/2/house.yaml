# The house that wrote state.db beside it. Neither file may ever change.
home: {timezone: Europe/Berlin}
journal: {days: 3650}
adapters: {hub: {type: simulated}}
devices:
  lamp: {kind: dimmer, initial: off}
  valve: {initial: off}
switches:
  level: {kind: number}
  door: {}
  released: {}
constants:
  word: !secret word
variables:
  note: {}
rules:
  dice:
    on: {event: roll}
    then: [set: {lamp: {brightness: "${{ 1 + floor(random() * 99) }}"}}]
  held:
    when: {test: door, for: 1h}
    then: [notify: The door is open.]
  water:
    on: {request: /water}
    if: level < 30 and trigger.query.word == word
    then: [emit: begin]
  waiter:
    on: {event: begin}
    then:
      - wait: released
      - turn_on: valve

# The house that wrote state.db beside it. Neither file may ever change.
home: {timezone: Europe/Berlin}
adapters: {hub: {type: simulated}}
devices:
  valve: {initial: off}
switches:
  lamp: {kind: dimmer}
  mode: {kind: select, options: [day, night]}
  released: {}
  zones: {count: 2}
variables:
  note: {}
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

# The house that wrote state.db beside it. Neither file may ever change.
# `level` was set to 1, 2 and so on up to 80, with a save after each. Then `turn` came with 7 and with 8, and a kill.
journal: {days: 3650}
adapters:
  hub: {type: simulated}
devices:
  valve: {adapter: hub, initial: off}
switches:
  level: {kind: number, initial: 0}
  released: {}
  dials: {kind: number, initial: 1, count: 210}
rules:
  turn: {on: {event: turn}, then: [set: {dials: "${{ trigger.data }}"}]}
  water:
    when: level > 60
    then: [turn_on: valve, wait: released, turn_off: valve]

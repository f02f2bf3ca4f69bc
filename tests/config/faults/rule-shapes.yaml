switches: {door: {}}
rules:
  neither: {then: [{log: x}]}
  both: {when: door, on: {changed: door}, then: [{log: x}]}
  event_as_state: {when: {changed: door}, then: [{log: x}]}
  state_as_event: {on: door, then: [{log: x}]}
  never_falls: {on: {changed: door}, then: [{log: x}], reset: [{log: y}]}
  too_early: {when: trigger.value, then: [{log: x}]}
  missing_dash:
    when: door
    then:
      - turn_on: door
        delay: 1s
  missing_part:
    when: door
    then:
      - fade: {entity: door, to: 10}

# expect 3:3 needs "when" or "on"
# expect 4:22 cannot stand together
# expect 5:27 put it under `on`
# expect 6:24 use `when` for a state
# expect 7:56 "reset"
# expect 8:21 have a trigger
# expect 12:9 are two actions
# expect 17:9 needs "over"

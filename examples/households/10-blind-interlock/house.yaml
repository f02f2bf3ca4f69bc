# A blind's motor has a relay for each direction, and both at once would burn it out.
# The latest request wins, after a second's pause. If a relay is out of reach, the blind stays put.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  up: {id: hub>blind_up, off_after: 30s}
  down: {id: hub>blind_down, off_after: 30s}

switches:
  blind: {kind: select, options: [stop, up, down]}

groups:
  motor: {members: [up, down], at_most: 1, conflict: replace, gap: 1s}

rules:
  move:
    on: {written: blind}
    then:
      - if: trigger.value == "stop"
        then:
          - turn_off: motor
        else:
          - turn_on: ${{ trigger.value }}
            else: [notify: The blind refused to move.]

invariants:
  never_both: {never: up and down, inputs: [blind]}

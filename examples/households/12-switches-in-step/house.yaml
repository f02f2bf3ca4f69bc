# The switches at the foot and the head of the stairs are on different hubs, and act as one.
# The last person to touch either decides. One that drops out is put right when it returns.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}
  slow_hub: {type: simulated}

devices:
  downstairs: {id: hub>stair_switch, kind: binary}
  upstairs: {id: slow_hub>stair_switch, kind: binary}

groups:
  stairs: {members: [downstairs, upstairs], same: true}

invariants:
  in_step: {never: downstairs != upstairs, for: 20s}

switches:
  door: {}
  scene: {kind: select, options: [day, night]}
keep:
  door: [{state: ajar}]
rules:
  dusk:
    on: {changed: scene, to: nihgt}
    then: [{log: dusk}]

# expect 5:18 neither on nor off
# expect 8:30 did you mean "night"

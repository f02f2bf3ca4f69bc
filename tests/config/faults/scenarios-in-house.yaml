scenarios:
  - {name: misplaced, steps: [{advance: 1m}]}

# expect 2:3 ends in .test.yaml

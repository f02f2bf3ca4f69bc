# Scenario files are not merged into the house.
scenarios:
  - {name: the lamp starts off, steps: [{expect: not lamp}]}

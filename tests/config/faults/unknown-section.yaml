# The names that the misspelt section would have given are not reported as well.
swiches: {lamp: {}}
rules:
  lit: {when: lamp, then: [{turn_off: lamp}]}

# expect 2:1 did you mean "switches"

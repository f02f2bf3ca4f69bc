switches: {gate: {}}
variables: {derived: {expr: 'refuse("no")'}}
rules:
  in_a_test: {when: 'gate and refuse("no")', then: [log: x]}

# expect 2:30 only a script
# expect 4:31 only a script

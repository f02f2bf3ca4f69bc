home: {timezone: Europe/Paris}
switches:
  lamp: {}
variables:
  guests: {initial: 0}
rules:
  lit: {when: lamp, then: [{log: two}]}

# expect 1:8 a.yaml:1:8
# expect 3:3 a.yaml:2:12
# expect 5:3 a.yaml:2:22
# expect 7:3 a.yaml:4:3

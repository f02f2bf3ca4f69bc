switches:
  lamp: {}
  lamp: {kind: dimmer}
rules:
  lit:
    when: lamp
    then: [{log: one}]
    then: [{log: two}]
switches:
  fan: {}

# expect 3:3 duplicate-keys.yaml:2:3
# expect 8:5 the key "then" is given twice
# expect 9:1 the key "switches" is given twice

switches: {door: {}}
variables:
  visits: {initial: 0}
  double: {expr: visits * 2}
rules:
  count:
    when: visits = 3
    then:
      - script: total = visits + 1
      - script: vists = 1
      - script: double = 4
      - script: local total = 1; total = total + 1; visits = total
      - set: {double: 4}

# expect 7:11 only a script can change anything
# expect 9:17 write `local total = ...`
# expect 10:17 did you mean "visits"
# expect 11:17 is derived and cannot
# expect 13:15 is derived and cannot

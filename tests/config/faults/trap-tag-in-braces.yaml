switches: {door: {}}
rules:
  shut:
    when: {test: !door, for: 1m}
    then: [{log: shut}]

# expect 4:18 as a tag

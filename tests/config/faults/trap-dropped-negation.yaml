switches: {door: {}}
rules:
  shut:
    when: ! door
    then: [{log: shut}]

# expect 4:11 YAML drops a !

switches: {door: {}}
rules:
  plain:
    when: !door
    then: [{log: shut}]
  longer:
    when: !door and door
    then: [{log: shut}]

# expect 4:11 as a tag
# expect 7:11 write `not` instead

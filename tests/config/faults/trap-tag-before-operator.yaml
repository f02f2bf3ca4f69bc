switches: {door: {}, window: {}}
rules:
  shut:
    when: !door && !window
    then: [{log: shut}]

# expect 4:11 as a tag

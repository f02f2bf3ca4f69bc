switches: {door: {}}
rules:
  open:
    when: door
    then:
      - turn_on: 14

# expect 6:18 entity

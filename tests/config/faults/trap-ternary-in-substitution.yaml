switches: {guests: {}}
rules:
  greet:
    when: guests
    then:
      - log: ${{ guests ? 100 : 40 }}

# expect 6:31 unquoted a ? b : c

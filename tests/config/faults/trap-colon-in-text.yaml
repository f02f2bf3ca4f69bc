rules:
  warn:
    on: {every: 1h}
    then:
      - notify: Warning: the door is open

# expect 5:24 YAML reads this colon as a key's

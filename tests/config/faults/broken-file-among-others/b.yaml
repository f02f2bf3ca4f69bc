# The lamp may be in the file that could not be read, so only the delay is at fault.
rules:
  lit: {when: lamp, then: [{delay: 5}]}

# expect 3:36 has no unit

# A fault in a pack that is used twice is reported once.
variables:
  score: {initial: 0}
  outside: {expr: lamp}

# expect 4:19 unknown name "lamp"

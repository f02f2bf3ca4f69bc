switches: {guests: {}}
variables:
  level:
    expr: guests ? 100 : 40

# expect 4:24 unquoted a ? b : c

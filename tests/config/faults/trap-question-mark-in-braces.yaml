switches: {guests: {}}
variables:
  level: {expr: guests ? 100 : 40}

# expect 3:24 YAML takes ? for its own

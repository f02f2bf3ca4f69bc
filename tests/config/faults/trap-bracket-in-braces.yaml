switches: {zones: {count: 2}}
variables:
  lawn: {expr: zones[0]}

# expect 3:21 YAML takes [ for its own

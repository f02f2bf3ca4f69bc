variables:
  second:
    expr: [1, 2][1]

# expect 3:17 is a YAML list or map

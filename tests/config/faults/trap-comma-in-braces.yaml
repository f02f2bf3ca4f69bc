variables:
  a: {initial: 1}
  b: {initial: 2}
  larger: {expr: max(a, b)}

# expect 4:23 expected ","
# expect 4:25 a comma ends the value

variables:
  mode: {initial: day}
  daytime:
    expr: "day" == mode

# expect 4:17 ends at the next one

switches:
  lamp: {}
  mode: {kind: select, options: [day, night]}
variables:
  test: {expr: lamp is defined}
  choice: {expr: 1 if lamp else 2}
  joined: {expr: mode ~ "time"}
  absent: {expr: mode not in "day"}
  shouted: {expr: lamp AND lamp}

# expect 5:21 isnull(x) or isvalue(x)
# expect 6:20 write test ? this : that
# expect 7:23 text is joined with +
# expect 8:23 write not contains(list, x)
# expect 9:24 are in lower case

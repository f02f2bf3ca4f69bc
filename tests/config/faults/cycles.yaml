variables:
  own: {expr: own + 1}
  a: {expr: b}
  b: {expr: c}
  c: {expr: a}
  downstream: {expr: a}
  called: {expr: helper()}
  level: {expr: "ready ? 1 : 0"}
conditions:
  ready: level > 0
functions:
  helper: called + 1

# expect 2:3 own -> own
# expect 3:3 a -> b -> c -> a
# expect 7:3 called -> called
# expect 8:3 level -> ready -> level

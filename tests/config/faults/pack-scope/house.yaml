switches: {lamp: {}}
packs:
  one: ./counter
  two: ./counter
variables:
  total: {expr: one.score + two.scor}
  unscoped: {expr: score}

# expect 6:29 did you mean "two.score"
# expect 7:20 unknown name "score"

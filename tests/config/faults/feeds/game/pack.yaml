variables: {turn: {initial: 0}}
functions:
  advance: {expr: turn += 1}
feeds:
  table: "[viewer, turn]"
  writes: turn = 1
  writes_through_a_function: advance()
  clock: time()
  dice: random()

# expect 6:11 only a script can change anything
# expect 7:30 only a script can change anything
# expect 8:10 this reads the clock
# expect 9:9 another result each time

switches:
  hall-lamp: {}
  2nd_floor: {}
  hall lamp: {}
  end: {}
  küche: {}
functions:
  add: {parameters: [a, a], expr: a}

# expect 2:3 cannot be a name
# expect 3:3 cannot be a name
# expect 4:3 cannot be a name
# expect 5:3 a word of the expression language
# expect 8:25 given twice

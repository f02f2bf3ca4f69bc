variables:
  x: {initial: 1}
  operand: {expr: x + * 2}
  cut_short: {expr: "x +"}
  chained: {expr: 1 < x < 3}
  unit: {expr: x > 5m}
  text: {expr: "x + 'a"}
  curly: {expr: x == “a”}
  capitals: {expr: x AND x}
  unended:
    expr: if x then 1

# expect 3:23 found "*"
# expect 4:25 found the end
# expect 5:25 join two tests
# expect 6:20 write duration("5m")
# expect 7:21 never closed
# expect 8:22 use straight quotes
# expect 9:22 unexpected "AND"
# expect 11:22 endif

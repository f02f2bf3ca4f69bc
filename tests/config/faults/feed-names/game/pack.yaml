functions:
  twin: {expr: "1"}
feeds:
  table: viewer
  twin: "2"

# expect 5:3 both a feed and a function

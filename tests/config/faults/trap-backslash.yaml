variables:
  digits:
    expr: "match('a1', '\d')"

# expect 3:25 use single quotes

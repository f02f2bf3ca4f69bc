functions:
  area: "1"
variables:
  seat: {holds: Saet}
  pair: {holds: [number, text]}

# expect 4:17 unknown type "Saet"
# expect 5:17 expected a type, such as Seat, [Seat] or {Seat}, but found a list

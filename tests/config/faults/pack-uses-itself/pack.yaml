packs:
  again: ./

# expect 2:3 does one use itself?

switches:
  lamp: {}

# expect 2:1 no-break space

switches:
  pump: {off_after: 10m
  lamp: {}

# expect 2:9 never closed

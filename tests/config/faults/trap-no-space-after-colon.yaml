switches:
  pump: {off_after:10m}

# expect 2:10 put a space after the colon

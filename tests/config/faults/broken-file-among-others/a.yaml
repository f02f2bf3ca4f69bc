switches:
  lamp: {name: "Lamp}

# expect 2:16 never closed

switches:
  lamp: {name: 'Hall lamp}

# expect 2:16 this quote is never closed

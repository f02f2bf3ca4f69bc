switches:
  lamp:
    name: "Hall lamp
    area: hall
  fan:
    name: "Fan"

# expect 3:11 this quote is never closed

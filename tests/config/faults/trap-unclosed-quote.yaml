switches:
  lamp:
    name: "Hall lamp
    area: hall

# expect 3:11 this quote is never closed

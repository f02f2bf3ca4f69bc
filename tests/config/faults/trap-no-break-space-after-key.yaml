switches:
  lamp:
    name: Lamp
    area: hall

# expect 3:10 no-break space

switches:
  pump:
    name: Pump
   area: garden

# expect 4:4 check the indentation

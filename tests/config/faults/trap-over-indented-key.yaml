switches:
  pump:
    name: Pump
      area: garden

# expect 4:11 check the indentation

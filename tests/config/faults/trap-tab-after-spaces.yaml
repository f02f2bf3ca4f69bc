switches:
  lamp:
    name: Lamp
  	area: hall

# expect 4:3 indented with a tab

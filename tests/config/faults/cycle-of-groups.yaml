switches: {lamp: {}}
groups:
  upstairs: {members: [lamp, house]}
  house: {members: [upstairs]}

# expect 4:20 "house" is a member of itself

switches: {guests: {}, door: {}}
conditions:
  open:
    all:
      - guests ? door : false

# expect 5:9 put it in quotes

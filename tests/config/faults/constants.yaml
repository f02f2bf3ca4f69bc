constants:
  size: 3
  colours: [red, green]
  twice: ${{ size * 2 }}
  moving: ${{ visits }}
  lamp: 1
switches: {lamp: {}}
variables: {visits: {initial: 0}}
rules:
  grow: {on: start, then: [script: size = 4]}
  paint: {on: start, then: [script: 'colours[0] = "blue"']}

# expect 4:14 "size"
# expect 5:15 "visits"
# expect 7:12 is defined twice
# expect 10:36 cannot be assigned
# expect 11:38 cannot be assigned

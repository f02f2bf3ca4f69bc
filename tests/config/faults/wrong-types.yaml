home: {timezone: Europe/Berln, latitude: north, longitude: 13.4}
switches:
  pump: {off_after: 10}
  zones: {count: 2.5}
  lamp: {kind: dimer}
  fan: {persist: maybe}
  door: [binary]
  level: {kind: number, min: 0, max: 10, initial: 11}
  scene: {kind: select, options: [day, night], initial: nigth}
variables:
  visits: 0
  total: {type: number, initial: many}
  list: {expr: [1, 2]}
groups: [pump]

# expect 1:18 Europe/Berlin
# expect 1:42 is not a number
# expect 3:21 has no unit
# expect 4:18 whole number
# expect 5:16 did you mean "dimmer"
# expect 6:18 neither on nor off
# expect 7:9 expected a map
# expect 8:51 above the highest value, 10
# expect 9:57 did you mean "night"
# expect 11:11 {initial: ...}
# expect 12:34 is not a number
# expect 13:16 put it in quotes
# expect 14:9 expected a map of names, but found a list

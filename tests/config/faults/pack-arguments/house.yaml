switches: {lamp: {}, zones: {count: 2}}
packs:
  fine: {use: ./timer, with: {light: lamp}}
  missing: {use: ./timer}
  misspelt: {use: ./timer, with: {light: lamp, hodl: 1m}}
  no_unit: {use: ./timer, with: {light: lamp, hold: 5}}
  too_many: {use: ./timer, with: {light: lamp, blinks: 6}}
  fraction: {use: ./timer, with: {light: lamp, blinks: 1.5}}
  no_choice: {use: ./timer, with: {light: lamp, style: sotf}}
  no_entity: {use: ./timer, with: {light: lmap}}
  a_bank: {use: ./timer, with: {light: zones}}
  unmet: {use: ./timer, with: {light: lamp, style: soft, blinks: 2}}
  shipped: {use: light_out}
  nowhere: {use: ./nowhere}

# expect 4:3 needs the parameter "light"
# expect 5:48 did you mean "hold"
# expect 6:53 has no unit
# expect 7:56 above the highest value, 5
# expect 8:56 whole number
# expect 9:56 did you mean "soft"
# expect 10:43 did you mean "lamp"
# expect 11:40 is not one entity
# expect 12:3 a soft light cannot blink
# expect 13:18 did you mean "lights_out"
# expect 14:18 there is no pack

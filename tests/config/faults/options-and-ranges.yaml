switches:
  mode: {kind: select, options: [home, away]}
  dial: {kind: number, min: 5, max: 25}
  lamp: {kind: dimmer}
  zones: {count: 3}
conditions:
  option: mode == "hom"
  option_as_number: mode == 2
  option_as_truth: mode == true
  option_in_order: mode > 2
  beyond: dial == 30
  above: dial > 25
  below: 4 > dial
  with_a_unit: dial > "20°C"
  as_a_word: dial == "warm"
  percent: lamp.brightness > 200
  level: lamp > 50
  exact_level: lamp == 50
  bank: zones > 1
  unlike: mode == dial
  right: dial >= 25 or lamp.brightness == 100 or sum(zones) > 1

# expect 7:19 did you mean "home"
# expect 8:29 mode is text, and never 2
# expect 9:28 mode is text, and never true
# expect 10:27 mode is text, and no number
# expect 11:19 it is from 5 to 25
# expect 12:17 dial is never above 25
# expect 13:10 dial is never below 4
# expect 14:23 write a plain number
# expect 15:22 dial is a number, and never "warm"
# expect 16:30 it is from 0 to 100
# expect 17:17 name the attribute, as in .brightness
# expect 18:24 name the attribute, as in .brightness
# expect 19:17 len() counts its members
# expect 20:16 one side of this is a number, and the other never is

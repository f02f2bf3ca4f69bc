switches:
  mode: {kind: select, options: [home, away]}
  level: {kind: number}
  zones: {count: 3}
variables:
  table: {initial: {a: 1}}
  heating: {initial: "off"}
conditions:
  both_limits: level > 50 and level < 10
  one_limit: level > 5 and level <= 5
  both_words: mode == "home" and mode == "away"
  neither_word: mode != "home" or mode != "away"
  lone_word: mode == "home" or "away"
  lone_number: level == 5 or 6
  quoted: '"level > 5"'
  select: mode
  bank: not zones
  object: table
  text_for_off: heating
  right: level >= 5 and level <= 5 or level > 50 or level < 1

# expect 9:37 this is never true: level cannot be both
# expect 10:34 this is never true
# expect 11:39 write `or` for either of the two
# expect 12:40 this is always true: mode always differs
# expect 13:32 needs a comparison of its own
# expect 14:30 a number by itself tests nothing
# expect 15:12 this is text, so as a test it is always true
# expect 16:11 compare it with a word, as in mode == "home"
# expect 17:13 any() says whether a member is on
# expect 18:11 table is an object, so as a test it is always true
# expect 19:17 heating may be the text "off", which as a test is true

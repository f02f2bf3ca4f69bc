switches:
  power: {kind: number}
variables:
  no_window: {mean: power}
  two_windows: {mean: power, over: 1h, since: 06:00}
  two_kinds: {min: power, max: power, over: 1h}
  nothing_measured: {initial: 0, over: 1h}
  no_unit_of_time: {mean: power, over: 1h, per: 1m}
  short_window: {mean: power, over: 999ms}
  short_unit: {rate: power, over: 1s, per: 999ms}
  bare_window: {max: power, over: 60}
  wrong_time: {integral: power, since: 6.00}
  no_place: {integral: power, since: sunrise}
  misspelt: {change: pwoer, over: 1h}
  right: {rate: power, over: 1s, per: 1s}

# expect 4:15 this needs a window
# expect 5:40 "since"
# expect 6:27 "max"
# expect 7:34 is for a value over time
# expect 8:44 is for `rate`, `integral` and `time_in`
# expect 9:37 this is at least 1s
# expect 10:44 this is at least 1s
# expect 11:35 has no unit
# expect 12:40 "6.00"
# expect 13:38 sun times need the house's place
# expect 14:22 did you mean "power"

adapters: {hub: {type: simulated}}
devices: {temp: hub>temp, mode: hub>mode}
variables:
  modes: {initial: [home, garden]}
  word: {initial: home}
  bits: {initial: 0}
conditions:
  filter: temp | int(100) < 10
  rounded: temp | round(1) > 21
  in_a_list: mode in ['home', 'garden']
  in_a_range: temp in 18..22
  in_a_variable: word in modes
  negated: not mode == "home"
  bits_may_be_joined: (bits | 4) == 4
  a_position_may_be_looked_for: bits in modes

# expect 8:16 there are no filters here
# expect 9:17 write round(x)
# expect 10:19 write contains(list, value)
# expect 11:20 `in` looks for a position
# expect 12:23 `in` looks for a position
# expect 13:21 `not` applies only to what stands right after it

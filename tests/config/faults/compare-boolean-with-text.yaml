adapters: {hub: {type: simulated}}
devices:
  motion: {id: hub>motion, kind: binary}
switches:
  door: {}
  scene: {kind: select, options: [on, off]}
conditions:
  equal: door == "on"
  unequal: door != 'off'
  device: motion == "on"
  attribute: door.state == "on"
  reversed: '"on" == door'
  bare: door == on
  a_select_may: scene == "on"

# expect 8:18 never the text "on"
# expect 9:20 never the text "off"
# expect 10:21 never the text "on"
# expect 11:28 never the text "on"
# expect 12:14 never the text "on"
# expect 13:17 unknown name "on"

adapters: {hub: {type: simulated}}
devices:
  motion: {id: hub>motion, kind: binary}
switches:
  door: {}
  scene: {kind: select, options: [on, off]}
variables:
  flag: {initial: false}
  shut: {expr: not door}
conditions:
  an_entity_may: door == "on" or 'off' != door or motion == "on" or door.state == "on"
  a_select_may: scene == "on"
  stored: flag == "on"
  derived: shut != 'off'
  reversed: '"on" == flag'
  condition: stored == "on"
  attribute: motion.available == "false"
  misspelt: door == "onn"

# expect 13:19 flag is true or false, and never "on"
# expect 14:20 shut is true or false, and never "off"
# expect 15:14 test it by itself, or with `not` before it
# expect 16:24 stored is true or false, and never "on"
# expect 17:34 motion.available is true or false
# expect 18:21 door is never "onn"

switches:
  lamp: {kind: dimmer}
  door: {}
  zones: {count: 2}
  scene: {kind: select, options: [day, night]}
variables: {visits: {initial: 0, type: number}}
rules:
  wrong:
    when: door
    then:
      - turn_on: visits
      - set: {scene: nihgt}
      - set: {door: ajar}
      - set: {visits: many}
      - set: {zones: [on, off, on]}
      - set: {lamp: {brightnes: 40}}
      - turn_on: zones.2

# expect 11:18 is a variable, not an entity
# expect 12:22 did you mean "night"
# expect 13:21 "ajar"
# expect 14:23 is not a number
# expect 15:22 3 values for 2 entities
# expect 16:21 has no "brightnes"
# expect 17:18 unknown name "zones.2"

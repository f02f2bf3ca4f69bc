adapters:
  broker:
    type: mqtt
    url: mqtt://127.0.0.1
    expose: [lamp, "zone*", lmap, code, "attic_*", plug]
  phone: {type: imperihome, variables: lamp, routines: [water, "*"]}
devices:
  plug: {adapter: broker, topic: plug}
  ghost: phone>1
switches: {lamp: {}, zones: {count: 2}}
variables: {code: {initial: 1, private: true}}
routines:
  water: {parameters: [minutes], then: [delay: "${{ minutes }}m"]}

# expect 5:29 did you mean "lamp"
# expect 5:35 "code" is private
# expect 5:41 names nothing that can be listed here
# expect 5:52 this takes switches, variables, rules
# expect 6:40 this takes variables
# expect 9:10 that adapter has no devices
# expect 13:3 needs "minutes"

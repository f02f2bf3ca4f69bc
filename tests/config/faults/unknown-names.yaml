adapters: {hub: {type: simulated}}
devices:
  motion: hob>motion
switches: {lamp: {}, guests: {}}
functions:
  twice: {parameters: [x], expr: x * 2}
routines:
  blink: [{toggle: lamp}]
groups:
  lights: {members: [lamp, lamp2]}
keep:
  guest: [{state: off}]
rules:
  hall:
    when: gests and Lamp
    if: twise(1) > rond(1.5)
    then:
      - turn_on: lmap
      - set: {lampp: on}
      - run: blnk
      - disable: hal
      - exec: say
      - notify: {message: Hello, to: phone}
  watch:
    on: {changed: guets}
    if: {rule: halll}
    then: [{log: changed}]

# expect 3:11 did you mean "hub"
# expect 10:28 did you mean "lamp"
# expect 12:3 did you mean "guests"
# expect 15:11 did you mean "guests"
# expect 15:21 did you mean "lamp"
# expect 16:9 did you mean "twice"
# expect 16:20 did you mean "round"
# expect 18:18 did you mean "lamp"
# expect 19:15 did you mean "lamp"
# expect 20:14 did you mean "blink"
# expect 21:18 did you mean "hall"
# expect 22:9 not one of the house's programs
# expect 23:38 "phone"
# expect 25:19 did you mean "guests"
# expect 26:16 did you mean "hall"

switches:
  door: {}
  mode: {kind: select, options: [home, away]}
rules:
  clock:
    on: {at: 07:00}
    then:
      - log: ${{ trigger.to }}
      - log: ${{ trigger.id }}
  named:
    on: [{at: 07:00, id: dawn}, {at: 19:00, id: dusk}]
    if: trigger.id == "dsuk"
    then: [log: dark]
  kind:
    on: [{at: 07:00}, {changed: door}]
    if: trigger.kind == "chnaged"
    then: [log: moved]
  option:
    on: {changed: mode, if: trigger.from == "awya"}
    then: [log: back]
  absence:
    on: {changed: door}
    if: trigger.to == "unavailable"
    then: [log: gone]

# expect 8:26 none of this rule's events gives a trigger with "to"
# expect 9:26 none of this rule's events has an id
# expect 12:23 did you mean "dusk"
# expect 16:25 did you mean "changed"
# expect 19:45 did you mean "away"
# expect 23:23 compare trigger.entity with the word

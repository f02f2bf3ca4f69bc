adapters:
  hub: {type: simulated}
devices: {door: hub>door, temp: hub>temp}
variables:
  table: {initial: {a: 1}}
conditions:
  filtered: {test: door, if: temp > 5}
  limited: {test: temp, above: 5}
  named: {test: door, id: door_open}
rules:
  wrong:
    on:
      - {changed: door, data: {a: 1}}
      - {event: ring, payload: loud}
      - {reported: temp, above: 5}
      - {at: 07:00, for: 5m}
      - {becomes: door, to: on}
      - {changed: temp, above: 5, to: 6}
      - {changed: temp, above: warm}
      - {changed: door, for: 5}
      - {changed: door, if: dor}
      - {changed: table.a}
      - {reported: temp.raw.level}
      - {becomes: }
      - {event: hbu>ring}
      - {id: lonely}
    then: [log: now]

# expect 7:26 belongs to an event
# expect 8:25 belongs to an event
# expect 9:23 belongs to an event
# expect 13:25 "data" does not go with "changed"
# expect 14:23 "payload" does not go with "event"
# expect 15:26 "above" does not go with "reported"
# expect 16:21 "for" does not go with "at"
# expect 17:25 "to" does not go with "becomes"
# expect 18:35 does not go with a threshold
# expect 19:32 is not a number
# expect 20:30 has no unit
# expect 21:29 did you mean "door"
# expect 22:19 only an entity has attributes
# expect 23:20 only `changed` follows an attribute
# expect 24:10 expected a value
# expect 25:17 did you mean "hub"
# expect 26:9 this names no event

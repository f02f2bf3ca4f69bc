switches: {door: {}}
functions:
  hour: dateparts().hour
variables:
  age: {expr: time() - door.changed_at}
  opened_in: {expr: dateparts(door.changed_at).hour}
conditions:
  indirect: door and hour() > 22
  dice: random() < 0.5
rules:
  late:
    when: dateparts().hour > 22
    if: hour() > 22
    then: [{log: late}]

# expect 5:15 nothing would wake it
# expect 8:22 nothing would wake it
# expect 9:9 another result each time
# expect 12:11 nothing would wake it

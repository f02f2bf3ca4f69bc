# Any door that stands open for five minutes is reported, and again every ten until it is shut.
# Its closing is reported only after such a reminder.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  front: hub>front_door
  back: hub>back_door

groups:
  doors: {members: [front, back]}

rules:
  left_open:
    for_each: doors
    as: door
    when: {test: door, for: 5m}
    then:
      - repeat:
          every: 10m
          then:
            - let: {minutes: floor((time() - door.changed_at) / duration("1m"))}
            - notify: The ${{ door.name }} door has been open for ${{ minutes }} min.
    reset:
      - notify: The ${{ door.name }} door is closed.

description: |
  Keeps track of who is home, and of whether the house is empty. It switches nothing:
  other rules use its conditions and events.

parameters:
  people:
    type: entities
    description: One person, tracker or switch for each resident. One that is unavailable stays where it was.
  leave_after:
    type: duration
    default: 10m
    description: Somebody has left when they have been out for this long. Make it longer than a phone's naps.
  arrive_after:
    type: duration
    default: 0s
    description: Somebody has arrived when they have been in for this long.
  long_after:
    type: duration
    default: 24h
    description: An absence is long when the house has been empty for this long.

requires:
  - test: len(people) > 0
    message: people must name at least one person.
  - test: duration(long_after) > 0
    message: long_after must be longer than 0s.

switches:
  guests: {description: Somebody is home who has no tracker.}
  force_away: {description: "The house is empty, whatever the trackers say. The next arrival ends it."}

groups:
  overrides: {members: [guests, force_away], at_most: 1, conflict: replace}

variables:
  settled:
    initial: {}
    read_only: true
    description: For each person's id, whether they are home, once the grace time has passed.
  at_home:
    expr: 'each person in people with is_home(person) ?? false: person.name'
    description: The names of those who are home.

conditions:
  occupied:
    description: Unknown if it depends on a tracker that has never reported.
    test: 'not force_away and (guests or any(each person in people: is_home(person)))'
  away: not occupied
  long_away: {test: away, for: "${{ long_after }}"}

rules:
  # A person's first state is neither an arrival nor a departure.
  meet:
    for_each: people
    as: person
    when: isnull(settled[person.canonical_id]) and not isnull(is_home(person))
    then:
      - script: settled[person.canonical_id] = is_home(person)

  forget:
    when: len(strangers()) > 0
    then:
      - script: 'each id in strangers(): delete(settled, id)'

  arrive:
    for_each: people
    as: person
    when:
      - {test: person, unknown: false, for: "${{ arrive_after }}"}
      - settled[person.canonical_id] === false
    then:
      - script: settled[person.canonical_id] = true
      - turn_off: force_away
      - emit: {event: arrived, data: {name: "${{ person.name }}"}}

  leave:
    for_each: people
    as: person
    when:
      - {not: person, unknown: false, for: "${{ leave_after }}"}
      - settled[person.canonical_id] === true
    then:
      - script: settled[person.canonical_id] = false
      - emit: {event: left, data: {name: "${{ person.name }}"}}

  # Events and not states, so that neither loading nor an edit announces anything.
  announce_first:
    on: {becomes: occupied}
    then: [emit: first_arrived]

  announce_last:
    on: {becomes: away}
    then: [emit: last_left]

  announce_return:
    on: {becomes: not long_away, if: occupied}
    then: [emit: returned]

functions:
  is_home:
    parameters: [person]
    expr: 'settled[person.canonical_id] ?? (person ? true : false)'
  strangers:
    description: The ids of those whom an edit has taken off the list.
    expr: 'arrayDifference(keys(settled), each person in people: person.canonical_id)'

description: |
  Waters zones one after another. Rain ends a run, and a valve that it has opened is
  pursued until it reports closed.

parameters:
  valves:
    type: entities
    description: The zones' valves, in the order of watering.
  durations:
    type: list
    default: [10m]
    description: How long to water. One duration for each valve, or one for all.
  at:
    type: time
    default: "05:00"
    description: When a run starts.
  days:
    type: list
    default: [mon..sun]
    description: The days on which it starts.
  late:
    type: duration
    default: 1h
    description: A start that was missed in an outage is made up, if no more than this late.
  buttons:
    type: entities
    default: []
    description: Real buttons that start a run, as the pack's own `start` does.
  rain:
    type: entity
    default: null
    description: While this is true, no run starts or goes on. If it is unavailable, it counts as dry.
  gap:
    type: duration
    default: 30s
    description: The time from one valve reporting closed to the next one opening.
  close_within:
    type: duration
    default: 1m
    description: A valve that takes longer to close ends the run, with a message.
  max_open:
    type: duration
    default: 2h
    description: A valve that has been open this long is closed, whoever opened it.
  only_if:
    type: entity
    default: null
    description: A switch, variable or condition. The schedule starts no run while it is false.
  notify:
    type: list
    default: null
    description: The notifiers that get its messages. By default all.

requires:
  - test: len(durations) == 1 or len(durations) == len(valves)
    message: Give one duration for each valve, or one for all.
  - test: 'all(each length in durations: duration(length) > 0 and duration(length) < duration(max_open))'
    message: Each duration must be longer than 0s and shorter than max_open.

switches:
  start: {kind: button, description: Starts a run.}
  stop: {kind: button, description: Ends the run.}

variables:
  running: {initial: false, type: boolean, description: A run is under way.}
  zone: {description: "The id of the valve that should be open, or null."}
  unclosed: {initial: [], description: The ids of the valves that have yet to report closed.}

conditions:
  raining: rain ?? false

rules:
  # This rule only opens valves. However it ends, `close` sees to the rest.
  water:
    on:
      - {at: "${{ at }}", days: "${{ days }}", late: "${{ late }}"}
      - reported: [start, buttons]
    if: not raining and (trigger.kind != "at" or (only_if ?? true))
    mode: ignore
    then:
      - set: {running: true}
      - repeat:
          for_each: 0..len(valves) - 1
          as: index
          then:
            - let:
                valve: valves[index]
                busy: 'first other in valves with (other ?? false) or contains(unclosed, other.canonical_id): other.name'
            - if: busy != null
              then:
                - notify: {message: "Watering has stopped, since ${{ busy }} is not closed.", to: "${{ notify }}"}
                - stop:
            - if: valve.reachable
              then:
                - script: zone = valve.canonical_id; push(unclosed, zone)
                - turn_on: ${{ valve }}
                # Closing the valve by hand moves on to the next zone.
                - wait: {changed: "${{ valve }}", to: off}
                  timeout: ${{ durations[index % len(durations)] }}
                - set: {zone: null}
                - wait: not contains(unclosed, valve.canonical_id)
                - if: index < len(valves) - 1
                  then: [delay: "${{ gap }}"]
              else:
                - notify: {message: "${{ valve.name }} is out of reach, and was skipped.", to: "${{ notify }}"}
    finally:
      - set: {zone: null, running: false}

  stop_for_rain:
    when: raining
    then: [stop: water]

  stop_by_hand:
    on: {reported: stop}
    then: [stop: water]

  close:
    for_each: valves
    as: valve
    when: is_overdue(valve)
    then:
      - repeat:
          while: is_overdue(valve)
          then:
            - wait: valve.reachable
            - turn_off: ${{ valve }}
            # Try again after a dropout, and otherwise every quarter of an hour.
            - wait: not (valve ?? valve.reachable)
              timeout: 15m
            - if: not valve
              then: [script: "unclosed = arrayDifference(unclosed, [valve.canonical_id])"]

  complain:
    for_each: valves
    as: valve
    when: {test: is_overdue(valve), for: "${{ close_within }}"}
    then:
      - stop: water
      - notify: {message: "${{ valve.name }} has not closed, and water may be running.", to: "${{ notify }}"}

  limit:
    for_each: valves
    as: valve
    when: {test: valve, for: "${{ max_open }}"}
    if: not contains(unclosed, valve.canonical_id)
    then:
      - script: push(unclosed, valve.canonical_id)
      - notify: {message: "${{ valve.name }} has been open for ${{ max_open }}, and is being closed.", to: "${{ notify }}"}

functions:
  is_overdue:
    parameters: [valve]
    expr: contains(unclosed, valve.canonical_id) and zone != valve.canonical_id

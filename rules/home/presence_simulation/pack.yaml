description: |
  Makes an empty house look lived in: lights go on and off at slightly different times each day.
  Use it once for each room, and each draws its own times.

parameters:
  away:
    type: entity
    description: A switch, variable or condition that is true while nobody is home.
  lights:
    type: entities
    description: The lights to switch.
  on_at:
    type: time
    default: "18:00"
    description: The earliest time at which they go on. It may be a sun time.
  off_at:
    type: time
    default: "22:30"
    description: The earliest time at which they go off. It may be past midnight.
  spread:
    type: duration
    default: 30m
    description: Each of the two times is put off by a random number of minutes, less than this.

requires:
  - test: on_at != off_at
    message: on_at and off_at must differ.
  - test: duration(spread) <= duration("6h")
    message: spread is at most 6h.
  # Sun times move, so only two clock times can be compared.
  - test: |
      define millis(clock) int(split(clock, ":")[0]) * 3600000 + int(split(clock, ":")[1]) * 60000;
      local apart = abs(millis(off_at) - millis(on_at));
      isNaN(apart) or min(apart, 86400000 - apart) > duration(spread)
    message: on_at and off_at must be further apart than spread.

variables:
  on_delay: {initial: 0, type: number, description: "Today's minutes after `on_at`."}
  off_delay: {initial: 0, type: number, description: "Today's minutes after `off_at`."}

conditions:
  lit_hours: {between: ["${{ later(on_at, on_delay) }}", "${{ later(off_at, off_delay) }}"]}

rules:
  # Just before the lights can go on, so that new times never move a stretch that has begun.
  draw:
    on: {at: "${{ on_at }}", offset: -1m, late: 30s}
    then:
      - script: |
          local choices = duration(spread) / 60000;
          on_delay = floor(random() * choices);
          off_delay = floor(random() * choices)

  pretend:
    for_each: lights
    as: light
    when: away and lit_hours
    then:
      - wait: light.reachable
      - turn_on: ${{ light }}
    reset:
      - wait: light.reachable
      # Whoever has come home keeps the light.
      - if: away ?? true
        then: [turn_off: "${{ light }}"]

functions:
  # A time takes one offset, so the delay is added to any that it has already.
  later:
    parameters: [moment, minutes]
    expr: |
      local given = duration(trim(match(moment, "[+-](.*)", 1) ?? "0s"));
      local offset = minutes * 60000 + (match(moment, "-") == null ? given : -given);
      match(moment, "^[^+-]+") + (offset < 0 ? "-" : "+") + str(abs(offset)) + "ms"

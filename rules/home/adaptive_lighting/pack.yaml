description: |
  Makes the lights that are on follow the sun: cool and bright by day, warm and dim at night.
  It never turns one on, and leaves alone one that somebody else has set.

parameters:
  lights:
    type: entities
    description: Single lights. A hub's group is left alone, since a level would light all its members.
  adapt:
    type: choice
    options: [both, brightness, color_temp]
    default: both
    description: What follows the sun.
  min_brightness:
    type: integer
    default: 30
    min: 1
    max: 100
    description: At night, in percent.
  max_brightness:
    type: integer
    default: 100
    min: 1
    max: 100
    description: From sunrise to sunset, in percent.
  warmest:
    type: integer
    default: 2200
    min: 1000
    max: 10000
    description: From sunset to sunrise, in kelvin.
  coolest:
    type: integer
    default: 5000
    min: 1000
    max: 10000
    description: At noon, in kelvin.
  twilight:
    type: duration
    default: 3h
    description: How long the brightness takes to fall after sunset, and to rise before sunrise.
  shortest_day:
    type: duration
    default: 12h
    description: A shorter day, or one with no sunrise or sunset, counts as this long.
  steps:
    type: integer
    default: 10
    min: 1
    max: 50
    description: How many steps lead from one end of each range to the other. Each is one command.
  transition:
    type: duration
    default: null
    description: How long a light takes over a step, if its hub knows transitions.
  manual_for:
    type: duration
    default: 4h
    description: How long a light is left alone after somebody has set it, unless it is turned off sooner.
  night:
    type: entity
    default: null
    description: A switch, variable or condition. While it is true, the lights are at their warmest and dimmest.
  only_if:
    type: entity
    default: null
    description: A switch, variable or condition. Nothing is sent while it is false.

requires:
  - test: min_brightness <= max_brightness
    message: min_brightness must not be above max_brightness.
  - test: warmest <= coolest
    message: warmest must not be above coolest, since warm light has fewer kelvin.
  - test: duration(twilight) > 0
    message: twilight must be longer than 0s.
  - test: duration(shortest_day) > 0 and duration(shortest_day) <= duration("24h")
    message: shortest_day must be longer than 0s, and at most 24h.

constants:
  day: ${{ duration("24h") }}

switches:
  resume: {kind: button, description: Takes back the lights that somebody has set.}

variables:
  target:
    description: The `brightness` and `color_temp` for this time of day.
    expr: |
      alarm(60 - time() / 1000 % 60);
      local half_day = max(day_length(), duration(shortest_day)) / 2;
      local from_noon = abs((time() - sunTime("noon") + 1.5 * day) % day - day / 2);
      local bright = 1 - (from_noon - half_day) / duration(twilight);
      local cool = 1 - (from_noon / half_day) ** 2;
      {brightness: in_steps(bright, min_brightness, max_brightness), color_temp: in_steps(cool, warmest, coolest)}
  manual:
    initial: {}
    description: For the id of each light that is left alone, the time at which somebody set it.
  asked:
    initial: {}
    description: For the id of each light that is on, what it was told last.

rules:
  # It goes by what was asked and not by what the light shows, so one that cannot get there is told only once.
  follow:
    for_each: lights
    as: light
    when:
      # A light that has just come on may still be reporting its levels.
      - {test: is_lit(light), for: 1s}
      - not (light.inexact ?? false) and not (light.guessed ?? false)
      - not is_manual(light) and (only_if ?? true)
      - not equal(levels_for(light), asked[light.canonical_id] ?? {})
    then:
      - let:
          levels: levels_for(light)
          pace: 'transition == null ? {} : {transition: duration(transition) / 1000}'
      - script: asked[light.canonical_id] = levels
      - if: len(keys(levels)) > 0
        then:
          - set: {"${{ light }}": "${{ merge(levels, pace) }}"}
            else: [log: "${{ light.name }} did not follow the sun."]

  yield_to_change:
    for_each: lights
    as: light
    on: {changed: [light.brightness, light.color_temp, light.color, light.effect], by: outside}
    if: {test: is_lit(light), for: 1s}
    then:
      - script: leave_alone(light)

  # An off counts too: until the light reports it, a level would bring it back on.
  yield_to_write:
    for_each: lights
    as: light
    on: {written: light}
    if: 'trigger.to ? sets_a_level(light, trigger.data) : trigger.from'
    then:
      - script: leave_alone(light)

  take_back:
    for_each: lights
    as: light
    on: [{changed: light, to: off}, {reported: resume}]
    then:
      - script: delete(manual, light.canonical_id); delete(asked, light.canonical_id)

  # A bulb that was cut off from the mains comes back with levels of its own.
  forget:
    for_each: lights
    as: light
    when: not is_lit(light) or not (only_if ?? true)
    then:
      - script: delete(asked, light.canonical_id)

functions:
  day_length:
    expr: |
      local sunrise = sunTime("sunrise");
      local sunset = sunTime("sunset");
      sunrise == null or sunset == null ? 0 : sunset - sunrise

  in_steps:
    parameters: [share, low, high]
    expr: '(night ?? false) ? low : round(scale(round(share * steps), 0, steps, low, high))'

  is_lit:
    parameters: [light]
    expr: light.state ?? false

  levels_for:
    description: The part of the target that this light has, and that is to be adapted.
    parameters: [light]
    expr: |
      local levels = {};
      each value, name in target with (adapt == "both" or adapt == name) and light[name] != null: levels[name] = value;
      levels

  sets_a_level:
    description: Whether a write has a level or a colour that this pack did not ask for.
    parameters: [light, setting]
    expr: |
      any(each value, name in setting with name != "state" and name != "transition":
        value != asked[light.canonical_id]?[name])

  is_manual:
    parameters: [light]
    expr: |
      local since = manual[light.canonical_id];
      since != null and during({start: since, end: since + duration(manual_for)})

  leave_alone:
    parameters: [light]
    expr: manual[light.canonical_id] = time(); delete(asked, light.canonical_id)

# A house made of the everyday packs, on simulated devices. With `lamplighter run` on this folder,
# raise the thermostat and see the heater go on:
#
#   curl 'localhost:8111/api/v1/entity/living_dial/perform/set?value=23'
#   curl 'localhost:8111/api/v1/variable/heating.status'

home: {timezone: Europe/Berlin, latitude: 52.52, longitude: 13.40}

adapters:
  hub: {type: simulated}

devices:
  hall_motion:   {adapter: hub, class: motion, name: Hall motion, initial: {state: off, battery: 80}}
  hall_lux:      {adapter: hub, class: illuminance, kind: number, unit: lx, initial: 10}
  hall_lamp:     {adapter: hub, class: light, initial: off}
  cellar_motion: {adapter: hub, class: motion, name: Cellar motion, initial: {state: off, battery: 65}}
  cellar_lamp:   {adapter: hub, class: light, initial: off}
  bedside_lamp:  {adapter: hub, class: light, kind: dimmer, initial: off}
  living_lamp:   {adapter: hub, class: light, initial: off}
  living_temp:   {adapter: hub, class: temperature, name: Living room thermometer, kind: number, unit: °C, initial: 20}
  living_window: {adapter: hub, class: window, initial: off}
  living_heater: {adapter: hub, name: Living room heater, initial: off}
  washer_power:  {adapter: hub, class: power, kind: number, unit: W, initial: 1}
  front_door:    {adapter: hub, class: door, name: Front door, initial: {state: off, battery: 90}}
  back_door:     {adapter: hub, class: door, name: Back door, initial: {state: off, battery: 15}}
  lawn:          {adapter: hub, class: valve, name: Lawn valve, initial: off}
  beds:          {adapter: hub, class: valve, name: Beds valve, initial: off}
  rain:          {adapter: hub, initial: off}

switches:
  away: {}
  alarm: {kind: text, initial: "06:45"}
  living_dial: {name: Living room thermostat, kind: number, min: 5, max: 25, step: 0.5, initial: 20}

conditions:
  at_home: not away
  summer: {dates: 05-01..09-30}

packs:
  hall:
    use: home/motion_light
    with: {motion: hall_motion, lights: hall_lamp, lux: hall_lux}
  cellar:
    use: home/motion_light
    with: {motion: cellar_motion, lights: cellar_lamp, off_after: 10m}
  wake:
    use: home/wake_up
    with: {lights: bedside_lamp, alarm: alarm, only_if: at_home}
  heating:
    use: home/thermostat
    with:
      heater: living_heater
      thermometer: living_temp
      setpoint: living_dial
      windows: living_window
      only_if: at_home
  washer:
    use: home/appliance_done
    with: {power: washer_power, message: The washing is done.}
  doors:
    use: home/door_reminder
    with: {doors: [front_door, back_door]}
  batteries: home/low_batteries
  lived_in:
    use: home/presence_simulation
    with: {away: away, lights: living_lamp}
  garden:
    use: home/irrigation
    with: {valves: [lawn, beds], durations: [10m, 15m], rain: rain, only_if: summer}

# What must never be so. `lamplighter verify` on this folder proves each, though it may leave out long outages.
invariants:
  hall_goes_dark:
    never: hall_lamp and not hall_motion
    for: 3m
    inputs: [hall_motion, hall_lux]
  no_heating_the_street:
    never: living_heater and living_window
    for: 2m
    inputs: [living_window]
    given: {living_temp: 15}   # cold, but no frost
  one_valve_at_a_time:
    never: lawn and beds
    inputs: []
  not_in_the_rain:
    never: (lawn or beds) and rain
    for: 1m
    inputs: [rain]

# Every shipped pack, on simulated devices that have nothing to say.

home: {timezone: UTC, latitude: 52.52, longitude: 13.40}

adapters:
  hub: {type: simulated}

devices:
  meter: {adapter: hub, initial: 0}
  door: {adapter: hub, initial: off}
  valve: {adapter: hub, initial: off}
  motion: {adapter: hub, initial: off}
  hall_lamp: {adapter: hub, initial: off}
  porch_lamp: {adapter: hub, initial: off}
  bed_lamp: {adapter: hub, kind: dimmer, initial: off}
  heater: {adapter: hub, initial: off}
  water_heater: {adapter: hub, initial: off}
  desk_lamp: {adapter: hub, kind: dimmer, initial: off}
  remote: {adapter: hub, kind: button}
  phone: {adapter: hub, initial: on}
  thermometer: {adapter: hub, initial: 21}

switches:
  away: {}

variables:
  prices: {initial: []}

packs:
  game: {use: lights_out}
  board: {use: lumos_board}
  library: {use: lumos_library}
  maze: {use: maze}
  washer: {use: home/appliance_done, with: {power: meter}}
  reminder: {use: home/door_reminder, with: {doors: [door]}}
  garden: {use: home/irrigation, with: {valves: [valve]}}
  batteries: {use: home/low_batteries}
  hall: {use: home/motion_light, with: {motion: [motion], lights: [hall_lamp]}}
  presence: {use: home/presence_simulation, with: {away: away, lights: [porch_lamp]}}
  heating: {use: home/thermostat, with: {heater: heater, thermometer: thermometer}}
  morning: {use: home/wake_up, with: {lights: [bed_lamp]}}
  glow: {use: home/adaptive_lighting, with: {lights: desk_lamp}}
  water: {use: home/cheapest_hours, with: {load: water_heater, prices: prices, run_for: 2h, from: "22:00", to: "06:00"}}
  family: {use: home/presence, with: {people: phone}}
  sofa: {use: home/remote, with: {remote: remote, lights: desk_lamp}}

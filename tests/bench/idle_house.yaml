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
  thermometer: {adapter: hub, initial: 21}

switches:
  away: {}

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

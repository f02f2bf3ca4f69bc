# What the manual's blocks marked `<!-- fragment -->` may use without declaring it.
home: {timezone: Europe/Berlin, latitude: 52.52, longitude: 13.40}

adapters:
  hub: {type: simulated}

devices:
  door: hub>door
  fan: hub>fan
  freezer: hub>freezer
  heater: hub>heater
  lamp: hub>lamp
  lux: hub>lux
  motion: hub>motion
  temperature: hub>temperature

switches:
  guests: {}

# One message at the end of each wash, judged from the washer's power draw.
# Neither a short burst nor a soak counts, and nor does time in which the meter is silent.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  power: {id: hub>washer_power, unit: W}

rules:
  washing:
    when:
      test: power > 10
      unknown: false
      for: 2m
      until: {test: power < 5, unknown: false, for: 5m}
    reset:
      - notify: The washer is done.

# A Saturday morning list of weak batteries, weakest first, and of those that give no reading.
# It covers devices added later, is skipped when empty, and is still sent up to three hours late.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  lock: hub>lock
  remote: hub>remote
  smoke: hub>smoke
  valve: hub>valve

groups:
  batteries: {select: entity.battery != null}

variables:
  low:
    expr: |
      each device in sortBy(batteries, "battery", "name") with device.battery < 20:
        device.name + " " + device.battery
  silent:
    expr: 'sort(each device in batteries with not device.available: device.name)'

rules:
  battery_list:
    on: {at: 09:00, days: sat, late: 3h}
    if: len(low) + len(silent) > 0
    then:
      - notify: >-
          Low: ${{ join(low, ", ") or "none" }}.
          No reading: ${{ join(silent, ", ") or "none" }}.

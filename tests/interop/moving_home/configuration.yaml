homeassistant:
  time_zone: Europe/Berlin
  unit_system: metric
  country: DE

demo:
history:
logbook:
webhook:
recorder:
  commit_interval: 0
  exclude: {entities: [input_boolean.unrecorded]}

input_boolean:
  motion:
  lamp:
  bell:
  gate:
  porch:
  guests:
  unrecorded:
group:
  ways_in: {entities: [input_boolean.gate]}
counter:
  rings:
  starts:

automation: !include automations.yaml
script:
  count_ring:
    sequence: {action: counter.increment, entity_id: counter.rings}

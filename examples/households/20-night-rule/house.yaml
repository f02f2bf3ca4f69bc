# The ventilation goes off for the night, with an announcement in Norwegian, and on again in the morning.
# Nothing here needs quotes: 22:30 is a time, and off, on and no are words.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  ventilation: {id: hub>ventilation, kind: select, options: [off, on, boost]}

rules:
  night:
    on: {at: 22:30}
    then:
      - set: {ventilation: off}
      - call: {service: tts.speak, data: {message: God natt, language: no}}

  morning:
    on: {at: 06:30}
    then:
      - set: {ventilation: on}

invariants:
  quiet_night:
    description: the ventilation is started at night
    never: {all: [{written: ventilation, to: on, linger: 1s}, between: [22:30, 06:30]]}
    inputs: []   # a person may still turn it on

scenarios:
  - name: the hall lamp is dim in quiet hours, and goes off two minutes after the last motion
    given: {motion: off, lamp: off, fan: off, quiet: on}
    steps:
      - report: {motion: on}
      - report: {motion: off}
      - sent: [{lamp: {brightness: 10}}]
      - advance: 2m
      - sent: [{lamp: off}]

  - name: each double press toggles the porch light, and an old one does nothing
    given: {porch: off, fan: off}
    steps:
      - retained: {remote: double}
      - report: {remote: single}
      - sent: []
      - report: {remote: double}
      - report: {remote: double}
      - sent: [{porch: on}, {porch: off}]

  - name: neither a soak nor an outage of the broker ends a wash
    given: {washer: {state: on, power: 0}, fan: off}
    steps:
      - report: {washer: {power: 1900}}
      - report: {washer: {power: 2}}
      - advance: 4m
      - report: {washer: {power: 300}}
      - link: {broker: down}
      - advance: 10m
      - link: {broker: up}
      - sent: []
      - report: {washer: {power: 0}}
      - advance: 5m
      - sent: [{publish: {topic: laundry/done, payload: {wash: 1}}}]

  - name: the doorbell names its door, but not for a retained message or in quiet hours
    given: {fan: off}
    steps:
      - mqtt: {topic: doors/back/ring}
      - sent: [{publish: {topic: speaker/say, payload: Somebody is at the back door.}}]
      - mqtt: {topic: doors/back/ring, retained: true}
      - set: {quiet: on}
      - mqtt: {topic: doors/front/ring}
      - sent: []

  - name: the fan runs until the air is dry, and quiet hours stop it
    given: {damp: 60, fan: off}
    steps:
      - report: {damp: 82}
      - report: {damp: 70}
      - sent: [{fan: on}]
      - report: {damp: 64}
      - sent: [{fan: off}]
      - report: {damp: 82}
      - set: {quiet: on}
      - sent: [{fan: on}, {fan: off}]

scenarios:
  - name: starts, reconnections and reloads ring nothing
    start: 2027-01-13 03:00
    given: {gate: on, chime: off}
    steps:
      - mqtt: {adapter: broker, topic: door/bell, payload: ring, retained: true}
      - sent: []

      - {at: 09:00:00, mqtt: {adapter: broker, topic: door/bell, payload: ring}}
      - {at: 09:00:20, mqtt: {adapter: broker, topic: door/bell, payload: ring}}
      - sent: [{at: 09:00:00, chime: on}, {at: 09:00:20, chime: on}]

      - {at: 09:30:00, link: {broker: down}}
      - {at: 09:31:00, link: {broker: up}}
      - mqtt: {adapter: broker, topic: door/bell, payload: ring, retained: true}
      - {at: 09:40:00, reload: {}}
      - {at: 10:00:00, link: {hub: down}}
      - expect: not gate.available
      - {at: 10:02:00, link: {hub: up}}
      - expect: gate
      - sent: []

      - {at: 10:10:00, report: {gate: off}}
      - {at: 10:20:00, report: {gate: on}}
      - sent: [{at: 10:20:00, notify: The gate has opened.}]

      # It moved while out of reach.
      - {at: 10:30:00, report: {gate: off}}
      - {at: 10:40:00, report: {gate: unavailable}}
      - {at: 10:45:00, report: {gate: on}}
      - sent: [{at: 10:45:00, notify: The gate has opened.}]

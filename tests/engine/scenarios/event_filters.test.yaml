# An event's `data`, `payload`, `if` and `id`, and `at` a time that an entity holds.
x-alarm: &alarm |
  home: {timezone: Europe/Berlin}
  adapters: {hub: {type: simulated}}
  devices: {alarm: hub>alarm}
  rules:
    wake: {on: {at: alarm}, then: [notify: wake]}
x-visit: &visit |
  adapters: {hub: {type: simulated}}
  devices: {visit: hub>visit, front: {id: hub>front, class: lock}}
  rules:
    admit: {on: {at: visit}, then: [turn_off: front]}
x-question: &question |
  adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
  devices: {front: hass>lock.front}
  rules:
    ask:
      on: {event: ring}
      mode: parallel
      then:
        - let: {tag: trigger.data.tag}
        - wait: {event: hass>mobile_app_notification_action, data: {action: OPEN, tag: "${{ tag }}"}}
          timeout: 10m
          then: [turn_off: front, notify: "opened ${{ tag }}"]
          else: [notify: "nobody ${{ tag }}"]

scenarios:
  - name: data must have each value, or one of a list, at any depth
    house: |
      rules:
        remote:
          on: {event: press, data: {button: [1, 2], how: {count: 2}, lit: on}}
          then: [notify: "${{ trigger.data.n }}"]
    steps:
      - emit: {event: press, data: {n: a, button: 2, how: {count: 2, long: false}, lit: true}}
      - emit: {event: press, data: {n: b, button: "1", how: {count: 2}, lit: "on"}}
      - emit: {event: press, data: {n: c, button: 3, how: {count: 2}, lit: true}}
      - emit: {event: press, data: {n: d, button: 1, how: 2, lit: true}}
      - emit: {event: press, data: {n: e, how: {count: 2}, lit: true}}
      - emit: {event: press, data: {n: f, button: 1, how: {count: 2}, lit: false}}
      - emit: {event: press, data: {n: g, button: true, how: {count: 2}, lit: true}}
      - emit: {event: press, data: text}
      - emit: press
      - sent: [notify: a, notify: b]

  - name: a code matches only as it is written
    house: |
      rules:
        keypad: {on: {event: code, data: {pin: "0123", tag: 04e5}}, then: [notify: right]}
    steps:
      - emit: {event: code, data: {pin: "123", tag: "04e5"}}
      - emit: {event: code, data: {pin: 123, tag: "04e5"}}
      - emit: {event: code, data: {pin: "0123", tag: "400000"}}
      - sent: []
      - emit: {event: code, data: {pin: "0123", tag: "04e5"}}
      - sent: [notify: right]

  - name: a value that is not known matches nothing, not even its absence
    house: |
      adapters: {hub: {type: simulated}}
      devices: {secret: hub>secret, pad: hub>pad}
      rules:
        keypad:
          on: [{event: code, data: {pin: "${{ secret }}"}}, {event: code, data: {pin: "${{ pad.pin }}"}}]
          then: [notify: right]
    given: {pad: on}
    steps:
      - emit: {event: code, data: {pin: unknown}}
      - emit: {event: code, data: {pin: ""}}
      - sent: []
      - emit: {event: code, data: {other: 1}}
      - sent: []
      - report: {secret: 4711}
      - emit: {event: code, data: {pin: 4711}}
      - sent: [notify: right]

  - name: a payload is matched whole or by its members, and never when it is retained
    house: |
      adapters: {broker: {type: mqtt, url: "mqtt://x"}}
      rules:
        remote:
          on:
            - {mqtt: remote, payload: [single, 1], id: plain}
            - {mqtt: remote, payload: {action: double}, id: json}
            - {mqtt: health, if: trigger.payload.battery < 10, id: flat}
          then: [notify: "${{ trigger.id }}"]
    steps:
      - mqtt: {topic: remote, payload: {action: double, battery: 50}}
      - mqtt: {topic: remote, payload: {action: single}}
      - mqtt: {topic: health, payload: {signal: 5}}
      - mqtt: {topic: health, payload: {battery: 5}}
      - mqtt: {topic: remote, payload: single, retained: true}
      - sent: [notify: json, notify: flat]
      - mqtt: {topic: remote, payload: single}
      - mqtt: {topic: remote, payload: "1"}
      - mqtt: {topic: remote, payload: single_long}
      - mqtt: {topic: remote, payload: ""}
      - sent: [notify: plain, notify: plain]

  - name: a report's data is that of the report, not what the device said before
    house: |
      adapters: {hub: {type: simulated}}
      devices: {remote: hub>remote}
      rules:
        double: {on: {reported: remote, data: {action: double}}, then: [notify: double]}
    given: {remote: {state: on, action: single}}
    steps:
      - report: {remote: {action: double}}
      - report: {remote: {action: double}}
      - report: {remote: {battery: 50}}
      - sync: {remote: {action: double}}
      - sent: [notify: double, notify: double]

  - name: an event that its `if` turns down does not restart the run, and is not kept for later
    house: |
      switches: {lamp: {}, dark: {initial: on}}
      rules:
        light:
          on: [{event: motion, if: dark}, {at: "12:30", if: dark and trigger.due > 0}]
          then: [turn_on: lamp, delay: 5m, turn_off: lamp]
    steps:
      - emit: motion
      - {at: "12:04", set: {dark: off}}
      - emit: motion
      - {at: "12:05", expect: not lamp}
      - {at: "12:30:10", set: {dark: on}}
      - expect: not lamp
      - {at: "Thu 12:30", expect: lamp}

  - name: an id outlasts a restart in its run, and each kind of event has one
    house: |
      switches: {door: {}}
      rules:
        tell:
          on: [{changed: door, id: door}, {at: "12:10", id: time}, {becomes: not door, id: shut}, {event: bell}]
          mode: parallel
          then: [delay: 2m, notify: "${{ trigger.kind }} ${{ trigger.id ?? 'none' }}"]
    steps:
      - set: {door: on}
      - emit: bell
      - restart: 1m
      - {at: "12:20", set: {door: off}}
      - at: "13:00"
        sent: [notify: changed door, notify: event none, notify: at time, notify: changed door, notify: becomes shut]
        order: any

  - name: each instance filters by its own member, also in a test
    house: |
      rules:
        room:
          for_each: '["hall", "attic"]'
          when: {event: motion, data: {room: "${{ item }}"}, if: trigger.data.room == item, linger: 5m}
          then: [notify: "${{ item }} on"]
          reset: [notify: "${{ item }} off"]
    steps:
      - emit: {event: motion, data: {room: attic}}
      - {at: "12:03", emit: {event: motion, data: {room: cellar}}}
      - {at: "13:00", sent: [notify: attic on, {notify: attic off, at: "12:05"}]}

  - name: each run waits for its own answer, across a restart and a reload
    house: *question
    given: {front: on}
    steps:
      - emit: {event: ring, data: {tag: a}}
      - emit: {event: ring, data: {tag: b}}
      - restart: 1m
      - reload: {}
      - emit: {event: hass>mobile_app_notification_action, data: {action: IGNORE, tag: a}}
      - emit: {event: mobile_app_notification_action, data: {action: OPEN, tag: a}}
      - emit: {event: hass>mobile_app_notification_action, data: {action: OPEN, tag: b}}
      - {at: "13:00", sent: [front: off, notify: opened b, {notify: nobody a, at: "12:10"}]}

  - name: an answer that comes after the timeout opens nothing
    house: *question
    given: {front: on}
    steps:
      - emit: {event: ring, data: {tag: a}}
      - restart: 1h
      - emit: {event: hass>mobile_app_notification_action, data: {action: OPEN, tag: a}}
      - sent: [notify: nobody a]

  - name: at a timestamp fires then, once, and follows it when it moves
    house: *alarm
    given: {alarm: "2027-01-13T12:00:00+00:00"}
    steps:
      - {at: "12:30", report: {alarm: "2027-01-13T12:30:00+00:00"}}
      - {at: "12:40", restart: 1m}
      - {at: "13:30:10", restart: 5s}
      - {at: "Fri 14:00", sent: [{notify: wake, at: "13:30"}]}

  - name: at a time of day fires daily, and at a local date and time or milliseconds once
    house: *alarm
    given: {alarm: "07:30:00"}
    steps:
      - {at: "Fri 12:00", report: {alarm: "2027-01-15 13:00:00"}}
      - at: "Sun 12:00"
        sent: [{notify: wake, at: "Thu 07:30"}, {notify: wake, at: "Fri 07:30"}, {notify: wake, at: "13:00"}]

  - name: at milliseconds fires then
    house: |
      variables: {due: {initial: null}}
      rules:
        snooze: {on: {event: snooze}, then: [script: due = time() + duration("9m")]}
        wake: {on: {at: due}, then: [notify: wake]}
    steps:
      - emit: snooze
      - restart: 1m
      - {at: "Fri 12:00", sent: [{notify: wake, at: "12:09"}]}

  - name: a timestamp that is past or gone does not fire
    house: *alarm
    given: {alarm: "2027-01-13 11:59:50"}
    steps:
      - {at: "12:10", report: {alarm: "2027-01-13 12:09:50"}}
      - report: {alarm: "2027-01-13 12:30:00"}
      - report: {alarm: unknown}
      - {at: "13:00", report: {alarm: "2027-01-13 12:30:00"}}
      - {at: "Fri 12:00", sent: []}

  - name: a timestamp does not fire again when the clock is set back
    house: *alarm
    given: {alarm: "2027-01-13 12:30:00"}
    steps:
      - {at: "12:40", clock: -20m}
      - {at: "14:00", sent: [notify: wake]}

  - name: a timestamp that passed in a power cut does not unlock
    house: *visit
    given: {visit: "2027-01-13 12:30:00", front: on}
    steps:
      - restart: 9h
      - sent: []

  - name: an offset goes before a timestamp, and a wait takes one too
    house: |
      adapters: {hub: {type: simulated}}
      devices: {alarm: hub>alarm}
      rules:
        dawn: {on: {at: alarm, offset: -20m}, then: [notify: dawn, wait: {at: alarm}, notify: wake]}
    given: {alarm: "2027-01-14 00:10:00"}
    steps:
      - {at: "Fri 12:00", sent: [{notify: dawn, at: "Wed 23:50"}, {notify: wake, at: "Thu 00:10"}]}

  - name: of several times, one that is not known does not hold up the others
    house: |
      adapters: {hub: {type: simulated}}
      devices: {alarm: hub>alarm}
      rules:
        wake: {on: {at: [alarm, "13:00"]}, then: [notify: wake]}
    steps:
      - {at: "14:00", sent: [{notify: wake, at: "13:00"}]}
